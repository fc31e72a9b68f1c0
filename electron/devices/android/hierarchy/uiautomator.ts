import pLimit from 'p-limit';
import { abortable, sleep } from '#shared/abort';
import { newError, TapwardenError } from '#shared/errors';
import type { UiNode } from '#shared/screen/model';
import { quoted } from '#shared/text';
import { hasCode } from '../../../system/files';
import type { ScreenRead } from '../../device';
import type { OutputLimit, Shell, ShellResult } from '../adb/shell';
import { tempFile } from '../adb/temp-files';
import { type Dump, MAX_DUMP_BYTES } from './dump-parser';
import { IDLE_WAIT_MS, NotIdleCache } from './not-idle-cache';
import { readDump } from './parse-tree';
import type { HierarchySource } from './source';
import type { Tree, WindowedReader } from './windowed-reader';

const TIMEOUT_MS = 30_000;
const ATTEMPTS = 3;
const PASSING_FAULTS = ['UI_ROOT_UNAVAILABLE', 'UI_AUTOMATION_CONFLICT'];

const limit: OutputLimit = {
  bytes: MAX_DUMP_BYTES,
  refusal: () =>
    newError.UI_DUMP_FAILED("The screen's dump is larger than 16 MB.", 'Go to a page with fewer elements.'),
};

/** Reads the tree with nothing installed on the phone. */
export class Uiautomator implements HierarchySource {
  readonly route = { name: 'uiautomator' };
  /** One dump at a time, because Android kills a second one. */
  private readonly mutex = pLimit(1);
  private readonly notIdle: NotIdleCache;
  private needsFile = false;

  constructor(
    private readonly shell: Shell,
    private readonly reader: WindowedReader,
  ) {
    this.notIdle = new NotIdleCache(shell);
  }

  read(signal: AbortSignal): Promise<ScreenRead> {
    return this.reader.read(this.tree(signal), { isQuick: false }, signal);
  }

  private async tree(signal: AbortSignal): Promise<Tree> {
    if (await this.notIdle.stillMoves(signal)) throw notIdle();
    const dump = this.mutex(() => this.dumpWithRetries(signal));
    return abortable(dump, signal).catch(async (error: unknown) => {
      if (hasCode(error, 'UI_NOT_IDLE')) await this.notIdle.note(signal);
      throw error;
    });
  }

  /** Adds the app's windows above the active one. Versions of Android that cannot dump every window add none. */
  private async withPopUps(nodes: UiNode[], signal: AbortSignal): Promise<UiNode[]> {
    const dump = this.mutex(() => this.print(['--windows'], signal));
    // They are listed from the top down.
    const windows = (await abortable(dump, signal)).output.split('<window ').slice(1);
    const active = windows.findIndex((window) => /^[^>]*\bactive="true"/.test(window));
    const above = windows.slice(0, Math.max(0, active));
    const all = [...nodes];
    for (const window of above.reverse().filter((each) => each.includes('<hierarchy'))) {
      const [offset, { nodes: own }] = [all.length, await this.parse(Buffer.from(window), signal)];
      if (own[0]?.app !== nodes[0]?.app) continue;
      for (const node of own)
        all.push(
          node.parent === null ? { ...node, layer: offset + 1 } : { ...node, parent: node.parent + offset },
        );
    }
    return all;
  }

  private async dumpWithRetries(signal: AbortSignal): Promise<Tree> {
    for (let attempt = 1; ; attempt++) {
      const started = performance.now();
      try {
        const { nodes, rotation } = await this.dumpOnce(signal);
        // A dump that came back sooner than uiautomator's own idle wait cannot have waited.
        const idleMs = performance.now() - started >= IDLE_WAIT_MS ? IDLE_WAIT_MS : 0;
        return { nodes, rotation, idleMs, withPopUps: () => this.withPopUps(nodes, signal) };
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
      const { stdout, output } = await this.print([], signal);
      this.needsFile = !output.includes('<hierarchy') && output.includes('dumped to');
      if (!this.needsFile) return this.parse(stdout, signal);
    }
    const file = tempFile('xml');
    try {
      const { output } = await this.shell.run(['uiautomator', 'dump', file], {
        signal,
        timeoutMs: TIMEOUT_MS,
      });
      if (!output.includes('dumped to')) throw failureOf(output);
      return await this.parse((await this.shell.run(['cat', file], { signal, limit })).stdout, signal);
    } finally {
      await this.shell.discard(file, signal);
    }
  }

  /** Printing to the terminal leaves no file behind, and no old file to read by mistake. */
  private print(flags: string[], signal: AbortSignal): Promise<ShellResult> {
    const options = { signal, timeoutMs: TIMEOUT_MS, terminal: true, limit };
    return this.shell.run(['uiautomator', 'dump', ...flags, '/dev/tty'], options);
  }

  private async parse(bytes: Buffer, signal: AbortSignal): Promise<Dump> {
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

const notIdle = (): TapwardenError =>
  newError.UI_NOT_IDLE(
    'The screen kept changing, so Android would not list its elements.',
    'Pause the video or animation, or turn animations off in Developer options.',
  );

export const noWindow = (): TapwardenError =>
  newError.UI_ROOT_UNAVAILABLE('The device has no window to read.', 'Wake and unlock it, then try again.');
