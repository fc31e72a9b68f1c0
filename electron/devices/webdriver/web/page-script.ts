import { COLLECTION_TAGS } from '../../browser/false-controls';
import { MARKUP_ATTRIBUTES } from '../../browser/markup';
import { HAND_CURSORS } from '../../browser/page-layout';

/** What the scripts of this folder keep in a page: the number of each node that was read, and the node of each number. */
export const STORE = `(window[Symbol.for('tapwarden.nodes')] ??= { refs: new WeakMap(), nodes: new Map(), next: 1 })`;

export const MAX_NODES = 5000;

/**
 * Runs in the page, and returns what a person sees of it. WebDriver has no accessibility tree, so roles and names come
 * from the markup. Its arguments are the CSS selectors to mark and, in a frame, where that is in the tab.
 */
export const READ_PAGE = String.raw`
const [selectors, within] = arguments;
const store = ${STORE};
store.nodes.clear();
const refOf = (node) => {
  if (!store.refs.has(node)) store.refs.set(node, store.next++);
  store.nodes.set(store.refs.get(node), node);
  return store.refs.get(node);
};
const CONTROL = /^(button|link|tab|option|treeitem|menuitem\w*|checkbox|radio|switch|combobox|slider)$/;
const INPUTS = { button: 'button', submit: 'button', reset: 'button', image: 'button', file: 'button', color: 'button',
  checkbox: 'checkbox', radio: 'radio', range: 'slider' };
const TAGS = { button: 'button', summary: 'button', textarea: 'textbox', img: 'image', iframe: 'frame', option: 'option' };
const oneLine = (text) => (text ?? '').replace(/\s+/g, ' ').trim();
const cut = (a, b) => [Math.max(a[0], b[0]), Math.max(a[1], b[1]), Math.min(a[2], b[2]), Math.min(a[3], b[3])];
const isSeen = ([left, top, right, bottom]) => right - left > 1 && bottom - top > 1;
const boxOf = (target, { x, y }) => {
  const { left, top, right, bottom } = target.getBoundingClientRect();
  return [left + x, top + y, right + x, bottom + y];
};
const roleOf = (element) => {
  const tag = element.localName;
  if (tag === 'input') return element.getAttribute('role') === 'switch' ? 'switch' : INPUTS[element.type] ?? 'textbox';
  if (element.isContentEditable && !element.parentElement?.isContentEditable) return 'textbox';
  if (tag === 'select') return element.multiple || element.size > 1 ? '' : 'combobox';
  const given = oneLine(element.getAttribute('role')).split(' ')[0];
  return (given === 'img' ? 'image' : given) || (element.matches('a[href]') ? 'link' : TAGS[tag] ?? '');
};
const childrenOf = (element) => {
  if (element.localName === 'details' && !element.open) return element.querySelectorAll(':scope > summary');
  const assigned = element.assignedNodes?.({ flatten: true });
  return assigned?.length ? assigned : (element.shadowRoot ?? element).childNodes;
};
const textIn = (node, except) => node === except ? '' : node.nodeType === Node.TEXT_NODE ? node.data
  : node.nodeType !== Node.ELEMENT_NODE || /^(script|style|select|textarea)$/.test(node.localName) ? ''
  : [...childrenOf(node)].map((child) => textIn(child, except)).join('');
const nameOf = (element) => {
  const ids = oneLine(element.getAttribute('aria-labelledby')).split(' ');
  const named = ids.flatMap((id) => element.getRootNode().getElementById?.(id) ?? []);
  const ofAll = (all) => oneLine(all.map((each) => textIn(each, element)).join(' '));
  return ofAll(named) || oneLine(element.getAttribute('aria-label')) || ofAll([...(element.labels ?? [])]) ||
    oneLine(element.getAttribute('alt') ?? element.getAttribute('title'));
};
const hides = (style) => Number(style.opacity) === 0 || /^(inset\((50|100)%\)|circle\(0(px|%)?[ )])/.test(style.clipPath) ||
  (/absolute|fixed/.test(style.position) && /^rect\((?:[01]px,? ?){4}\)$/.test(style.clip));
const nodes = [];
const add = (node) => nodes.push(node) - 1;
const [dom, places] = [[], new Map()];
// Only the elements that nodes come from are sent, with their ancestors and the other cells of their rows.
function domOf(element) {
  if (!element || places.has(element)) return places.get(element);
  const parent = domOf(element.assignedSlot ?? element.parentElement ?? element.getRootNode().host);
  if (places.has(element)) return places.get(element);
  const attributes = ${JSON.stringify(MARKUP_ATTRIBUTES)}.filter((name) => element.hasAttribute(name))
    .map((name) => [name, element.getAttribute(name).slice(0, 200)]);
  places.set(element, dom.push({ tag: element.localName.toUpperCase(), parent, attributes, bounds: boxOf(element, { x: 0, y: 0 }),
    value: element.type === 'range' ? element.value : undefined }) - 1);
  if (element.matches('tr, [role=row]')) for (const cell of element.children) if (cell.getClientRects().length > 0) domOf(cell);
  return places.get(element);
}

function visitText(node, place) {
  if (!place.isVisible) return;
  const range = node.ownerDocument.createRange();
  range.selectNodeContents(node);
  const bounds = cut(boxOf(range, place), place.clip);
  if (node.data.trim() === '') return place.control ? place.control.push(' ') : add({ kind: 'space', block: place.block });
  if (!isSeen(bounds)) return;
  const piece = node.data.replace(/\s+/g, ' ');
  place.control?.push(piece);
  add({ kind: place.control ? 'part' : 'text', text: piece, bounds, parent: place.parent, block: place.block, ref: refOf(node),
    dom: domOf(node.parentElement ?? node.getRootNode().host) });
}

function visitDocument(page, place) {
  const root = page.documentElement;
  if (!root) return;
  const scrolls = root.scrollHeight > page.defaultView.innerHeight + 1 || root.scrollWidth > page.defaultView.innerWidth + 1;
  const parent = add({ kind: 'page', bounds: place.clip, parent: place.parent, flags: scrolls ? ['scrollable'] : [] });
  visit(root, { ...place, parent, frame: place.clip, placedClip: place.clip, showsHand: false });
}

function visit(element, outer) {
  if (nodes.length >= ${MAX_NODES}) return;
  if (element.nodeType === Node.TEXT_NODE) return visitText(element, outer);
  if (element.nodeType !== Node.ELEMENT_NODE) return;
  if (element.localName === 'br') return outer.control ? outer.control.push(' ') : add({ kind: 'break' });
  const style = element.ownerDocument.defaultView.getComputedStyle(element);
  const role = roleOf(element);
  const isToggle = element.localName === 'input' && /^(checkbox|radio)$/.test(element.type);
  const clip = style.position === 'fixed' ? outer.frame : style.position === 'absolute' ? outer.placedClip : outer.clip;
  const box = boxOf(element, outer);
  let bounds = cut(box, clip);
  // A page draws its own check box, and hides the real one or lays it over that with no opacity.
  if (isToggle && !isSeen(bounds) && element.labels[0]) bounds = cut(boxOf(element.labels[0], outer), outer.clip);
  else if (style.display === 'none' || (!isToggle && hides(style))) return;
  const isRoot = /^(html|body)$/.test(element.localName);
  const overflow = isRoot || /^(inline|contents)$/.test(style.display) ? [] : [style.overflowX, style.overflowY];
  const inner = cut(clip, box.map((side, which) => (overflow[which % 2] ?? 'visible') === 'visible' ? clip[which] : side));
  const isBlock = !/^(inline|contents)$/.test(style.display);
  const place = { ...outer, clip: inner, isVisible: style.visibility === 'visible', 
    showsHand: ${String(HAND_CURSORS)}.test(style.cursor) && !${String(COLLECTION_TAGS)}.test(element.localName),
    placedClip: style.position === 'static' && style.transform === 'none' ? outer.placedClip : inner,
    block: isBlock ? refOf(element) : outer.block };
  const node = place.isVisible && isSeen(bounds) ? describe(element, role, bounds, overflow, outer, place) : undefined;
  if (node) place.parent = add(node);
  if (node && role === 'frame') {
    const corner = { x: box[0] + element.clientLeft, y: box[1] + element.clientTop };
    if (element.contentDocument) visitDocument(element.contentDocument, { ...place, ...corner, clip: bounds });
    else if (element.ownerDocument === document) node.corner = corner;
  }
  if (/^(textbox|frame)$/.test(role) || style.contentVisibility === 'hidden' || (role === 'combobox' && element.options)) return;
  const own = node && CONTROL.test(role) && role !== 'slider' && !node.text ? [] : undefined;
  if (own) place.control = own;
  if (isBlock) place.control?.push(' ');
  for (const child of childrenOf(element)) visit(child, place);
  if (isBlock) place.control?.push(' ');
  if (own) node.text = oneLine(own.join(''));
  if (own && !node.text && !node.name) node.name = nameOf(element.querySelector('[aria-label], [alt], [title]') ?? element);
}

function describe(element, role, bounds, overflow, outer, place) {
  const aria = (name) => element.getAttribute('aria-' + name);
  const isField = /^(textbox|searchbox)$/.test(role);
  const checked = 'checked' in element && /^(checkbox|radio)$/.test(element.type) ? String(element.checked) : aria('checked') ?? aria('pressed');
  const invitesClicks = !outer.control && !/^(html|body|label)$/.test(element.localName) &&
    (element.onclick || element.matches('[draggable=true], a[tabindex]') || (place.showsHand && !outer.showsHand)) &&
    (bounds[2] - bounds[0]) * (bounds[3] - bounds[1]) < (innerWidth * innerHeight) / 2;
  const hasMore = [element.scrollWidth > element.clientWidth + 1, element.scrollHeight > element.clientHeight + 1];
  const has = {
    clickable: CONTROL.test(role) || invitesClicks, checkable: checked !== null, checked: checked === 'true',
    scrollable: !isField && overflow.some((value, axis) => /auto|scroll/.test(value) && hasMore[axis]), editable: isField,
    disabled: element.matches(':disabled') || aria('disabled') === 'true',
    focused: element.getRootNode().activeElement === element && element.localName !== 'body' && role !== 'frame',
    selected: aria('selected') === 'true' || element.selected === true, password: element.type === 'password',
  };
  const flags = Object.keys(has).filter((flag) => has[flag]);
  const css = selectors.filter((selector) => element.matches(selector));
  const isNamed = /^(image|frame)$/.test(role) && !outer.control;
  if (flags.length === 0 && css.length === 0 && !isNamed) return undefined;
  const value = element.options ? element.selectedOptions[0]?.label
    : has.password ? '•'.repeat(element.value.length)
    : element.localName === 'input' && /^(checkbox|radio|image|file)$/.test(element.type) ? ''
    : /^(input|textarea)$/.test(element.localName) ? element.value : isField ? element.innerText : aria('valuetext') ?? '';
  if (has.clickable && !oneLine(element.textContent)) for (const part of [...element.querySelectorAll('*')].slice(0, 5)) domOf(part);
  return { kind: flags.length > 0 || isNamed ? role || 'group' : 'match', bounds, flags, css, parent: outer.parent,
    block: outer.block, ref: refOf(element), dom: domOf(element), id: element.getAttribute('data-testid') ?? element.getAttribute('id') ?? '',
    text: flags.length > 0 || isNamed ? value ?? '' : oneLine(element.innerText).slice(0, 1000), name: nameOf(element),
    hint: element.getAttribute('placeholder') ?? '', href: typeof element.href === 'string' ? element.href : '',
    isMultiline: element.localName !== 'input' && isField };
}

const screen = [0, 0, innerWidth, innerHeight];
visitDocument(document, { x: 0, y: 0, clip: screen, ...within, parent: null, block: 0 });
return JSON.stringify({ url: location.href, width: innerWidth, height: innerHeight, scale: devicePixelRatio, nodes, dom,
  isLoading: document.readyState === 'loading' });
`;
