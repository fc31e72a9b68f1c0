import { readFile } from 'node:fs/promises';
import { abortable } from '#shared/abort';
import { type Backends, DESKTOP_PREFIX, type DeviceInfo } from '#shared/devices';
import { newError, TapwardenError } from '#shared/errors';
import { poll } from '#shared/poll';
import { screenBounds } from '#shared/screen/model';
import type { Capture, ClipboardAccess, Device, Diagnostics, ScreenRead, TextInput } from '../device';
import { DesktopInput } from './desktop-input';
import type { Programs } from './programs';

const [STILL_FOR_MS, POLL_INTERVAL_MS, SETTLE_TIMEOUT_MS] = [300, 100, 2000];
const CLIPBOARD = ['-selection', 'clipboard'];
const NO_TREE = newError.NO_TREE(
  'A Linux desktop has no tree: it is driven by pixels.',
  'Look at its screenshot, and give x and y.',
).problem;

export const desktopInfo = (display: string): Omit<DeviceInfo, 'state'> => ({
  id: DESKTOP_PREFIX + display,
  name: `Linux desktop ${display}`,
  simulated: false,
  platform: 'linux',
  capabilities: ['mouse', 'hover', 'clipboard'],
});

export class DesktopDevice implements Device {
  readonly id: string;
  readonly name: string;
  readonly platform: string;
  readonly capabilities: DeviceInfo['capabilities'];
  readonly simulated = false;
  readonly description = 'a Linux desktop';
  readonly backends: Backends = {
    tree: { name: 'pixels only' },
    input: { name: 'xdotool' },
    text: { name: 'xdotool' },
    picture: { name: 'screenshots' },
  };
  readonly input: DesktopInput;
  readonly mouse: DesktopInput;
  readonly hover: DesktopInput;
  private last?: { png: Uint8Array; since: number };

  readonly capture: Capture = {
    screenshot: async (signal) => {
      signal.throwIfAborted();
      // For a PNG, quality is how hard it is packed.
      return abortable(this.programs.run('maim', ['--hidecursor', '--format=png', '--quality=8']), signal);
    },
  };

  readonly clipboard: ClipboardAccess = {
    isAvailable: () => Promise.resolve(true),
    read: (signal) =>
      abortable(this.programs.run('xclip', ['-out', ...CLIPBOARD]), signal).then(String, (error: unknown) => {
        // The tool's message for a clipboard without text.
        if (/target \w+ not available/.test(TapwardenError.from(error).message)) return '';
        throw error;
      }),
    write: async (text, signal) => {
      signal.throwIfAborted();
      await this.programs.run('xclip', ['-in', ...CLIPBOARD], { input: text, lingers: true });
    },
  };

  /** X11 has no log and reports no crashes. */
  readonly diagnostics: Diagnostics = { system: () => Promise.resolve({ os: 'Linux (X11)' }) };

  constructor(private readonly programs: Programs) {
    const { id, name, platform, capabilities } = desktopInfo(programs.display);
    this.id = id;
    this.name = name;
    this.platform = platform;
    this.capabilities = capabilities;
    this.input = this.mouse = this.hover = new DesktopInput(programs);
  }

  async connect(signal: AbortSignal): Promise<Backends> {
    await Promise.all([
      abortable(this.programs.run('xdotool', ['getdisplaygeometry']), signal),
      this.capture.screenshot(signal),
    ]);
    return this.backends;
  }

  /** With no tree to watch, it waits for the pixels to stop changing. */
  async read(signal: AbortSignal): Promise<ScreenRead> {
    const { png, idleMs } = (
      await poll(() => this.look(signal), {
        until: (look) => look.idleMs >= STILL_FOR_MS,
        timeoutMs: SETTLE_TIMEOUT_MS,
        intervalMs: POLL_INTERVAL_MS,
        signal,
      })
    ).value;
    const header = Buffer.from(png.subarray(0, 24));
    const screen = {
      ...(await abortable(this.focus(), signal)),
      width: header.readUInt32BE(16),
      height: header.readUInt32BE(20),
      rotation: 0,
      keyboard: [],
      statusBar: screenBounds({ width: 0, height: 0 }),
      elements: [],
      nodes: [],
      unreadable: NO_TREE,
    };
    return { screen, idleMs };
  }

  textInputFor(text: string): Promise<TextInput> {
    if (!/\p{Cc}/u.test(text))
      return Promise.resolve({ type: (piece, signal) => this.input.typeKeys(piece, signal) });
    const message =
      'On a desktop a new line or a tab is a key, which may run or send something. Nothing was typed.';
    return Promise.reject(newError.TEXT_UNSUPPORTED(message, 'Type one line, and then press the key.'));
  }

  private async look(signal: AbortSignal): Promise<{ png: Uint8Array; idleMs: number }> {
    const [asked, png] = [performance.now(), await this.capture.screenshot(signal)];
    if (!this.last || Buffer.compare(png, this.last.png) !== 0) this.last = { png, since: performance.now() };
    return { png, idleMs: Math.max(0, asked - Math.max(this.last.since, this.input.sentAt)) };
  }

  /** The app is the name of the focused window's process. Without a window manager, no window has the focus. */
  private async focus(): Promise<{ app: string; window: string }> {
    const ask = (...args: string[]): Promise<string> =>
      this.programs.run('xdotool', args).then(
        (output) => String(output).trim(),
        () => '',
      );
    const window = await ask('getwindowfocus');
    const pid = window && (await ask('getwindowpid', window));
    const app = /^\d+$/.test(pid) ? await readFile(`/proc/${pid}/comm`, 'utf8').catch(() => '') : '';
    return { app: app.trim(), window };
  }
}
