import { centreOf } from '../geometry';
import { count, oneLine, quoted, shorten } from '../text';
import { ancestorsOf, type Element, isControl, keyboardCovers, type Screen, shortId } from './model';

const MAX_LABEL_LENGTH = 400;
const MAX_TEXT_LENGTH = 16_000;

/** The screen as a model reads it. Whatever is left out is announced. */
export function screenText(
  screen: Screen,
  { characters = MAX_TEXT_LENGTH, elements = Infinity } = {},
): string {
  const twins = twinLabels(screen);
  const lines = new Map<Element, string>();
  let room = Math.min(characters, MAX_TEXT_LENGTH);
  // When not everything fits, controls get the room before plain text does.
  const byNeed = [...screen.elements].sort((a, b) => Number(isControl(b)) - Number(isControl(a)));
  for (const element of byNeed) {
    const line = elementLine(element, screen, twins.has(element.label));
    room -= line.length + 1;
    if (room < 0 || lines.size === elements) break;
    lines.set(element, line);
  }

  const missing = screen.elements.length - lines.size;
  return [
    `App: ${screen.app || 'unknown'} (${screen.width}x${screen.height})${screen.keyboard.length ? ', keyboard shown' : ''}`,
    ...(screen.url === undefined ? [] : [`Address: ${literal(screen.url)}`]),
    ...screen.elements.flatMap((element) => lines.get(element) ?? []),
    ...remarksOn(screen),
    ...(screen.locked ? ['[the phone is locked]'] : []),
    ...(screen.truncated ? ['[the device gave only a part of this screen, so more may be there]'] : []),
    ...(missing > 0 ? [`[cut: ${count(missing, 'more element')} not shown; they can be named by text]`] : []),
  ].join('\n');
}

function remarksOn({ elements, unreadable, doubtful }: Screen): string[] {
  if (unreadable)
    return [
      `No elements: ${unreadable.message} Keys${unreadable.code === 'NO_TREE' ? '' : ', swipes'} and points still work.`,
    ];
  if (elements.length === 0) return ['No elements: this screen exposes nothing to read.'];
  return doubtful ? ['[the screenshot has changed and this list has not, so it may be out of date]'] : [];
}

function twinLabels({ elements }: Screen): Set<string> {
  const seen = new Set<string>();
  const twins = new Set<string>();
  for (const { label } of elements.filter(isControl)) (seen.has(label) ? twins : seen).add(label);
  return twins;
}

function elementLine(element: Element, screen: Screen, hasTwin: boolean): string {
  const { index, role, value, caption, id, state, bounds } = element;
  const name = value ? element.texts.filter((text) => text !== value).join(' · ') : element.label;
  const centre = centreOf(bounds);
  const parts = [`[${index}]`];
  if (role !== 'text') parts.push(role);
  if (name) parts.push(literal(name));
  if (caption && (!name || hasTwin)) parts.push(`near ${literal(caption)}`);
  // A toggle or field with a caption is named well enough; an icon needs all that there is.
  const isNamed = name !== '' || (caption !== undefined && role !== 'button');
  if (!isNamed && id) parts.push(`#${oneLine(shortId(id))}`);
  if (!isNamed && !id && isControl(element)) parts.push(`at ${centre.x},${centre.y}`);
  if (value !== undefined) parts.push(value ? `= ${literal(value)}` : 'empty');
  parts.push(...state);
  if (element.scrollable && role !== 'list') parts.push('scrollable');
  if (keyboardCovers(screen, centre)) parts.push('behind-keyboard');
  return ' '.repeat(Math.min(ancestorsOf(element, screen).length, 4)) + parts.join(' ');
}

/** JSON quoting keeps a label from posing as another line of the list. */
function literal(text: string): string {
  const flat = oneLine(text);
  const cut = flat.length > MAX_LABEL_LENGTH ? ` [cut from ${flat.length} characters]` : '';
  return JSON.stringify(shorten(flat, MAX_LABEL_LENGTH)) + cut;
}

/** How a sentence refers to an element, such as `the "Dark theme" switch`. */
export function elementName(element: Element): string {
  const { role, texts, value, caption, id, index } = element;
  const own = texts.find((text) => text !== value);
  if (own && (role === 'button' || role === 'text')) return quoted(own);
  const name = own ?? (role === 'button' ? undefined : caption) ?? (id ? shortId(id) : undefined);
  return name ? `the ${quoted(name)} ${role}` : `${role} ${index}`;
}
