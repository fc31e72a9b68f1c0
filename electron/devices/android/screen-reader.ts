import { setMaxListeners } from 'node:events';
import { TapwardenError } from '../../../shared/errors';
import type { Bounds } from '../../../shared/geometry';
import type { Reading } from '../device';
import { reachOf, screenInSlices } from './dump-parser';
import type { Shell } from './shell';
import type { Tree, TreeRoute } from './tree-route';
import {
  parseFocus,
  parseKeyboardInset,
  parseKeyboardWindow,
  parseRotation,
  parseSecureWindows,
  parseStatusBar,
} from './window-parser';

/** Puts a screen together from the tree and from what only the window manager knows. */
export async function readScreen(shell: Shell, route: TreeRoute, signal: AbortSignal): Promise<Reading> {
  // Several requests at once listen to it, which Node would warn of as a leak.
  setMaxListeners(0, signal);
  const coming = route.read(signal).catch((error: unknown) => {
    if (error instanceof TapwardenError && error.code.startsWith('UI_')) return error;
    throw error;
  });
  const { windowManager } = route;
  const [read, meanwhile] = await Promise.all([
    coming,
    route.portal && windowManager.reportWith(coming, signal),
  ]);
  // After a dump and not beside it, because a dump waits for the screen to stand still.
  const { windows, displays, size } = (route.portal && meanwhile) ?? (await windowManager.report(signal));

  const tree: Tree = read instanceof TapwardenError ? { nodes: [], stillMs: 0 } : read;
  const { nodes, rotation = parseRotation(displays + windows), stillMs } = tree;
  const rotated: typeof size = size && rotation % 2 === 1 ? [size[1], size[0]] : size;
  const [width, height] = rotated ?? reachOf(nodes);
  const focus = parseFocus(displays) ?? parseFocus(windows);
  const statusBar = parseStatusBar(windows);

  async function keyboard(): Promise<Bounds[]> {
    const { visible, region } = parseKeyboardWindow(windows);
    // Hiding means pressing Back, which leaves the page if no keyboard is up, so both sources must agree.
    if (visible === false) return [];
    const { output } = await shell.run(['dumpsys', 'input_method'], { signal });
    if (!output.includes('mInputShown=true')) return [];
    const lowerHalf: Bounds = [0, Math.round(height / 2), width, height];
    return [region, parseKeyboardInset(displays)].find((areas) => areas.length > 0) ?? [lowerHalf];
  }

  const covered = await keyboard();
  const answeredAt = performance.now();
  const screen = await screenInSlices(
    { nodes, rotation, width, height },
    {
      keyboard: covered,
      ...(statusBar && { statusBar }),
      ...(focus && { window: focus.window }),
      ...(focus && parseSecureWindows(windows).includes(focus.window) && { secure: true }),
      ...(read instanceof TapwardenError && { unreadable: read.problem, app: focus?.app ?? '' }),
    },
  );
  return { screen, stillMs, answeredAt };
}
