import { TapwardenError } from '../../../shared/errors';
import type { Bounds } from '../../../shared/geometry';
import type { Reading } from '../device';
import { screenOfDump } from './dump-parser';
import type { Shell } from './shell';
import { IDLE_WAIT_MS, Uiautomator } from './uiautomator';
import {
  parseFocus,
  parseKeyboardInset,
  parseKeyboardWindow,
  parseRotation,
  parseSize,
} from './window-parser';

/** Puts a screen together from the tree and from what only the window manager knows. */
export class ScreenReader {
  private readonly uiautomator: Uiautomator;

  constructor(private readonly shell: Shell) {
    this.uiautomator = new Uiautomator(shell);
  }

  async read(signal: AbortSignal): Promise<Reading> {
    const [tree, size] = await Promise.all([
      this.uiautomator.dump(signal).catch((error: unknown) => {
        if (error instanceof TapwardenError && error.code.startsWith('UI_')) return error;
        throw error;
      }),
      this.text(['wm', 'size'], signal).then(parseSize),
    ]);
    // These come after the dump, which has waited for the screen to stand still.
    const [windows, displays] = await Promise.all([
      this.text(['dumpsys', 'window', 'windows'], signal),
      this.text(['dumpsys', 'window', 'displays'], signal),
    ]);

    const unreadable = tree instanceof TapwardenError ? tree.problem : undefined;
    const dump =
      tree instanceof TapwardenError
        ? { nodes: [], rotation: parseRotation(displays + windows), width: 0, height: 0, ms: 0 }
        : tree;
    const rotated = size && dump.rotation % 2 === 1 ? [size[1], size[0]] : size;
    const [width = dump.width, height = dump.height] = rotated ?? [];
    const focus = parseFocus(displays) ?? parseFocus(windows);
    const screen = screenOfDump(dump, {
      width,
      height,
      keyboard: await this.keyboard(windows, displays, [0, Math.round(height / 2), width, height], signal),
      ...(focus && { window: focus.window }),
      ...(unreadable && { unreadable, app: focus?.app ?? '' }),
    });
    // A dump that came back sooner than uiautomator's own idle wait cannot have waited.
    return { screen, stillMs: dump.ms >= IDLE_WAIT_MS ? IDLE_WAIT_MS : 0 };
  }

  private async keyboard(
    windows: string,
    displays: string,
    guess: Bounds,
    signal: AbortSignal,
  ): Promise<Bounds[]> {
    const { visible, region } = parseKeyboardWindow(windows);
    if (visible === false) return [];
    // Hiding means pressing Back, which leaves the page if no keyboard is up, so both sources must agree.
    if (!(await this.text(['dumpsys', 'input_method'], signal)).includes('mInputShown=true')) return [];
    return [region, parseKeyboardInset(displays)].find((areas) => areas.length > 0) ?? [guess];
  }

  private async text(words: string[], signal: AbortSignal): Promise<string> {
    return (await this.shell.run(words, { signal })).output;
  }
}
