import type { CDPSession, Frame, Page } from 'playwright-core';
import { abortable } from '#shared/abort';
import { areaOf, type Bounds, intersect, type Point } from '#shared/geometry';
import type { UiNode } from '#shared/screen/model';
import { type PageTree, readPageTree } from './page-tree';

/** A busy advertisement must not hold up the reading of the page. */
const FRAME_TIMEOUT_MS = 2000;
const MAX_FRAMES = 20;
/** Each process numbers its nodes from 1, and a `ref` must be unique in the tab. */
export const REFS_PER_PROCESS = 2 ** 32;

/** How to reach a node of any frame. */
export interface NodeAddress {
  cdp: CDPSession;
  id: number;
  /** Where its frame's own coordinates begin on the screen. */
  corner: Point;
  /** The element that contains its frame. */
  holder?: NodeAddress;
}

interface OtherProcess {
  cdp: CDPSession;
  frameId: string;
  number: number;
}

/** A page, or a frame of another site, which the browser runs in a process of its own. */
interface Part {
  cdp: CDPSession;
  number: number;
  corner: Point;
  shown: Bounds;
  holder?: NodeAddress;
}

const moved = (bounds: Bounds, x: number, y: number): Bounds =>
  bounds.map((side, which) => side + (which % 2 === 0 ? x : y)) as Bounds;

/** Reads a page with all its frames as one tree, and remembers where each node is. */
export class Frames {
  private readonly processes = new Map<Frame, Promise<OtherProcess | undefined>>();
  private addresses = new Map<number, NodeAddress>();
  private attached = 0;

  constructor(
    private readonly page: Page,
    private readonly cdp: CDPSession,
  ) {
    // With its next page, a frame may move to another process.
    const forget = (frame: Frame): void => {
      void this.processes
        .get(frame)
        ?.then((known) => known?.cdp.detach())
        .catch(() => undefined);
      this.processes.delete(frame);
    };
    page.on('framenavigated', forget).on('framedetached', forget);
  }

  /** Undefined for a node of another site's frame that the last reading did not find. */
  addressOf(ref: number): NodeAddress | undefined {
    const inPage = ref < REFS_PER_PROCESS ? { cdp: this.cdp, id: ref, corner: { x: 0, y: 0 } } : undefined;
    return this.addresses.get(ref) ?? inPage;
  }

  async read(app: string, screen: Bounds, css: string[]): Promise<UiNode[]> {
    const inTime = <T>(work: Promise<T>): Promise<T | undefined> =>
      abortable(work, AbortSignal.timeout(FRAME_TIMEOUT_MS)).catch(() => undefined);
    const frames = this.page.frames().filter((frame) => frame.parentFrame());
    const found = await Promise.all(
      frames.slice(0, MAX_FRAMES).map((frame) => inTime(this.processOf(frame))),
    );
    const others = found.filter((each) => each !== undefined);
    const addresses = new Map<number, NodeAddress>();

    const readPart = async (part: Part): Promise<UiNode[]> => {
      const { cdp, corner, shown, holder } = part;
      const tree = await readPageTree(cdp, app, moved(shown, -corner.x, -corner.y), holder ? [] : css);
      for (const node of tree.nodes) place(node, part, tree, addresses);
      const inner = await Promise.all(
        others.map(async (other) => {
          if (other.cdp === cdp || !tree.nodes.some(({ role }) => role === 'web')) return undefined;
          const owner = await cdp
            .send('DOM.getFrameOwner', { frameId: other.frameId })
            .catch(() => undefined);
          if (!owner) return undefined;
          const node = tree.nodes.find(({ ref }) => ref === refOf(owner.backendNodeId, part));
          const [address, box] = [addresses.get(node?.ref ?? -1), tree.boxes.get(owner.backendNodeId)];
          if (!node || !address || !box) return undefined;
          const [x, y] = [address.corner.x + box.content[0], address.corner.y + box.content[1]];
          const visible = intersect(node.bounds, moved(box.content, address.corner.x, address.corner.y));
          if (areaOf(visible) === 0) return undefined;
          const nodes = await inTime(
            readPart({ ...other, corner: { x, y }, shown: visible, holder: address }),
          );
          return nodes && ([node, nodes] as const);
        }),
      );
      return inserted(tree.nodes, new Map(inner.filter((each) => each !== undefined)));
    };
    const nodes = await readPart({ cdp: this.cdp, number: 0, corner: { x: 0, y: 0 }, shown: screen });
    this.addresses = addresses;
    return nodes;
  }

  /** Undefined for a frame that is in its parent's process. */
  private processOf(frame: Frame): Promise<OtherProcess | undefined> {
    const attach = async (): Promise<OtherProcess> => {
      const cdp = await this.page.context().newCDPSession(frame);
      const { targetInfo } = await cdp.send('Target.getTargetInfo');
      return { cdp, frameId: targetInfo.targetId, number: ++this.attached };
    };
    const known = this.processes.get(frame) ?? attach().catch(() => undefined);
    this.processes.set(frame, known);
    return known;
  }
}

const refOf = (id: number, { number }: Part): number => number * REFS_PER_PROCESS + id;

/** Moves a node from its process's coordinates and numbers to the tab's. */
function place(node: UiNode, part: Part, { boxes, holders }: PageTree, to: Map<number, NodeAddress>): void {
  const addressOf = (id: number): NodeAddress => {
    const holderId = holders.get(boxes.get(id)?.ownFrameId ?? '');
    if (holderId === undefined) return { cdp: part.cdp, id, corner: part.corner, holder: part.holder };
    const [holder, [x = 0, y = 0]] = [addressOf(holderId), boxes.get(holderId)?.content ?? []];
    return { cdp: part.cdp, id, corner: { x: holder.corner.x + x, y: holder.corner.y + y }, holder };
  };
  node.bounds = moved(node.bounds, part.corner.x, part.corner.y);
  if (node.ref === undefined) return;
  to.set(refOf(node.ref, part), addressOf(node.ref));
  node.ref = refOf(node.ref, part);
}

/** Puts each frame's nodes after the node that contains it. */
export function inserted(outer: UiNode[], inner: Map<UiNode, UiNode[]>): UiNode[] {
  if (inner.size === 0) return outer;
  const all = outer.flatMap((node) => [node, ...(inner.get(node) ?? [])]);
  const positions = new Map<UiNode | undefined, number>(all.map((node, position) => [node, position]));
  for (const [holder, nodes] of [[undefined, outer] as const, ...inner])
    for (const node of nodes) {
      node.parent = positions.get(nodes[node.parent ?? -1] ?? holder) ?? null;
      if (node.rowLabel !== undefined) node.rowLabel = positions.get(nodes[node.rowLabel]);
    }
  return all;
}
