import { abortable, sleep } from '#shared/abort';
import { newError, TapwardenError } from '#shared/errors';
import type { UiNode } from '#shared/screen/model';
import { quoted } from '#shared/text';
import type { OutputLimit, Shell } from '../adb/shell';
import { tempFile } from '../adb/temp-files';
import { type Dump, MAX_DUMP_BYTES } from './dump-parser';
import { readDump } from './parse-tree';

/** A dump succeeds only after the screen has been quiet for this long. */
export const IDLE_WAIT_MS = 1000;
const TIMEOUT_MS = 30_000;
const ATTEMPTS = 3;
const PASSING_FAULTS = ['UI_ROOT_UNAVAILABLE', 'UI_AUTOMATION_CONFLICT'];

const limit: OutputLimit = {
  bytes: MAX_DUMP_BYTES,
  refusal: () =>
    newError.UI_DUMP_FAILED("The screen's dump is larger than 16 MB.", 'Go to a page with fewer elements.'),
};

/** Reads the tree with nothing installed on the phone. */
export class Uiautomator {
  private queue: Promise<unknown> = Promise.resolve();
  private needsFile = false;

  constructor(private readonly shell: Shell) {}

  /** One dump at a time, because Android kills a second one. `ms` is how long the successful one took. */
  dump(signal: AbortSignal): Promise<Dump & { ms: number }> {
    const turn = this.queue.then(() => this.dumpWithRetries(signal));
    this.queue = turn.catch(() => undefined);
    return abortable(turn, signal);
  }

  /** Adds the app's windows above the active one. Versions of Android that cannot dump every window add none. */
  async withPopUps(nodes: UiNode[], signal: AbortSignal): Promise<UiNode[]> {
    const options = { signal, timeoutMs: TIMEOUT_MS, terminal: true, limit };
    const turn = this.queue.then(() =>
      this.shell.run(['uiautomator', 'dump', '--windows', '/dev/tty'], options),
    );
    this.queue = turn.catch(() => undefined);
    // They are listed from the top down.
    const windows = (await abortable(turn, signal)).output.split('<window ').slice(1);
    const above = windows.slice(
      0,
      Math.max(
        0,
        windows.findIndex((window) => /^[^>]*\bactive="true"/.test(window)),
      ),
    );
    const all = [...nodes];
    for (const window of above.reverse().filter((each) => each.includes('<hierarchy'))) {
      const [offset, { nodes: own }] = [all.length, await this.read(Buffer.from(window), signal)];
      if (own[0]?.app !== nodes[0]?.app) continue;
      for (const node of own)
        all.push(
          node.parent === null ? { ...node, layer: offset + 1 } : { ...node, parent: node.parent + offset },
        );
    }
    return all;
  }

  private async dumpWithRetries(signal: AbortSignal): Promise<Dump & { ms: number }> {
    for (let attempt = 1; ; attempt++) {
      const started = performance.now();
      try {
        return { ...(await this.dumpOnce(signal)), ms: performance.now() - started };
      } catch (error) {
        const { code } = TapwardenError.from(error);
        if (code === 'DEVICE_TIMEOUT') {
          const message = `uiautomator gave no answer within ${TIMEOUT_MS / 1000} s.`;
          throw newError.UI_DUMP_TIMEOUT(message, 'Check that the phone responds, or restart it.');
        }
        if (attempt === ATTEMPTS || !PASSING_FAULTS.includes(code)) throw error;
        await sleep(250 * attempt, signal);
      }
    }
  }

  private async dumpOnce(signal: AbortSignal): Promise<Dump> {
    if (!this.needsFile) {
      // Printing to the terminal leaves no file behind, and no old file to read by mistake.
      const options = { signal, timeoutMs: TIMEOUT_MS, terminal: true, limit };
      const { stdout, output } = await this.shell.run(['uiautomator', 'dump', '/dev/tty'], options);
      this.needsFile = !output.includes('<hierarchy') && output.includes('dumped to');
      if (!this.needsFile) return this.read(stdout, signal);
    }
    const file = tempFile('xml');
    try {
      const { output } = await this.shell.run(['uiautomator', 'dump', file], {
        signal,
        timeoutMs: TIMEOUT_MS,
      });
      if (!output.includes('dumped to')) throw failureOf(output);
      return await this.read((await this.shell.run(['cat', file], { signal, limit })).stdout, signal);
    } finally {
      await this.shell.discard(file, signal);
    }
  }

  private async read(bytes: Buffer, signal: AbortSignal): Promise<Dump> {
    try {
      return await readDump(bytes);
    } catch (error) {
      await this.shell.assertAttached(signal);
      if (!bytes.includes('<hierarchy')) throw failureOf(bytes.toString());
      throw newError.UI_DUMP_FAILED(TapwardenError.from(error).message, 'Try again.');
    }
  }
}

/** uiautomator exits with 0 when it fails, so only its output shows the failure. */
function failureOf(output: string): TapwardenError {
  if (output.includes('could not get idle state')) return notIdle();
  if (output.includes('null root node')) return noWindow();
  if (/^\s*$|Killed|already registered/.test(output)) {
    return newError.UI_AUTOMATION_CONFLICT(
      'Android killed the screen dump, as it does while another tool uses UiAutomation.',
      'Close Appium, Maestro or any other automation session on this device.',
    );
  }
  return newError.UI_DUMP_FAILED(`uiautomator answered ${quoted(output)}.`, 'Try again.');
}

export const notIdle = (): TapwardenError =>
  newError.UI_NOT_IDLE(
    'The screen kept changing, so Android would not list its elements.',
    'Pause the video or animation, or turn animations off in Developer options.',
  );

export const noWindow = (): TapwardenError =>
  newError.UI_ROOT_UNAVAILABLE('The device has no window to read.', 'Wake and unlock it, then try again.');
