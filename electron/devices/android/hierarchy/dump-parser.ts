import { Parser } from 'htmlparser2';
import { newError, TapwardenError } from '#shared/errors';
import type { Bounds } from '#shared/geometry';
import { buildElements } from '#shared/screen/elements';
import { type NodeFlag, nodeFlags, type Screen, type UiNode } from '#shared/screen/model';

export const MAX_DUMP_BYTES = 16 * 1024 * 1024;
export const MAX_DEPTH = 1000;

export interface Dump {
  nodes: UiNode[];
  rotation: number;
  /** From the root's attributes, else as far as the top-level nodes reach. */
  width: number;
  height: number;
  /** By position, as they were written, for the nodes that are a window, have the focus or are hidden. */
  attributes?: Map<number, Attributes>;
}

export type Attributes = Partial<Record<string, string>>;

const BOUNDS = /^\[(-?\d{1,10}),(-?\d{1,10})\]\[(-?\d{1,10}),(-?\d{1,10})\]$/;
const NAMED_ENTITIES: Record<string, string> = { amp: '&', lt: '<', gt: '>', quot: '"', apos: "'" };

/** A parser's own decoder spoils an emoji that is written as two surrogate halves, as some serialisers do. */
function decodeEntities(value = ''): string {
  return value.replace(/&(amp|lt|gt|quot|apos|#\d+|#x[\da-fA-F]+);/g, (entity, name: string) => {
    const codePoint = Number(name.replace('#', '0'));
    return NAMED_ENTITIES[name] ?? (codePoint <= 0x10ffff ? String.fromCodePoint(codePoint) : entity);
  });
}

const invalid = (why: string): TapwardenError =>
  newError.INVALID_DUMP(`The screen dump cannot be read: ${why}.`, 'Save it again with "uiautomator dump".');

/** Reads uiautomator's XML, and Appium's and the snapshot helper's dialects of it. Text around the document is ignored. */
export function parseDump(bytes: Uint8Array): Dump {
  if (bytes.length > MAX_DUMP_BYTES) throw invalid('it is larger than 16 MB');
  const buffer = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  const start = buffer.indexOf('<hierarchy');
  if (start < 0) throw invalid('it contains no <hierarchy> in UTF-8');

  const nodes: UiNode[] = [];
  const written = new Map<number, Attributes>();
  /** For each open tag, the node that its children belong to. */
  const parents: (number | null)[] = [];
  const document: { root?: Attributes; isWhole?: boolean } = {};
  const parser: Parser = new Parser(
    {
      onopentag(_name, attributes: Attributes) {
        if (parents.length > MAX_DEPTH) throw invalid(`it is nested more than ${MAX_DEPTH} deep`);
        document.root ??= attributes;
        const parent = parents.at(-1) ?? null;
        const bounds = parseBounds(attributes.bounds);
        parents.push(bounds ? nodes.push(toNode(attributes, bounds, parent)) - 1 : parent);
        if (
          bounds &&
          (parent === null || attributes.focused === 'true' || attributes['visible-to-user'] === 'false')
        )
          written.set(nodes.length - 1, attributes);
      },
      onclosetag() {
        parents.pop();
        document.isWhole = parents.length === 0;
        if (document.isWhole) parser.pause();
      },
      onprocessinginstruction(name) {
        if (name === '!DOCTYPE') throw invalid('it declares a DOCTYPE');
      },
    },
    { xmlMode: true, decodeEntities: false },
  );
  // The parser is never told of the end, where it would close what is still open.
  parser.write(buffer.toString('utf8', start));
  if (!document.isWhole) throw invalid('it is incomplete');

  const { root = {} } = document;
  const [right, bottom] = reachOf(nodes);
  return {
    nodes,
    attributes: written,
    rotation: wholeIn(root.rotation) ?? 0,
    width: wholeIn(root.width) ?? right,
    height: wholeIn(root.height) ?? bottom,
  };
}

/** The bounds of the top-level nodes, used when the screen size is not reported. */
export function reachOf(nodes: UiNode[]): [right: number, bottom: number] {
  const reach = (side: 2 | 3): number =>
    nodes.reduce((most, { parent, bounds }) => (parent === null ? Math.max(most, bounds[side]) : most), 0);
  return [reach(2), reach(3)];
}

/** Android writes 0 for what it does not know. */
const wholeIn = (text = ''): number | undefined => (/^[1-9]\d{0,9}$/.test(text) ? Number(text) : undefined);

export function parseBounds(text: string | undefined): Bounds | undefined {
  if (text === undefined) return undefined;
  const match = BOUNDS.exec(decodeEntities(text).replace(/\s/g, ''));
  if (!match) throw invalid(`${JSON.stringify(text.slice(0, 60))} is not a node's bounds`);
  return match.slice(1).map(Number) as Bounds;
}

/** uiautomator has no attribute for editable, so every source also checks the class. */
export const isFieldClass = (className: string): boolean =>
  /(EditText|AutoCompleteTextView|SearchAutoComplete)$/.test(className);

function toNode(attributes: Attributes, bounds: Bounds, parent: number | null): UiNode {
  const className = decodeEntities(attributes.class);
  const text = decodeEntities(attributes.text);
  const derived: Partial<Record<NodeFlag, boolean>> = {
    editable: attributes.editable === 'true' || isFieldClass(className),
    disabled: attributes.enabled === 'false',
    // The snapshot helper has no such attribute, and writes `checked` only for a node that can be checked.
    checkable:
      'visible-to-user' in attributes && !('checkable' in attributes) ? 'checked' in attributes : undefined,
  };
  return {
    parent,
    className,
    id: decodeEntities(attributes['resource-id']),
    app: decodeEntities(attributes.package),
    text,
    description: decodeEntities(attributes['content-desc']),
    hint: attributes['hint-showing'] === 'true' ? text : decodeEntities(attributes.hint),
    bounds,
    flags: nodeFlags.filter((flag) => derived[flag] ?? attributes[flag] === 'true'),
    layer: wholeIn(attributes['drawing-order']),
  };
}

/** The Portal gives the very same nodes for as long as its reply is the same. */
const built = new WeakMap<UiNode[], Pick<Screen, 'width' | 'height' | 'elements'>>();

/** The screen that a dump shows. `known` is what only a live device can add. */
export function screenOfDump(dump: Dump, known: Partial<Screen> = {}): Screen {
  const { nodes, rotation, width, height } = dump;
  // The status bar may come first as a window of its own.
  const app = nodes.findLast(({ parent }) => parent === null)?.app ?? '';
  const earlier = built.get(nodes);
  const isBuilt = earlier?.width === width && earlier.height === height;
  const elements = isBuilt ? earlier.elements : buildElements(nodes, [0, 0, width, height]);
  built.set(nodes, { width, height, elements });
  return { app, window: app, keyboard: [], ...known, width, height, rotation, elements, nodes };
}
