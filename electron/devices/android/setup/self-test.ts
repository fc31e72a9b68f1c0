import { withDeadline } from '#shared/abort';
import { TapwardenError } from '#shared/errors';
import { centreOf } from '#shared/geometry';
import { poll } from '#shared/poll';
import { type Element, readable, type Screen } from '#shared/screen/model';
import type { SelfTestResult } from '#shared/self-test';
import { withTempFile } from '../../../system/files';
import type { ScreenRead, TextInput } from '../../device';
import type { AndroidDevice } from '../android-device';
import type { Connection } from '../connection';
import { startActivity } from '../features/activities';
import type { HelperMode } from '../helper/helper';
import { HelperInput } from '../helper/input';
import { HelperError } from '../helper/protocol';
import type { Injector } from '../input/injector';
import { ShellInput } from '../input/shell-input';
import { logWorks } from '../log/probe';
import { PortalError } from '../portal/envelope';
import { ScrcpyInput } from '../scrcpy/input';

const SEARCH = 'android.settings.APP_SEARCH_SETTINGS';
const [HOME, BACK, DELETE, MOVE_END] = [3, 4, 67, 123];
const [ASCII, UNICODE] = ['qzx 42', 'é你ж'];
const [CHECK_TIMEOUT_MS, EFFECT_TIMEOUT_MS, RECORDING_MS] = [30_000, 4000, 1000];

/** Ends a check with a status, and a code that contains no data from the phone. */
class Outcome extends Error {
  constructor(
    readonly status: SelfTestResult['status'],
    readonly code: string,
  ) {
    super(code);
  }
}

function need<T>(value: T | undefined | false, code: string): T {
  if (!value) throw new Outcome('skipped', code);
  return value;
}

function expectThat(holds: unknown, code: string): void {
  if (!holds) throw new Outcome('failed', code);
}

const fieldOn = ({ elements }: Screen): Element | undefined => elements.find(({ role }) => role === 'field');

/** Tries each method on the search page of Settings, where a tap and a few letters change nothing. */
export class SelfTest {
  private readonly results: SelfTestResult[] = [];
  private isOnSearchPage = false;
  /** What the method itself took, without the reading that checks its effect. */
  private methodMs?: number;

  constructor(
    private readonly device: AndroidDevice,
    private readonly connection: Connection,
    private readonly signal: AbortSignal,
  ) {}

  async run(): Promise<SelfTestResult[]> {
    const { device, signal } = this;
    const start = { intent: ['-a', SEARCH], what: 'The search page', next: '' };
    try {
      await this.check('launch', 'am start', async (inTime) => {
        await this.timed(() => startActivity(device.parts.shell, start, inTime));
        this.isOnSearchPage = await this.until((screen) => /settings|search/.test(screen.app), inTime);
        expectThat(this.isOnSearchPage, 'NOT_IN_FRONT');
      });
      await this.screenshots();
      await this.taps();
      await this.typing();
      await this.evidence();
      // Last, because a dump disturbs the other sources.
      await this.trees();
    } finally {
      await device.input.pressKeys([HOME], AbortSignal.timeout(EFFECT_TIMEOUT_MS)).catch(() => undefined);
    }
    signal.throwIfAborted();
    return this.results;
  }

  private async trees(): Promise<void> {
    const { helper, hierarchy, portal } = this.connection;
    let reference: string | undefined;
    const tree = (
      method: string,
      read: (signal: AbortSignal) => Promise<ScreenRead | undefined>,
    ): Promise<void> =>
      this.check('tree', method, async (signal) => {
        const reading = await read(signal);
        const { elements } = reading ? readable(reading.screen) : { elements: [] };
        expectThat(elements.length > 0, 'NO_ELEMENTS');
        const print = JSON.stringify(elements.map(({ role, id, label }) => [role, id, label]));
        expectThat((reference ??= print) === print, 'ELEMENTS_DIFFER');
      });
    const byHelper = (mode: HelperMode): Promise<void> =>
      tree(`snapshot helper (${mode})`, async (signal) => {
        const best = need(await helper.check(true, signal), 'NOT_AVAILABLE');
        need(mode === 'one-shot' || best === 'session', 'NOT_DEDICATED');
        return this.timed(() => hierarchy.helper.readIn(mode, signal));
      });
    await byHelper('session');
    await byHelper('one-shot');
    await tree('Portal', async (signal) => {
      need(await portal.bound(signal), 'NOT_AVAILABLE');
      return this.timed(() => hierarchy.portal.read(signal));
    });
    await tree('uiautomator', async (signal) => {
      await helper.release();
      return this.timed(() => hierarchy.uiautomator.read(signal));
    });
  }

  private async screenshots(): Promise<void> {
    const { helper } = this.connection;
    await this.check('screenshot', 'screencap', (signal) => this.device.capture.screenshot(signal));
    await this.check('screenshot', 'snapshot helper', async (signal) => {
      need(helper.hasSession, 'NO_SESSION');
      const { headers } = await helper.ask({ command: 'screenshot' }, signal);
      expectThat(Buffer.from(headers.payloadBase64 ?? '', 'base64').includes('PNG'), 'NO_PNG');
    });
  }

