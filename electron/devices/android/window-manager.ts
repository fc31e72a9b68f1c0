import type { Shell } from './shell';
import { parseSize } from './window-parser';

export interface WindowReport {
  windows: string;
  displays: string;
  size: ReturnType<typeof parseSize>;
}

/** Asks Android's window manager for what no tree tells. */
export class WindowManager {
  /** What `wm size` said, and the display's own line at the time, which changes with it. */
  private known?: { display: string; size: WindowReport['size'] };
  private readonly lastMs = { tree: 0, report: 0 };

  constructor(private readonly shell: Shell) {}

  async report(signal: AbortSignal): Promise<WindowReport> {
    const text = async (...words: string[]): Promise<string> =>
      (await this.shell.run(words, { signal })).output;
    const started = performance.now();
    const [windows, displays] = await Promise.all([
      text('dumpsys', 'window', 'windows'),
      text('dumpsys', 'window', 'displays'),
    ]);
    this.lastMs.report = performance.now() - started;
    const display = /\binit=\d+x\d+ .*/.exec(displays)?.[0];
    const { known } = this;
    const size = known && known.display === display ? known.size : parseSize(await text('wm', 'size'));
    if (display && size) this.known = { display, size };
    return { windows, displays, size };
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
