import { areaOf, type Bounds, overlaps, widthOf } from '../geometry';
import { isSystemUi, SYSTEM_APP } from '../screen/android';
import { type Element, type Screen, screenBounds, type UiNode } from '../screen/model';
import { has, isContainer, isTouchable, widgetOf } from '../screen/node-traits';
import { oneLine } from '../text';

/** A control as a screen reader sees it. */
export interface Control {
  element: Element;
  node: UiNode;
  /** What a screen reader would say for it. */
  spoken: string;
  /** Whether it contains other controls. */
  isGroup: boolean;
  /** The nearest control around it. */
  owner?: Control;
  inWeb: boolean;
  /** Whether it is a link in running text, which is as tall as the line. */
  isInline: boolean;
  /** Whether an edge may hide some of it. A tree contains only the visible part. */
  cut: { width: boolean; height: boolean };
  /** The same for any scroll position and text, and for the same control in other rows of a list. */
  identity: string;
}

// A clickable node larger than this is a page or a backdrop.
const MAX_SHARE = 0.5;
const MAX_PATH_LENGTH = 6;
const MAX_SPEECH_LENGTH = 1000;

/** The controls of the app on this screen. */
export function controlsOf(screen: Screen): Control[] {
  const { nodes } = screen;
  const whole = screenBounds(screen);
  const elements = new Map(screen.elements.map((element) => [element.node, element]));
  const { speech, groups } = readUpwards(nodes);
  const paths = pathsOf(nodes);
  const surroundings: { owner?: Control; inWeb: boolean; viewports: Bounds[] }[] = [];
  const controls: Control[] = [];

  nodes.forEach((node, position) => {
    const { owner, inWeb = false, viewports = [whole] } = surroundings[node.parent ?? -1] ?? {};
    const element = elements.get(position);
    const counts =
      element &&
      (element.touchable || element.role === 'slider') &&
      !isContainer(node) &&
      !isSystemUi(node) &&
      // Android's own dialogs, such as the one after a crash.
      node.app !== SYSTEM_APP &&
      areaOf(node.bounds) <= areaOf(whole) * MAX_SHARE;
    const spoken = speech[position] ?? '';
    // Without an id or a label, its width distinguishes it from a control in the same place on another page.
    const name = node.id || `${paths[position]?.join()} ${spoken ? '' : widthOf(node.bounds)}`;
    const control = counts
      ? {
          element,
          node,
          spoken,
          isGroup: groups.has(position),
          owner,
          inWeb,
          isInline: [-3, -2, -1, 1]
            .map((offset) => nodes[position + offset])
            .some((other) => other && runsInto(other, node)),
          cut: cutBy(viewports, node.bounds),
          identity: `${node.app} ${node.className} ${name}`,
        }
      : undefined;
    if (control && !screen.keyboard.some((area) => overlaps(area, node.bounds))) controls.push(control);
    surroundings[position] = {
      owner: control ?? owner,
      inWeb: inWeb || widgetOf(node) === 'web',
      viewports: isContainer(node) || node.parent === null ? [...viewports, node.bounds] : viewports,
    };
  });
  return controls;
}

const runsInto = (words: UiNode, link: UiNode): boolean =>
  words.parent === link.parent &&
  words.className === link.className &&
  !isTouchable(words) &&
  words.text + words.description !== '' &&
  overlaps(words.bounds, link.bounds);

/** A description replaces all else. Otherwise a screen reader reads the node's text and its children that take no touches. */
function readUpwards(nodes: UiNode[]): { speech: string[]; groups: Set<number> } {
  const speech = nodes.map(() => '');
  const groups = new Set<number>();
  for (let position = nodes.length - 1; position >= 0; position--) {
    const node = nodes[position] as UiNode;
    const own = oneLine(node.description) || oneLine(`${node.text.trim() || node.hint} ${speech[position]}`);
    speech[position] = own.slice(0, MAX_SPEECH_LENGTH);
    if (node.parent === null) continue;
    if (isTouchable(node) || has(node, 'scrollable') || groups.has(position)) groups.add(node.parent);
    if (!isTouchable(node)) speech[node.parent] = `${speech[position]} ${speech[node.parent]}`;
  }
  return { speech, groups };
}

/** The way down to each node. Siblings side by side are told apart; those in a column or a list are one kind of row. */
function pathsOf(nodes: UiNode[]): string[][] {
  const paths: string[][] = [];
  const lastOfKind = new Map<string, { bottom: number; column: number }>();
  nodes.forEach(({ parent, className, id, bounds }, position) => {
    const above = nodes[parent ?? -1];
    const kind = `${parent} ${className}`;
    const last = lastOfKind.get(kind);
    const column = last && last.bottom > bounds[1] && !(above && isContainer(above)) ? last.column + 1 : 0;
    lastOfKind.set(kind, { bottom: bounds[3], column });
    const step = `${className.replace(/.*\./, '')}${column}`;
    paths[position] = id ? [id] : [...(paths[parent ?? -1] ?? []), step].slice(-MAX_PATH_LENGTH);
  });
  return paths;
}

/** What reaches both edges of a viewport fills it, and is not cut. */
function cutBy(viewports: Bounds[], [left, top, right, bottom]: Bounds): Control['cut'] {
  return {
    width: viewports.some((viewport) => left <= viewport[0] !== right >= viewport[2]),
    height: viewports.some((viewport) => top <= viewport[1] !== bottom >= viewport[3]),
  };
}
