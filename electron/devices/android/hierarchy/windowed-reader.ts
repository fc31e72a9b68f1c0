import { TapwardenError } from '#shared/errors';
import type { Bounds } from '#shared/geometry';
import type { UiNode } from '#shared/screen/model';
import type { ScreenRead } from '../../device';
import type { Shell } from '../adb/shell';
import { isLocked, isSystemWindow } from '../features/display';
import { reachOf, screenOfDump } from './dump-parser';
import type { WindowManager, WindowReport } from './window-manager';
import {
  parseFocus,
  parseKeyboardInset,
  parseKeyboardWindow,
  parsePopUps,
  parseRotation,
  parseSecureWindows,
  parseStatusBar,
  rotated,
} from './window-parser';

export interface Tree {
  nodes: UiNode[];
  /** Only uiautomator reports it. */
  rotation?: number;
  idleMs: number;
  /** Adds the windows above the focused one, which takes another dump. */
  withPopUps?: () => Promise<UiNode[]>;
}

/** Puts a screen together from the tree of one window and from what only the window manager knows. */
export class WindowedReader {
  constructor(
    private readonly shell: Shell,
    private readonly windowManager: WindowManager,
  ) {}

  /** The window manager is asked in parallel with a fast tree, and after one that waits for the screen to be idle. */
  async read(
    tree: Promise<Tree>,
    { isQuick }: { isQuick: boolean },
    signal: AbortSignal,
  ): Promise<ScreenRead> {
    const { windowManager } = this;
    const coming = tree.catch((error: unknown) => {
      if (error instanceof TapwardenError && error.code.startsWith('UI_')) return error;
      throw error;
    });
    const [read, meanwhile] = await Promise.all([
      coming,
      isQuick ? windowManager.reportWith(coming, signal) : undefined,
    ]);
    const report = meanwhile ?? (await windowManager.report(signal));
    const { windows, displays, size } = report;

    const isUnreadable = read instanceof TapwardenError;
    const own: Tree = isUnreadable ? { nodes: [], idleMs: 0 } : read;
    const { rotation = parseRotation(displays + windows), idleMs } = own;
    const focus = parseFocus(displays) ?? parseFocus(windows);
    const hasPopUp = parsePopUps(windows).some((window) => window !== focus?.window);
    const nodes = (hasPopUp && (await own.withPopUps?.())) || own.nodes;
    const [width, height] = size ? rotated(size, rotation) : reachOf(nodes);
    const statusBar = parseStatusBar(windows);
    const app = nodes.findLast(({ parent }) => parent === null)?.app ?? focus?.app ?? '';
    const [keyboard, locked] = await Promise.all([
      this.keyboard(report, [0, Math.round(height / 2), width, height], signal),
      isSystemWindow(app) && isLocked(this.shell, signal),
    ]);
    const answeredAt = performance.now();
    const screen = screenOfDump(
      { nodes, rotation, width, height },
      {
        keyboard,
        ...(statusBar && { statusBar }),
        ...(focus && { window: focus.window }),
        ...(focus && parseSecureWindows(windows).includes(focus.window) && { secure: true }),
        ...(isUnreadable && { unreadable: read.problem, app }),
        ...(locked && { locked }),
      },
    );
    return { screen, idleMs, answeredAt };
  }

  private async keyboard(
    { windows, displays }: WindowReport,
    lowerHalf: Bounds,
    signal: AbortSignal,
  ): Promise<Bounds[]> {
    const { visible, region } = parseKeyboardWindow(windows);
    // Hiding means pressing Back, which leaves the page if no keyboard is up, so both sources must agree.
    if (visible === false) return [];
    if (!(await this.shell.dumpsys(['input_method'], signal)).includes('mInputShown=true')) return [];
    return [region, parseKeyboardInset(displays)].find((areas) => areas.length > 0) ?? [lowerHalf];
  }
}
