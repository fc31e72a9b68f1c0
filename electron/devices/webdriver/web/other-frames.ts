import type { Point } from '#shared/geometry';
import type { UiNode } from '#shared/screen/model';
import { inserted, REFS_PER_PROCESS } from '../../browser/frames';
import { shaped, WebDriverError } from '../client';
import type { Session } from '../remote-session';
import { nodesOfPage, type Page, pageSchema } from './page-nodes';
import { READ_PAGE, STORE } from './page-script';

/** Each costs five requests at every reading. */
const MAX_FRAMES = 5;
const LEAVE_TIMEOUT_MS = 10_000;

export interface NodeAddress {
  /** Its number in its own document. */
  ref: number;
  /** Where its frame begins, in CSS pixels. */
  corner: Point;
  /** The element of the page that contains its frame. */
  holder?: NodeAddress;
}

/** Frames of other origins, which the page's script cannot enter. The session is switched to each of them. */
export class OtherFrames {
  private corners = new Map<number, Point>();
  private queue: Promise<unknown> = Promise.resolve();

  constructor(private readonly session: Session) {}

  /** Resolves when the session is back in the page. A command that is sent earlier would go to the frame. */
  get left(): Promise<unknown> {
    return this.queue;
  }

  addressOf(ref: number): NodeAddress {
    const holder = Math.floor(ref / REFS_PER_PROCESS);
    const corner = this.corners.get(holder);
    if (!corner) return { ref, corner: { x: 0, y: 0 } };
    return { ref: ref % REFS_PER_PROCESS, corner, holder: this.addressOf(holder) };
  }

  /** Calls a function of the page with the node as `this`. */
  async callOn(
    { ref, holder }: NodeAddress,
    declaration: string,
    argument: unknown,
    signal: AbortSignal,
  ): Promise<unknown> {
    const script = `const node = ${STORE}.nodes.get(arguments[0]); return node ? (${declaration}).call(node, arguments[1]) : { isGone: true };`;
    if (holder) return this.run(holder.ref, script, [ref, argument], signal);
    await this.left;
    return this.session.post('execute/sync', { script, args: [ref, argument] }, signal);
  }

  /** The page's nodes, with those of its frames. A frame that cannot be read stays one element. */
  async nodesOf(page: Page, app: string, signal: AbortSignal): Promise<UiNode[]> {
    const [outer, inner] = [nodesOfPage(page, app), new Map<UiNode, UiNode[]>()];
    const corners = new Map<number, Point>();
    for (const { ref = 0, corner, bounds } of page.nodes.filter((item) => item.corner).slice(0, MAX_FRAMES)) {
      const holder = outer.find((node) => node.ref === ref);
      if (!holder || !corner) continue;
      const json = await this.run(ref, READ_PAGE, [[], { ...corner, clip: bounds }], signal).catch(
        (error: unknown) => {
          if (!(error instanceof WebDriverError)) throw error;
        },
      );
      if (typeof json !== 'string') continue;
      const nodes = nodesOfPage({ ...shaped(pageSchema, JSON.parse(json)), height: page.height }, app);
      for (const node of nodes) if (node.ref !== undefined) node.ref += ref * REFS_PER_PROCESS;
      inner.set(holder, nodes);
      corners.set(ref, corner);
    }
    this.corners = corners;
    return inserted(outer, inner);
  }

  /** Runs a script in the frame that an element of the page contains. */
  private run(holder: number, script: string, args: unknown[], signal: AbortSignal): Promise<unknown> {
    const { session } = this;
    const visit = async (): Promise<unknown> => {
      const find = { script: `return ${STORE}.nodes.get(arguments[0]) ?? null`, args: [holder] };
      const id = await session.post('execute/sync', find, signal);
      if (id === null) return { isGone: true };
      try {
        await session.post('frame', { id }, signal);
        return await session.post('execute/sync', { script, args }, signal);
      } finally {
        await session.ifOpen('POST', 'frame', { id: null }, AbortSignal.timeout(LEAVE_TIMEOUT_MS));
      }
    };
    const result = this.queue.then(visit);
    this.queue = result.catch(() => undefined);
    return result;
  }
}
