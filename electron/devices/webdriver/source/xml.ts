import { Parser } from 'htmlparser2';
import { newError, type TapwardenError } from '#shared/errors';
import type { Bounds } from '#shared/geometry';
import { type Attributes, MAX_DEPTH, MAX_DUMP_BYTES } from '../../android/hierarchy/dump-parser';

export interface XmlElement {
  tag: string;
  attributes: Attributes;
  children: XmlElement[];
  /** The text directly inside it. */
  text: string;
}

export const invalidSource = (why: string): TapwardenError =>
  newError.INVALID_DUMP(`The page source cannot be read: ${why}.`, 'Get it again from the driver.');

/** The root element of a page source. */
export function parseXml(source: string): XmlElement {
  if (source.length > MAX_DUMP_BYTES) throw invalidSource('it is larger than 16 MB');
  const open: XmlElement[] = [];
  const document: { root?: XmlElement } = {};
  const parser: Parser = new Parser(
    {
      onopentag(tag, attributes: Attributes) {
        if (open.length > MAX_DEPTH) throw invalidSource(`it is nested more than ${MAX_DEPTH} deep`);
        const element = { tag, attributes, children: [], text: '' };
        open.at(-1)?.children.push(element);
        open.push(element);
      },
      ontext(text) {
        const element = open.at(-1);
        if (element) element.text += text;
      },
      onclosetag() {
        const closed = open.pop();
        if (open.length > 0) return;
        document.root = closed;
        parser.pause();
      },
      onprocessinginstruction(name) {
        if (name === '!DOCTYPE') throw invalidSource('it declares a DOCTYPE');
      },
    },
    { xmlMode: true },
  );
  // The parser is never told of the end, where it would close what is still open.
  parser.write(source);
  if (!document.root) throw invalidSource('it is incomplete');
  return document.root;
}

/** The element and all inside it, in document order. */
export function allIn(root: XmlElement): XmlElement[] {
  const [all, waiting] = [[] as XmlElement[], [root]];
  for (let element; (element = waiting.pop());) {
    all.push(element);
    for (let at = element.children.length - 1; at >= 0; at--)
      waiting.push(element.children[at] as XmlElement);
  }
  return all;
}

/** Drivers write `inf` or a huge number for an element that has no place. */
export function boundsOf({ attributes: { x, y, left = x, top = y, width, height } }: XmlElement): Bounds {
  const [start, end] = [[left, top].map(Number), [width, height].map(Number)];
  const bounds = [...start, ...start.map((side, axis) => side + (end[axis] ?? 0))] as Bounds;
  return bounds.every((side) => Math.abs(side) < 1e7) ? bounds : [0, 0, 0, 0];
}

export const scaled = (bounds: Bounds, scale: number): Bounds =>
  bounds.map((side) => Math.round(side * scale)) as Bounds;
