import { z } from 'zod';
import { boundsSchema } from '#shared/geometry';
import { links } from '#shared/screen/links';
import { FRAGMENT_CLASS, nodeFlags, plainNode, type Role, type UiNode } from '#shared/screen/model';
import { oneLine } from '#shared/text';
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
  flags: z.array(z.enum(nodeFlags)).default([]),
  css: z.array(z.string()).default([]),
  id: text,
  text,
  name: text,
  hint: text,
  href: text,
  isMultiline: z.boolean().optional(),
});

export const pageSchema = z.object({
  url: z.string(),
  width: z.number(),
  height: z.number(),
  scale: z.number().positive(),
  isLoading: z.boolean(),
  nodes: z.array(itemSchema),
});
export type Page = z.infer<typeof pageSchema>;

const WIDGETS: Partial<Record<string, Role>> = {
  button: 'button',
  switch: 'switch',
  radio: 'radio',
  slider: 'slider',
  combobox: 'dropdown',
  image: 'image',
  frame: 'web',
};
const CLASSES: Partial<Record<string, string>> = {
  page: 'RootWebArea',
  frame: 'WebView',
  text: 'StaticText',
  part: FRAGMENT_CLASS,
  match: FRAGMENT_CLASS,
};

/** What the page's script found, as the nodes that the built-in browser would give. */
export function nodesOfPage({ nodes: items, scale }: Page, app: string): UiNode[] {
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
      role: WIDGETS[kind] ?? 'text',
      bounds: scaled(item.bounds, scale),
      text: isNameDrawn ? name : shown,
      description:
        isNameDrawn || (name === shown && !holdsValue) ? '' : name || (kind === 'frame' ? 'Frame' : ''),
      css: css.length > 0 ? css : undefined,
    });
    const position = (positions[at] = nodes.push(node) - 1);
    if (href !== '') links.set(node, href);
    if (kind === 'text' || kind === 'link') runs.add(block, { text: item.text, position });
    else if (flags.includes('clickable') || flags.includes('editable')) runs.end();
  }
  runs.join(nodes);
  return nodes;
}
