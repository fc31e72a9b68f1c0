import { z } from 'zod';
import { boundsSchema, pointSchema } from '#shared/geometry';
import { links } from '#shared/screen/links';
import { FRAGMENT_CLASS, nodeFlags, plainNode, type UiNode } from '#shared/screen/model';
import { oneLine } from '#shared/text';
import { CONTROL_ROLES, WIDGETS } from '../../browser/aria-roles';
import { unmarkFalseControls } from '../../browser/false-controls';
import { addMarkup, type DomNode } from '../../browser/markup';
import { addRowLabels } from '../../browser/row-labels';
import { TextRuns } from '../../browser/text-runs';
import { scaled } from '../source/xml';

const text = z.string().default('');
const itemSchema = z.object({
  /** An ARIA role, or one of: page, group, match, text, part, space, break. */
  kind: z.string(),
  bounds: boundsSchema.default([0, 0, 0, 0]),
  parent: z.number().nullable().default(null),
  block: z.number().default(0),
  ref: z.number().optional(),
  /** Its element's position in `dom`. */
  dom: z.number().optional(),
  /** Where the content of a frame begins, if the script could not enter it. */
  corner: pointSchema.optional(),
  flags: z.array(z.enum(nodeFlags)).default([]),
  css: z.array(z.string()).default([]),
  id: text,
  text,
  name: text,
  hint: text,
  href: text,
  isMultiline: z.boolean().optional(),
});

const domSchema = z.object({
  tag: z.string(),
  parent: z.number().optional(),
  attributes: z.array(z.tuple([z.string(), z.string()])),
  bounds: boundsSchema,
  value: z.string().optional(),
});

export const pageSchema = z.object({
  url: z.string(),
  width: z.number(),
  height: z.number(),
  scale: z.number().positive(),
  isLoading: z.boolean(),
  nodes: z.array(itemSchema),
  dom: z.array(domSchema).default([]),
});
export type Page = z.infer<typeof pageSchema>;

const CLASSES: Partial<Record<string, string>> = {
  page: 'RootWebArea',
  frame: 'WebView',
  text: 'StaticText',
  part: FRAGMENT_CLASS,
  match: FRAGMENT_CLASS,
};

function documentOf({ dom }: Page): DomNode[] {
  const all: DomNode[] = [];
  for (const { parent = -1, attributes, ...rest } of dom) {
    const element = { ...rest, attributes: new Map(attributes), parent: all[parent], children: [] };
    element.parent?.children.push(element);
    all.push(element);
  }
  return all;
}

/** What the page's script found, as the nodes that the built-in browser would give. */
export function nodesOfPage(page: Page, app: string): UiNode[] {
  const { nodes: items, scale, width, height } = page;
  const [elements, sources] = [documentOf(page), new Map<UiNode, DomNode | undefined>()];
  const domOf = (node: UiNode): DomNode | undefined => sources.get(node);
  const [nodes, runs] = [[] as UiNode[], new TextRuns()];
  const positions: (number | undefined)[] = [];
  for (const [at, item] of items.entries()) {
    const { kind, block, ref, flags, css, id, name, hint, href } = item;
    if (kind === 'space') runs.add(block, { text: ' ' });
    if (kind === 'break') runs.end();
    const parent = positions[item.parent ?? -1] ?? null;
    const shown = flags.includes('editable') ? item.text : oneLine(item.text);
    if (kind === 'space' || kind === 'break' || (kind === 'part' && nodes[parent ?? -1]?.text === shown))
      continue;
    const holdsValue = flags.includes('editable') || kind === 'combobox' || kind === 'slider';
    const isNameDrawn = flags.includes('checkable') && shown === '';
    const node = plainNode({
      ...{ app, parent, ref, flags, id, hint },
      className: CLASSES[kind] ?? kind.replace(/^./, (first) => first.toUpperCase()),
      role: kind === 'frame' ? 'web' : (WIDGETS[kind] ?? 'text'),
      bounds: scaled(item.bounds, scale),
      text: isNameDrawn ? name : shown,
      description:
        kind === 'frame' ? name || 'Frame' : isNameDrawn || (name === shown && !holdsValue) ? '' : name,
      css: css.length > 0 ? css : undefined,
    });
    const position = (positions[at] = nodes.push(node) - 1);
    sources.set(node, elements[item.dom ?? -1]);
    if (href !== '') links.set(node, href);
    if (kind === 'text' || kind === 'link') runs.add(block, { text: item.text, position });
    else if (CONTROL_ROLES.test(kind) || flags.includes('editable')) runs.end();
  }
  unmarkFalseControls(nodes, domOf);
  runs.join(nodes);
  addMarkup(nodes, domOf);
  addRowLabels(nodes, domOf, [0, 0, width, height]);
  return nodes;
}
