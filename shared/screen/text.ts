import { centreOf, heightOf } from '../geometry';
import { count, oneLine, quoted, shorten } from '../text';
import { MAX_ROW_SHARE } from './captions';
import {
  ancestorsOf,
  type Element,
  isControl,
  keyboardCovers,
  type Range,
  type Screen,
  shortId,
} from './model';

const MAX_LABEL_LENGTH = 400;
const CELL_BORDER = ' |';
const MAX_VALUE_LENGTH = 2000;
const MAX_TEXT_LENGTH = 16_000;

/** The screen as a model reads it. Whatever is left out is announced. */
export function screenText(
  screen: Screen,
  { characters = MAX_TEXT_LENGTH, elements = Infinity } = {},
): string {
  const twins = repeated(screen, ({ label }) => label);
  const lookalikes = repeated(screen, lookOf);
  const lines = new Map<Element, string>();
  let room = Math.min(characters, MAX_TEXT_LENGTH);
  // When not everything fits, controls get the room before plain text does.
  const byNeed = [...screen.elements].sort((a, b) => Number(isControl(b)) - Number(isControl(a)));
  for (const element of byNeed) {
    const line = elementLine(element, screen, twins.has(element.label), lookalikes.has(lookOf(element)));
    const cell = screen.nodes[element.node]?.cell;
    room -= line.length + (cell ? CELL_BORDER.length : 0) + 1;
    if (room < 0 || lines.size === elements) break;
    lines.set(element, line);
  }

  const missing = screen.elements.length - lines.size;
  return [
    `App: ${screen.app || 'unknown'} (${screen.width}x${screen.height})${screen.keyboard.length ? ', keyboard shown' : ''}`,
    ...(screen.url === undefined ? [] : [`Address: ${literal(screen.url)}`]),
    ...withTableRows(lines, screen),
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

const lookOf = ({ label, caption, id, icon }: Element): string => [label, caption, id, icon].join('\n');

/** The keys that several controls have. */
function repeated({ elements }: Screen, keyOf: (element: Element) => string): Set<string> {
  const seen = new Set<string>();
  const twins = new Set<string>();
  for (const key of elements.filter(isControl).map(keyOf)) (seen.has(key) ? twins : seen).add(key);
  return twins;
}

/** The lines in order. Those of a table's row become one, in which an empty cell keeps its place. */
function withTableRows(lines: Map<Element, string>, screen: Screen): string[] {
  const groups: { row?: number; members: { line: string; column: number; element: Element }[] }[] = [];
  for (const element of screen.elements) {
    const [line, last] = [lines.get(element), groups.at(-1)];
    const { row, column = 0 } = screen.nodes[element.node]?.cell ?? {};
    if (line === undefined) continue;
    if (row !== undefined && last?.row === row) last.members.push({ line, column, element });
    else groups.push({ row, members: [{ line, column, element }] });
  }
  return groups.flatMap(({ row, members }) => {
    const top = Math.min(...members.map(({ element }) => element.bounds[1]));
    // A table may lay out a whole page.
    const isLayout = members.some(
      ({ element: { bounds } }) => heightOf([0, top, 0, bounds[3]]) > screen.height * MAX_ROW_SHARE,
    );
    if (row === undefined || isLayout) return members.map(({ line }) => line);
    const cells: string[] = [];
    for (const { line, column } of members) cells[column] = `${cells[column] ?? ''} ${line.trimStart()}`;
    const indent = /^ */.exec(members[0]?.line ?? '')?.[0] ?? '';
    return `${indent}|${cells.join(CELL_BORDER)}${CELL_BORDER}`;
  });
}

const limitsOf = ({ min, max }: Range): string[] => [
  ...(min === undefined ? [] : [`min ${min}`]),
  ...(max === undefined ? [] : [`max ${max}`]),
];

function elementLine(element: Element, screen: Screen, hasTwin: boolean, hasLookalike: boolean): string {
  const { index, role, value, caption, icon, range, id, state, bounds } = element;
  const name = value ? element.texts.filter((text) => text !== value).join(' · ') : element.label;
  const centre = centreOf(bounds);
  const parts = [`[${index}]`];
  if (role !== 'text') parts.push(role);
  if (name) parts.push(literal(name));
  else if (icon !== undefined) parts.push(`icon ${literal(icon)}`);
  if (caption && (!name || hasTwin)) parts.push(`near ${literal(caption)}`);
  // A toggle or field with a caption is named well enough; an icon needs all that there is.
  const isNamed = name !== '' || (caption !== undefined && role !== 'button');
  if (!isNamed && id) parts.push(`#${oneLine(shortId(id))}`);
  if (!isNamed && (hasLookalike || !(id || icon)) && isControl(element))
    parts.push(`at ${centre.x},${centre.y}`);
  if (value !== undefined) parts.push(value ? `= ${exactValue(value)}` : 'empty');
  if (range) parts.push(...limitsOf(range));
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

/** A value keeps its spaces and line ends, because it may have to be copied or compared. */
function exactValue(value: string): string {
  const cut = value.length > MAX_VALUE_LENGTH ? ` [cut from ${value.length} characters]` : '';
  // JSON leaves these line ends as they are.
  const json = JSON.stringify(shorten(value, MAX_VALUE_LENGTH)).replace(
    /[\u0085\u2028\u2029]/g,
    (end) => `\\u${end.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
  return json + cut;
}

/** How a sentence refers to an element, such as `the "Dark theme" switch`. */
export function elementName(element: Element): string {
  const { role, texts, value, caption, icon, id, index } = element;
  const own = texts.find((text) => text !== value);
  if (own && (role === 'button' || role === 'text')) return quoted(own);
  const name = own ?? (role === 'button' ? undefined : caption) ?? (id ? shortId(id) : icon);
  return name ? `the ${quoted(name)} ${role}` : `${role} ${index}`;
}
