import type { CDPSession } from 'playwright-core';
import { areaOf, type Bounds, intersect } from '#shared/geometry';
import { links } from '#shared/screen/links';
import { FRAGMENT_CLASS, type NodeFlag, nodeFlags, plainNode, type UiNode } from '#shared/screen/model';
import { CONTROL_ROLES, WIDGETS } from './aria-roles';
import { markCss, queryCss } from './css-matches';
import { unmarkFalseControls } from './false-controls';
import { addMarkup } from './markup';
import { addOmittedIcons } from './omitted-icons';
import { addOmittedText, type FramePlace, onScreen, ORIGIN } from './omitted-text';
import { type Box, readLayout } from './page-layout';
import { addRowLabels } from './row-labels';
import { TextRuns } from './text-runs';

const axTreeOf = async (cdp: CDPSession, frameId?: string): Promise<AxNode[]> =>
  (await cdp.send('Accessibility.getFullAXTree', { frameId })).nodes;

interface AxValue {
  value?: unknown;
}
interface AxNode {
  nodeId: string;
  ignored: boolean;
  ignoredReasons?: { name: string }[];
  role?: AxValue;
  name?: AxValue;
  value?: AxValue;
  properties?: { name: string; value: AxValue }[];
  childIds?: string[];
  backendDOMNodeId?: number;
}

/** Their names are made of the texts inside them, which come by themselves. */
const NAMED_BY_CONTENT =
  /^(heading|cell|gridcell|row|columnheader|rowheader|LayoutTable\w*|treeitem|tooltip)$/;
const NOT_CONTENT = /^(InlineTextBox|LineBreak|ListMarker|MenuListPopup)$/;
const FIELDS = /^(textbox|searchbox)$/;
const DATES = /^(Date|DateTime|InputTime)$/;
const OMITS_DRAWN_TEXT = /^(ariaHidden|inert|active(Aria)?Modal)/;
const MAX_FRAMES = 20;

interface Place {
  tree: Map<string, AxNode>;
  node: AxNode | undefined;
  parent: number | null;
  /** The name of the control that it is in. */
  controlName?: string;
  frame: FramePlace;
}

const textOf = (given: AxValue | undefined): string =>
  typeof given?.value === 'string' || typeof given?.value === 'number' ? String(given.value) : '';
const byId = (nodes: AxNode[] = []): Map<string, AxNode> => new Map(nodes.map((node) => [node.nodeId, node]));

export interface PageTree {
  nodes: UiNode[];
  boxes: Map<number, Box>;
  /** By a frame's id, the id of the element that contains it. */
  holders: Map<string, number>;
}

/** The visible part of the page's accessibility tree, as nodes like any device's. */
export async function readPageTree(
  cdp: CDPSession,
  app: string,
  screen: Bounds,
  css: string[],
): Promise<PageTree> {
  const [boxes, main, matches] = await Promise.all([readLayout(cdp), axTreeOf(cdp), queryCss(cdp, css)]);
  const holders = new Map([...boxes].flatMap(([id, { frameId }]) => (frameId ? [[frameId, id]] : [])));
  const frameIds = [...holders.keys()].slice(0, MAX_FRAMES);
  // A frame may go while it is read.
  const inner = await Promise.all(
    frameIds.map(async (id) => [id, await axTreeOf(cdp, id).catch(() => [])] as const),
  );
  const nodes = flattened(main, new Map(inner), boxes, { app, screen });
  const inTree = new Set(
    [...main, ...inner.flatMap(([, tree]) => tree)]
      .filter(({ ignoredReasons = [] }) => !ignoredReasons.some(({ name }) => OMITS_DRAWN_TEXT.test(name)))
      .map(({ backendDOMNodeId }) => backendDOMNodeId),
  );
  addOmittedIcons(nodes, boxes, { app, screen });
  addOmittedText(nodes, boxes, { app, screen, inTree });
  const domOf = ({ ref = -1 }: UiNode): Box | undefined => boxes.get(ref);
  addMarkup(nodes, domOf);
  addRowLabels(nodes, domOf, screen);
  markCss(nodes, matches, boxes, { app, screen });
  markLinks(nodes, main);
  return { nodes, boxes, holders };
}

function markLinks(nodes: UiNode[], tree: AxNode[]): void {
  const byRef = new Map(
    tree.filter(({ role }) => role?.value === 'link').map((node) => [node.backendDOMNodeId, node]),
  );
  for (const node of nodes) {
    const address = textOf(byRef.get(node.ref)?.properties?.find(({ name }) => name === 'url')?.value);
    if (address !== '') links.set(node, address);
  }
}

