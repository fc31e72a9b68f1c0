import type { CDPSession } from 'playwright-core';
import { areaOf, type Bounds, intersect } from '../../../shared/geometry';
import { type NodeFlag, nodeFlags, type UiNode } from '../../../shared/screen/model';
import { inSlices, type Sliced } from '../../home/slices';
import { type Box, readLayout } from './page-layout';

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

const CONTROLS =
  /^(button|link|tab|option|treeitem|menuitem\w*|checkbox|radio|switch|combobox|slider|DisclosureTriangle|Date|DateTime|InputTime|ColorWell)$/;
/** Their names are made of the texts inside them, which come by themselves. */
const NAMED_BY_CONTENT =
  /^(heading|cell|gridcell|row|columnheader|rowheader|LayoutTable\w*|treeitem|tooltip)$/;
const NOT_CONTENT = /^(InlineTextBox|LineBreak|ListMarker|MenuListPopup)$/;
const MOST_FRAMES = 20;

interface Place {
  tree: Map<string, AxNode>;
  node: AxNode | undefined;
  parent: number | null;
  /** Where its frame is on the screen. */
  frame: { corner: Bounds; shown: Bounds };
  clip: Bounds;
}

const textOf = (given: AxValue | undefined): string =>
  typeof given?.value === 'string' || typeof given?.value === 'number' ? String(given.value) : '';
const byId = (nodes: AxNode[] = []): Map<string, AxNode> => new Map(nodes.map((node) => [node.nodeId, node]));

/** The visible part of the page's accessibility tree, as nodes like any device's. */
export async function readPageTree(cdp: CDPSession, app: string, screen: Bounds): Promise<UiNode[]> {
  const [boxes, main] = await Promise.all([readLayout(cdp), axTreeOf(cdp)]);
  const frameIds = [...boxes.values()].flatMap(({ frameId }) => frameId ?? []).slice(0, MOST_FRAMES);
  // A frame may go while it is read.
  const inner = await Promise.all(
    frameIds.map(async (id) => [id, await axTreeOf(cdp, id).catch(() => [])] as const),
  );
  return inSlices(flattened(main, new Map(inner), boxes, { app, screen }));
}

function* flattened(
  main: AxNode[],
  frames: Map<string, AxNode[]>,
  boxes: Map<number, Box>,
  { app, screen }: { app: string; screen: Bounds },
): Sliced<UiNode[]> {
  const nodes: UiNode[] = [];
  const whole = { corner: screen, shown: screen };
  const waiting: Place[] = [{ tree: byId(main), node: main[0], parent: null, frame: whole, clip: screen }];
  for (let place; (place = waiting.pop()); yield) {
    const { node, tree, frame } = place;
    if (!node || NOT_CONTENT.test(textOf(node.role))) continue;
    const box = boxes.get(node.backendDOMNodeId ?? -1);
    const placed = box?.bounds.map((side, which) => side + frame.corner[which % 2 === 0 ? 0 : 1]) as
      Bounds | undefined;
    const outer = box?.floats ? frame.shown : place.clip;
    const bounds = placed && intersect(placed, outer);
    const own = box && bounds && areaOf(bounds) > 0 ? describe(node, box, bounds, screen) : undefined;
    const parent = own ? nodes.push({ ...own, app, parent: place.parent }) - 1 : place.parent;

    const inside = frames.get(box?.frameId ?? '');
    if (inside && placed && bounds)
      waiting.push({
        tree: byId(inside),
        node: inside[0],
        parent,
        frame: { corner: placed, shown: bounds },
        clip: bounds,
      });
    // A control's name says what is in it, and a field's value.
    const isLeaf =
      own && (own.flags.includes('editable') || (CONTROLS.test(textOf(node.role)) && own.text !== ''));
    const clip = box?.clips && bounds ? bounds : outer;
    for (const id of isLeaf ? [] : [...(node.childIds ?? [])].reverse())
      waiting.push({ tree, node: tree.get(id), parent, frame, clip });
  }
  return nodes;
}

function describe(
  node: AxNode,
  box: Box,
  bounds: Bounds,
  screen: Bounds,
): Omit<UiNode, 'app' | 'parent'> | undefined {
  if (node.ignored && node.ignoredReasons?.some(({ name }) => name !== 'uninteresting')) return undefined;
  const [role, value] = [textOf(node.role), textOf(node.value)];
  const name = NAMED_BY_CONTENT.test(role) ? '' : textOf(node.name).trim();
  const properties = new Map(node.properties?.map((property) => [property.name, property.value.value]));
  const checked = properties.get('checked') ?? properties.get('pressed');
  const editable =
    properties.has('editable') && role !== 'StaticText' && properties.get('focusable') === true;
  const isPage = role === 'RootWebArea';
  const has: Partial<Record<NodeFlag, boolean>> = {
    // Frameworks listen for every click on one node around the whole page.
    clickable: CONTROLS.test(role) || (box.invitesClicks && areaOf(bounds) < areaOf(screen) / 2),
    checkable: checked !== undefined,
    checked: checked === 'true',
    scrollable: box.scrolls && !editable,
    editable,
    disabled: properties.get('disabled') === true,
    focusable: properties.get('focusable') === true && !isPage,
    focused: properties.get('focused') === true && !isPage,
    selected: properties.get('selected') === true,
    password: box.attributes.get('type')?.toLowerCase() === 'password',
  };
  const flags = nodeFlags.filter((flag) => has[flag]);
  const isFrame = role.startsWith('Iframe');
  if (name === '' && flags.length === 0 && !isPage && !isFrame) return undefined;
  const holdsValue = editable || value !== '';
  const isDrawn = role === 'StaticText' || CONTROLS.test(role);
  return {
    className: isFrame ? 'WebView' : role.replace(/^./, (first) => first.toUpperCase()),
    id: box.attributes.get('data-testid') ?? box.attributes.get('id') ?? '',
    text: holdsValue ? value : isDrawn ? name : '',
    description: holdsValue || !isDrawn ? name || (isFrame ? 'Frame' : '') : '',
    hint: box.attributes.get('placeholder') ?? '',
    bounds,
    flags,
  };
}
