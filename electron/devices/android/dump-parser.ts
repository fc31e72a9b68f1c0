import { XMLParser } from 'fast-xml-parser';
import { messageOf, TapwardenError } from '../../../shared/errors';
import type { Bounds } from '../../../shared/geometry';
import { buildElements } from '../../../shared/screen/elements';
import { type NodeFlag, nodeFlags, type Screen, type UiNode } from '../../../shared/screen/model';

export const LARGEST_DUMP = 16 * 1024 * 1024;
const DEEPEST_NESTING = 1000;

export interface Dump {
  nodes: UiNode[];
  rotation: number;
  /** From the root's attributes, else as far as the top-level nodes reach. */
  width: number;
  height: number;
}

type Attributes = Partial<Record<string, string>>;
type Tag = { ':@'?: Attributes } & Record<string, unknown>;

const NAMED_ENTITIES: Record<string, string> = { amp: '&', lt: '<', gt: '>', quot: '"', apos: "'" };

/** The parser's own decoder drops an emoji that is written as two surrogate halves, as some serialisers do. */
function decodeEntities(value: string): string {
  return value.replace(/&(amp|lt|gt|quot|apos|#\d+|#x[\da-fA-F]+);/g, (entity, name: string) => {
    const codePoint = Number(name.replace('#', '0'));
    return NAMED_ENTITIES[name] ?? (codePoint <= 0x10ffff ? String.fromCodePoint(codePoint) : entity);
  });
}

const parser = new XMLParser({
  preserveOrder: true,
  ignoreAttributes: false,
  attributeNamePrefix: '',
  ignoreDeclaration: true,
  trimValues: false,
  processEntities: false,
  attributeValueProcessor: (_name, value) => decodeEntities(value),
  maxNestedTags: DEEPEST_NESTING,
  jPath: false,
});

const invalid = (why: string): TapwardenError =>
  new TapwardenError(
    'INVALID_DUMP',
    `The screen dump cannot be read: ${why}.`,
    'Save it again with "uiautomator dump".',
  );

/** Reads uiautomator's XML and Appium's dialect of it. Text around the document is ignored. */
export function parseDump(bytes: Uint8Array): Dump {
  if (bytes.length > LARGEST_DUMP) throw invalid('it is larger than 16 MB');
  const text = new TextDecoder().decode(bytes);
  const [start, end] = [text.indexOf('<hierarchy'), text.lastIndexOf('</hierarchy>')];
  if (start < 0) throw invalid('it holds no <hierarchy> in UTF-8');
  const isEmpty = /^<hierarchy[^<>]*\/>/.test(text.slice(start, start + 500));
  if (end < 0 && !isEmpty) throw invalid('it is cut short');
  const xml = isEmpty
    ? text.slice(start, text.indexOf('>', start) + 1)
    : `${text.slice(start, end)}</hierarchy>`;
  if (xml.includes('<!DOCTYPE')) throw invalid('it declares a DOCTYPE');

  let tags: Tag[];
  try {
    tags = parser.parse(xml) as Tag[];
  } catch (error) {
    const cause = messageOf(error);
    throw invalid(
      /nested/i.test(cause) ? `it is nested more than ${DEEPEST_NESTING} deep` : cause.replace(/\.$/, ''),
    );
  }
  const nodes: UiNode[] = [];
  collect(tags, null, nodes);
  const root = tags[0]?.[':@'] ?? {};
  const [right, bottom] = reachOf(nodes);
  return {
    nodes,
    rotation: Number(root.rotation) || 0,
    width: Number(root.width) || right,
    height: Number(root.height) || bottom,
  };
}

/** How far the top-level nodes reach, which stands in for a screen size that nothing states. */
export function reachOf(nodes: UiNode[]): [right: number, bottom: number] {
  const reach = (side: 2 | 3): number =>
    nodes.reduce((most, { parent, bounds }) => (parent === null ? Math.max(most, bounds[side]) : most), 0);
  return [reach(2), reach(3)];
}

function collect(tags: Tag[], parent: number | null, nodes: UiNode[]): void {
  for (const { ':@': attributes = {}, ...content } of tags) {
    const [children] = Object.values(content);
    if (!Array.isArray(children)) continue;
    const bounds = parseBounds(attributes.bounds);
    if (bounds) nodes.push(toNode(attributes, bounds, parent));
    collect(children as Tag[], bounds ? nodes.length - 1 : parent, nodes);
  }
}

function parseBounds(text: string | undefined): Bounds | undefined {
  if (text === undefined) return undefined;
  const match = /^\[(-?\d+),(-?\d+)\]\[(-?\d+),(-?\d+)\]$/.exec(text.replace(/\s/g, ''));
  if (!match) throw invalid(`${JSON.stringify(text.slice(0, 60))} is not a node's bounds`);
  return match.slice(1).map(Number) as Bounds;
}

function toNode(attributes: Attributes, bounds: Bounds, parent: number | null): UiNode {
  const className = attributes.class ?? '';
  // A dump has no attribute for editable.
  const editable = /(EditText|AutoCompleteTextView|SearchAutoComplete)$/.test(className);
  const derived: Partial<Record<NodeFlag, boolean>> = { editable, disabled: attributes.enabled === 'false' };
  return {
    parent,
    className,
    id: attributes['resource-id'] ?? '',
    app: attributes.package ?? '',
    text: attributes.text ?? '',
    description: attributes['content-desc'] ?? '',
    hint: attributes.hint ?? '',
    bounds,
    flags: nodeFlags.filter((flag) => derived[flag] ?? attributes[flag] === 'true'),
    layer: Number(attributes['drawing-order']) || undefined,
  };
}

/** The screen that a dump shows. `known` is what only a live device can add. */
export function screenOfDump(dump: Dump, known: Partial<Screen> = {}): Screen {
  const { nodes, rotation, width, height } = dump;
  // The status bar may come first as a window of its own.
  const app = nodes.findLast(({ parent }) => parent === null)?.app ?? '';
  const elements = buildElements(nodes, [0, 0, width, height]);
  return { app, window: app, keyboard: [], ...known, width, height, rotation, elements, nodes };
}
