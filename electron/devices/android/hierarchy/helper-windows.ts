import { messageOf } from '#shared/errors';
import { areaOf, type Bounds, heightOf, intersect, isSliver, widthOf } from '#shared/geometry';
import { isSystemUi } from '#shared/screen/android';
import type { UiNode } from '#shared/screen/model';
import { has, isContainer, isInteractive } from '#shared/screen/node-traits';
import { sha256 } from '../../../system/hash';
import { HelperError, type HelperReply } from '../helper/protocol';
import { type Attributes, parseBounds } from './dump-parser';
import { readDump } from './parse-tree';

const [APPLICATION, INPUT_METHOD] = ['1', '2'];
/** A system window that is this much longer than it is wide is a bar. */
const BAR_SHAPE = 5;

interface Window {
  /** Positions in the list of all nodes. */
  from: number;
  to: number;
  root: UiNode;
  type: string;
  layer: number;
  bounds: Bounds;
  isFocused: boolean;
  isActive: boolean;
}

interface FocusedField {
  bounds: Bounds;
  text: string;
  selection: [start: number, end: number];
  isPassword: boolean;
}

export interface HelperWindows {
  /** The window that takes input, then the pop-ups above it. Empty if there is no such window. */
  nodes: UiNode[];
  app: string;
  keyboard: Bounds[];
  statusBar?: Bounds;
  field?: FocusedField;
  truncated: boolean;
}

const isBar = ({ type, bounds }: Window): boolean =>
  type !== APPLICATION &&
  Math.max(widthOf(bounds), heightOf(bounds)) >= BAR_SHAPE * Math.min(widthOf(bounds), heightOf(bounds));

/** Sorts a snapshot's windows into the app, the keyboard and the status bar. */
export async function readWindows({ headers, body }: HelperReply): Promise<HelperWindows> {
  const { nodes: all, attributes = new Map<number, Attributes>() } = await readDump(body).catch(
    (error: unknown) => {
      throw new HelperError(messageOf(error));
    },
  );
  const windows = windowsIn(all, attributes);
  const candidates = windows.filter((window) => window.type !== INPUT_METHOD && !isBar(window));
  const main =
    candidates.find(({ isFocused }) => isFocused) ??
    candidates.find(({ isActive }) => isActive) ??
    candidates.find(({ type }) => type === APPLICATION);
  const shown = candidates.filter(
    (window) =>
      window === main ||
      (main &&
        window.layer > main.layer &&
        !isSystemUi(window.root) &&
        (window.type === APPLICATION || window.root.app === main.root.app)),
  );

  const nodes: UiNode[] = [];
  let field: FocusedField | undefined;
  for (const { from, to } of shown) {
    const kept = new Map<number | null, number>();
    for (const [offset, node] of all.slice(from, to).entries()) {
      const [parent = null, own = {}] = [kept.get(node.parent), attributes.get(from + offset)];
      if (offset > 0 && (parent === null || own['visible-to-user'] === 'false')) continue;
      const layer = offset === 0 && shown.length > 1 ? nodes.length + 1 : node.layer;
      kept.set(from + offset, nodes.push({ ...node, parent, layer }) - 1);
      if (has(node, 'editable') && has(node, 'focused')) field = fieldOf(node, own);
    }
  }
  const bar = windows.find((window) => isBar(window) && isSystemUi(window.root) && isTopBar(window.bounds));
  return {
    nodes,
    app: main?.root.app ?? '',
    keyboard: windows.flatMap(({ type, bounds }) =>
      type === INPUT_METHOD && areaOf(bounds) > 0 ? [bounds] : [],
    ),
    statusBar: bar?.bounds,
    field,
    truncated:
      headers.truncated === 'true' ||
      headers.missingRootWindowTypes?.split(',').includes(APPLICATION) === true,
  };
}

const isTopBar = (bounds: Bounds): boolean => bounds[1] === 0 && widthOf(bounds) > heightOf(bounds);

/** From the bottom up. A snapshot of only the active window has no window attributes. */
function windowsIn(nodes: UiNode[], attributes: Map<number, Attributes>): Window[] {
  const roots = [...nodes.entries()].filter(([, { parent }]) => parent === null);
  return roots
    .map(([from, root], at): Window => {
      const own = attributes.get(from) ?? {};
      return {
        from,
        to: roots[at + 1]?.[0] ?? nodes.length,
        root,
        type: own['window-type'] ?? (isSystemUi(root) ? '' : APPLICATION),
        layer: Number(own['window-layer'] ?? 0),
        bounds: parseBounds(own['window-bounds']) ?? root.bounds,
        isFocused: own['window-focused'] === 'true',
        isActive: own['window-active'] !== 'false' && (own['window-active'] === 'true' || roots.length === 1),
      };
    })
    .sort((a, b) => a.layer - b.layer);
}

function fieldOf(node: UiNode, own: Attributes): FocusedField {
  const text = own['hint-showing'] === 'true' ? '' : node.text;
  const ends = [own['selection-start'], own['selection-end']].map((end) =>
    Number(end) >= 0 ? Number(end) : text.length,
  );
  return {
    bounds: node.bounds,
    text,
    selection: [Math.min(...ends), Math.max(...ends)],
    isPassword: has(node, 'password'),
  };
}

/** uiautomator cuts bounds at the edges of the screen, and the helper does not. A sliver stays known as one. */
export const clippedTo = (nodes: UiNode[], screen: Bounds): UiNode[] =>
  nodes.map((node) =>
    isSliver(node.bounds, screen) ? node : { ...node, bounds: intersect(node.bounds, screen) },
  );

/**
 * The helper does not name windows, so the page's title is used: its first text outside lists and controls. Digits are
 * removed, because a counter or a clock does not make another page.
 */
export function windowName(app: string, nodes: UiNode[]): string {
  const isInside: boolean[] = [];
  const title = nodes.find((node, position) => {
    const isControl = node.parent !== null && (isInteractive(node) || isContainer(node));
    isInside[position] = isControl || (node.parent !== null && isInside[node.parent] === true);
    return !isInside[position] && node.text.trim() !== '';
  });
  return `${app} ${sha256(title?.text.replace(/[\d\s]/g, '') ?? '').slice(0, 4)}`;
}