function flattened(
  main: AxNode[],
  frames: Map<string, AxNode[]>,
  boxes: Map<number, Box>,
  { app, screen }: { app: string; screen: Bounds },
): UiNode[] {
  const nodes: UiNode[] = [];
  const runs = new TextRuns();
  const known = new Set([main, ...frames.values()].flat().map(({ backendDOMNodeId }) => backendDOMNodeId));
  const added = new Map<Box | undefined, number>();
  const waiting: Place[] = [
    { tree: byId(main), node: main[0], parent: null, frame: { corner: ORIGIN, shown: screen } },
  ];
  for (let place; (place = waiting.pop());) {
    const { node, tree, frame, controlName } = place;
    const role = textOf(node?.role);
    if (role === 'LineBreak' && controlName === undefined) runs.end();
    if (!node || NOT_CONTENT.test(role)) continue;
    const box = boxes.get(node.backendDOMNodeId ?? -1);
    const bounds = box?.shown && intersect(onScreen(box.shown, frame), frame.shown);
    const own = box && bounds && areaOf(bounds) > 0 ? describe(node, tree, box, bounds, screen) : undefined;
    const descend = (next: Pick<Place, 'parent' | 'controlName'>): void => {
      for (const id of [...(node.childIds ?? [])].reverse())
        waiting.push({ tree, node: tree.get(id), frame, ...next });
    };
    // A control's name may join several texts, or be another text than the one that is drawn.
    if (controlName !== undefined) {
      if (own && role === 'StaticText' && own.text !== controlName) {
        const className = controlName.includes(own.text) ? FRAGMENT_CLASS : own.className;
        nodes.push({ ...own, className, app, parent: place.parent, ref: node.backendDOMNodeId });
      }
      descend({ parent: place.parent, controlName });
      continue;
    }
    const inline = own && role === 'StaticText' ? omittedControlAround(box, known) : undefined;
    if (inline?.shown && !added.has(inline)) {
      const shown = intersect(onScreen(inline.shown, frame), frame.shown);
      const control = {
        className: 'Generic',
        role: 'text',
        app,
        parent: place.parent,
        ref: inline.id,
      } as const;
      added.set(inline, nodes.push(plainNode({ ...control, bounds: shown, flags: ['clickable'] })) - 1);
    }
    const position =
      own &&
      nodes.push({ ...own, app, parent: added.get(inline) ?? place.parent, ref: node.backendDOMNodeId }) - 1;
    const parent = position ?? place.parent;

    const isLeaf = own && (own.flags.includes('editable') || (CONTROL_ROLES.test(role) && own.text !== ''));
    const name = textOf(node.name);
    if (box && (role === 'StaticText' ? own || name.trim() === '' : role === 'link' && isLeaf))
      runs.add(box.block, { text: name, position });
    else if (isLeaf) runs.end();

    const inside = frames.get(box?.frameId ?? '');
    if (inside && box && bounds)
      waiting.push({
        tree: byId(inside),
        node: inside[0],
        parent,
        frame: { corner: onScreen(box.content, frame), shown: bounds },
      });
    if (!isLeaf) descend({ parent });
    else if (!own.flags.includes('editable') && role !== 'combobox')
      descend({ parent, controlName: own.text });
  }
  unmarkFalseControls(nodes, ({ ref = -1 }) => boxes.get(ref));
  runs.join(nodes);
  return nodes;
}

/** The accessibility tree leaves out a plain inline element, also if it has a pointer cursor. */
function omittedControlAround(text: Box | undefined, known: Set<number | undefined>): Box | undefined {
  for (let box = text?.parent; box && box.id !== box.block && !known.has(box.id); box = box.parent)
    if (box.invitesClicks) return box;
  return undefined;
}

/** In a date's field the focus is on the day, the month or the year. */
const holdsFocus = (node: AxNode | undefined, tree: Place['tree']): boolean =>
  node !== undefined &&
  (node.properties?.some(({ name, value }) => name === 'focused' && value.value === true) === true ||
    node.childIds?.some((id) => holdsFocus(tree.get(id), tree)) === true);

function describe(
  node: AxNode,
  tree: Place['tree'],
  box: Box,
  bounds: Bounds,
  screen: Bounds,
): Omit<UiNode, 'app' | 'parent'> | undefined {
  if (node.ignored && node.ignoredReasons?.some(({ name }) => name !== 'uninteresting')) return undefined;
  const role = textOf(node.role);
  const [isPage, isDate] = [role === 'RootWebArea', DATES.test(role)];
  // The tree gives 12.50 as the number 12.5, and a date in the browser's language.
  const value = (isDate || role === 'spinbutton' ? box.value : undefined) ?? textOf(node.value);
  // A page's title is not on the page.
  const name = NAMED_BY_CONTENT.test(role) || isPage ? '' : textOf(node.name).trim();
  const properties = new Map(node.properties?.map((property) => [property.name, property.value.value]));
  const checked = properties.get('checked') ?? properties.get('pressed');
  const editable =
    // A disabled field cannot have the focus.
    isDate ||
    (FIELDS.test(role) && properties.get('disabled') === true) ||
    (properties.has('editable') && role !== 'StaticText' && properties.get('focusable') === true);
  const has: Partial<Record<NodeFlag, boolean>> = {
    // Frameworks listen for every click on one node around the whole page.
    clickable: CONTROL_ROLES.test(role) || (box.invitesClicks && areaOf(bounds) < areaOf(screen) / 2),
    checkable: checked !== undefined,
    checked: checked === 'true',
    scrollable: box.scrolls && !editable,
    editable,
    disabled: properties.get('disabled') === true,
    focusable: properties.get('focusable') === true && !isPage,
    focused: isDate ? holdsFocus(node, tree) : properties.get('focused') === true && !isPage,
    selected: properties.get('selected') === true,
    password: box.attributes.get('type')?.toLowerCase() === 'password',
  };
  const flags = nodeFlags.filter((flag) => has[flag]);
  const isFrame = role.startsWith('Iframe');
  if (name === '' && flags.length === 0 && !isPage && !isFrame) return undefined;
  const holdsValue = editable || value !== '';
  const isDrawn = role === 'StaticText' || CONTROL_ROLES.test(role);
  return {
    className: isFrame ? 'WebView' : role.replace(/^./, (first) => first.toUpperCase()),
    role: isFrame ? 'web' : (WIDGETS[role] ?? 'text'),
    id: box.attributes.get('data-testid') ?? box.attributes.get('id') ?? '',
    text: holdsValue ? value : isDrawn ? name : '',
    description: holdsValue || !isDrawn ? name || (isFrame ? 'Frame' : '') : '',
    hint: box.attributes.get('placeholder') ?? '',
    bounds,
    flags,
  };
}
