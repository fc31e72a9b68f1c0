import type { Shell } from '../adb/shell';
import { mainDisplayIn, mainWindowsIn, parseFocus, parseRotation, parseSize, rotated } from './window-parser';

export interface WindowReport {
  windows: string;
  displays: string;
  size: ReturnType<typeof parseSize>;
}

interface Geometry {
  rotation: number;
  /** As the screen is now rotated. */
  size: WindowReport['size'];
}

const ROTATION_TAKES_MS = 5000;

/** Each section is asked for by name: plain `dumpsys window` begins with a frozen copy from the last ANR. */
export async function focusedWindow(shell: Shell, signal: AbortSignal): Promise<string | undefined> {
  const focus =
    parseFocus(mainDisplayIn(await shell.dumpsys(['window', 'displays'], signal))) ??
    parseFocus(mainWindowsIn(await shell.dumpsys(['window', 'windows'], signal)));
  return focus?.window;
}

/** Asks Android's window manager for facts about display 0 that are not in the tree. */
export class WindowManager {
  /** What `wm size` said, and the display's own line at the time, which changes with it. */
  private known?: { display: string; size: WindowReport['size'] };
  private lastGeometry?: Geometry & { key: string };
  private rotatesUntil = 0;
  private readonly lastMs = { tree: 0, report: 0 };

  constructor(private readonly shell: Shell) {}

  async report(signal: AbortSignal): Promise<WindowReport> {
    const { shell } = this;
    const started = performance.now();
    const [windows, displays] = await Promise.all([
      shell.dumpsys(['window', 'windows'], signal).then(mainWindowsIn),
      shell.dumpsys(['window', 'displays'], signal).then(mainDisplayIn),
    ]);
    this.lastMs.report = performance.now() - started;
    const display = /\binit=\d+x\d+ .*/.exec(displays)?.[0];
    const { known } = this;
    const size =
      known && known.display === display
        ? known.size
        : parseSize(await shell.output(['wm', 'size'], { signal }));
    if (display && size) this.known = { display, size };
    return { windows, displays, size };
  }

  /** Asks again only when `key`, the size that a tree states, has changed. Without a key it always asks. */
  async geometry(key: string | undefined, signal: AbortSignal): Promise<Geometry> {
    const { lastGeometry } = this;
    if (lastGeometry && lastGeometry.key === key && performance.now() > this.rotatesUntil)
      return lastGeometry;
    const { windows, displays, size } = await this.report(signal);
    const rotation = parseRotation(displays + windows);
    const geometry = { rotation, size: size && rotated(size, rotation) };
    const [width = 0, height = 0] = key?.split('x').map(Number) ?? [];
    // The screen may have turned again since the tree was read.
    const agrees = geometry.size !== undefined && geometry.size[0] > geometry.size[1] === width > height;
    this.lastGeometry = key !== undefined && agrees ? { ...geometry, key } : undefined;
    return geometry;
  }

  /** A half turn does not change the size. */
  expectRotation(): void {
    this.rotatesUntil = performance.now() + ROTATION_TAKES_MS;
    this.lastGeometry = undefined;
  }

  /** Timed to arrive with a tree that is on its way, so that it costs no time and is no older than that tree. */
  async reportWith(tree: Promise<unknown>, signal: AbortSignal): Promise<WindowReport> {
    const { lastMs } = this;
    const [started, headStart] = [performance.now(), lastMs.tree - lastMs.report];
    const arrived = tree.then(() => (lastMs.tree = performance.now() - started)).catch(() => undefined);
    if (headStart > lastMs.report) {
      let timer: ReturnType<typeof setTimeout> | undefined;
      await Promise.race([arrived, new Promise((due) => (timer = setTimeout(due, headStart)))]);
      clearTimeout(timer);
    }
    return this.report(signal);
  }
}