  /** A tap on the field brings the keyboard back. */
  private async taps(): Promise<void> {
    const { device } = this;
    const tap = (
      method: string,
      input: (signal: AbortSignal) => Promise<Pick<Injector | HelperInput, 'tap'>>,
    ): Promise<void> =>
      this.check('tap', method, async (signal) => {
        const injector = await input(signal);
        if ((await this.searchPage(signal)).keyboard.length > 0) await device.input.pressKeys([BACK], signal);
        need(await this.until(({ keyboard }) => keyboard.length === 0, signal), 'KEYBOARD_STAYS');
        const { bounds } = need(fieldOn(await this.searchPage(signal)), 'NO_FIELD');
        await this.timed<unknown>(() => injector.tap(centreOf(bounds), signal));
        expectThat(await this.until(({ keyboard }) => keyboard.length > 0, signal), 'NO_KEYBOARD');
      });
    const { helper } = this.connection;
    await tap('scrcpy', (signal) => this.scrcpyInput(signal));
    await tap('snapshot helper', () =>
      Promise.resolve(need(helper.hasSession && new HelperInput(helper), 'NO_SESSION')),
    );
    await tap('input', () => Promise.resolve(new ShellInput(device.root)));
  }

  private async typing(): Promise<void> {
    const { device } = this;
    const type = (
      method: string,
      text: string,
      get: (signal: AbortSignal) => Promise<TextInput>,
    ): Promise<void> =>
      this.check('typing', method, async (signal) => {
        const textInput = await get(signal);
        try {
          await textInput.borrowKeyboard?.(signal);
          const { bounds } = need(fieldOn(await this.searchPage(signal)), 'NO_FIELD');
          await device.input.tap(centreOf(bounds), signal);
          await this.until(({ keyboard }) => keyboard.length > 0, signal);
          await this.timed(() => textInput.type(text, signal));
          const hasArrived = await this.until(
            (screen) => fieldOn(screen)?.value?.includes(text) === true,
            signal,
          );
          await device.input.pressKeys([MOVE_END, ...Array<number>(text.length).fill(DELETE)], signal);
          expectThat(hasArrived, 'TEXT_NOT_TYPED');
        } finally {
          await textInput.restore?.();
        }
      });
    const byKeys = (input: Injector): TextInput => ({ type: (text, signal) => input.typeKeys(text, signal) });
    await type('scrcpy keys', ASCII, async (signal) => byKeys(await this.scrcpyInput(signal)));
    await type('input text', ASCII, () => Promise.resolve(byKeys(new ShellInput(device.root))));
    const methods = await this.connection.text.methods(this.signal);
    for (const name of ['snapshot helper', 'scrcpy paste', 'Portal keyboard', 'ADBKeyBoard']) {
      const method = methods.find((candidate) => candidate.name === name);
      await type(name, UNICODE, () => Promise.resolve(need(method, 'NOT_AVAILABLE')));
    }
  }

  private async evidence(): Promise<void> {
    const { parts, video, identity } = this.device;
    await this.check('log', 'logcat', async (signal) =>
      expectThat(await logWorks(parts.shell, signal), 'LOG_SILENCED'),
    );
    await this.check('log', 'exit-info', async (signal) => {
      need(identity.apiLevel >= 30, 'NEEDS_ANDROID_11');
      const report = await parts.shell.dumpsys(['activity', 'exit-info', 'com.android.settings'], signal);
      expectThat(report.includes('PROCESS EXIT INFO'), 'NO_REPORT');
    });
    await this.check('video', 'screenrecord', async (signal) => {
      const { bytes } = await withTempFile('test.mp4', (file) =>
        video.record(RECORDING_MS, file, { signal }),
      );
      expectThat(bytes > 0, 'EMPTY_FILE');
    });
    await this.check('video', 'scrcpy', async (signal) => {
      await this.scrcpyInput(signal);
      for await (const { type } of video.mirror(signal)) if (type === 'data') break;
    });
  }

  private async scrcpyInput(signal: AbortSignal): Promise<ScrcpyInput> {
    return new ScrcpyInput(need(await this.connection.scrcpy.control(signal), 'NOT_AVAILABLE'));
  }

  /** Nothing is tapped or typed in any other app. */
  private async searchPage(signal: AbortSignal): Promise<Screen> {
    const { screen } = await this.device.read(signal);
    return need(this.isOnSearchPage && /settings|search/.test(screen.app) && screen, 'NO_SEARCH_PAGE');
  }

  private async until(holds: (screen: Screen) => boolean, signal: AbortSignal): Promise<boolean> {
    const check = async (): Promise<boolean> => holds((await this.device.read(signal)).screen);
    return (await poll(check, { until: Boolean, timeoutMs: EFFECT_TIMEOUT_MS, intervalMs: 100, signal }))
      .value;
  }

  private async timed<T>(work: () => Promise<T>): Promise<T> {
    const started = performance.now();
    return work().finally(() => (this.methodMs = performance.now() - started));
  }

  private async check(
    check: SelfTestResult['check'],
    method: string,
    work: (signal: AbortSignal) => Promise<unknown>,
  ): Promise<void> {
    const { signal } = this;
    const started = performance.now();
    const onTimeout = (): Error => new Outcome('failed', 'TIMEOUT');
    const { status, code } = await withDeadline({ ms: CHECK_TIMEOUT_MS, signal, onTimeout }, work).then(
      () => ({ status: 'ok' as const, code: undefined }),
      // A message could quote the screen or the log, so only its code is kept.
      (error: unknown) => (error instanceof Outcome ? error : new Outcome('failed', codeOf(error))),
    );
    signal.throwIfAborted();
    const ms = status === 'skipped' ? undefined : Math.round(this.methodMs ?? performance.now() - started);
    this.results.push({ check, method, status, code, ms });
    this.methodMs = undefined;
  }
}

function codeOf(error: unknown): string {
  if (error instanceof HelperError) return 'HELPER_FAILED';
  return error instanceof PortalError ? 'PORTAL_FAILED' : TapwardenError.from(error).code;
}
