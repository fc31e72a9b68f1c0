import { z } from 'zod';
import { abortable } from '#shared/abort';
import type { Backends } from '#shared/devices';
import { newError } from '#shared/errors';
import { turnsFor } from '#shared/screen/model';
import type { Condition } from '#shared/suites/conditions';
import type { ConditionContext, DeviceRunOptions, DeviceSettings, Display, SystemSwitch } from '../device';
import { failsAs, lacks } from './appium-apps';
import { shaped, unless } from './client';
import type { PhoneVideo } from './phone-video';
import { textCapOf } from './server';
import type { OpenSession } from './remote-session';
import { type Size, WebDriverDevice, type WebDriverOptions } from './webdriver-device';

const RESTORE_TIMEOUT_MS = 10_000;

/** What iOS and Android have in common under Appium: the display, the system's switches, and restoring them. */
export abstract class PhoneDevice extends WebDriverDevice {
  abstract readonly video: PhoneVideo;
  /** How to undo what the run has changed. Missing outside a run. */
  private undo?: Map<string, (signal: AbortSignal) => Promise<unknown>>;
  private restoresSwitches = false;
  private readonly nativeContexts = new WeakMap<OpenSession, Promise<unknown>>();

  readonly display: Display = {
    // Appium keeps the screen on, and asking at each step would cost a request.
    isAwake: () => Promise.resolve(true),
    wake: () => Promise.resolve(false),
    hasLostFocus: () => Promise.resolve(false),
    isLocked: async (signal) => (await this.session.extension('mobile: isLocked', {}, signal)) === true,
    dismissLock: (signal) => this.session.extension('mobile: unlock', {}, signal).then(() => undefined),
    openNotifications: (signal) => this.openNotifications(signal),
    rotate: async (turns, signal) => {
      if (turns === undefined) return lacks('turn auto-rotate on', 'Rotate to portrait.');
      if (this.undo && !this.undo.has('rotation')) {
        const before = await this.turns(signal);
        this.undo.set('rotation', (inTime) => this.rotate(before, inTime));
      }
      await this.rotate(turns, signal);
    },
  };

  readonly deviceSettings: DeviceSettings = {
    isOn: (name, signal) => this.isOn(name, signal),
    turn: async (name, on, signal) => {
      if (this.undo && this.restoresSwitches && !this.undo.has(name)) {
        const before = await this.isOn(name, signal);
        this.undo.set(name, (inTime) => this.turn(name, before, inTime));
      }
      await this.turn(name, on, signal).catch(failsAs('SETTING_FAILED', `The ${name} was not changed`));
      if ((await this.isOn(name, signal)) !== on)
        throw newError.SETTING_FAILED(`The ${name} did not change.`, 'Change it in the Settings app.');
    },
    locate: async (place, signal) => {
      if (place === undefined && !this.session.open) return;
      const [latitude, longitude] = place?.split(',').map(Number) ?? [];
      const [set, reset] = this.locationCommands;
      await this.session
        .extension(
          place === undefined ? reset : set,
          place === undefined ? {} : { latitude, longitude },
          signal,
        )
        .catch(failsAs('SETTING_FAILED', 'The location was not changed'));
    },
    addMedia: () => lacks('add media'),
  };

  constructor(options: WebDriverOptions) {
    super(options);
    this.keepApps();
  }

  override get backends(): Backends {
    const picture = this.video.streamUrl
      ? { name: 'MJPEG' }
      : {
          name: 'screenshots',
          fallback: 'The address of the live video is not known.',
          fix: 'Set appium:mjpegServerPort, if this computer can reach that port.',
        };
    return { ...super.backends, picture };
  }

  async beginRun(signal: AbortSignal, { isTest = false }: DeviceRunOptions = {}): Promise<void> {
    this.undo ??= new Map();
    this.restoresSwitches = isTest;
    await this.session.ready(signal);
  }

  async applyCondition(
    condition: Condition,
    { screen }: ConditionContext,
    signal: AbortSignal,
  ): Promise<void> {
    const { dark, orientation, offline, fontScale, language } = condition;
    if (fontScale ?? language)
      await lacks(`set the condition ${condition.name}`, 'Set it in the capabilities.');
    if (offline) await this.deviceSettings.turn('airplane mode', true, signal);
    if (dark !== undefined) await this.deviceSettings.turn('dark mode', dark, signal);
    if (orientation) await this.display.rotate(turnsFor(orientation, screen), signal);
  }

  async endRun(): Promise<void> {
    const changes = [...(this.undo?.values() ?? [])];
    this.undo = undefined;
    for (const undo of changes.reverse())
      if (this.session.open) await undo(AbortSignal.timeout(RESTORE_TIMEOUT_MS)).catch(() => undefined);
  }

  async date(signal: AbortSignal): Promise<string> {
    return shaped(z.string(), await this.session.extension('mobile: getDeviceTime', {}, signal));
  }

  protected abstract readonly locationCommands: [set: string, reset: string];
  /** The angle that the driver has for a number of quarter turns. It is its own inverse. */
  protected abstract angleOf(degrees: number): number;
  protected abstract openNotifications(signal: AbortSignal): Promise<void>;
  protected abstract isOn(name: SystemSwitch, signal: AbortSignal): Promise<boolean>;
  protected abstract turn(name: SystemSwitch, on: boolean, signal: AbortSignal): Promise<unknown>;

  /** A browser's session starts in its page, where the source is HTML. The phone's own tree has that page too. */
  protected override async measure(signal: AbortSignal): Promise<Size & { scale: number }> {
    const { session, nativeContexts } = this;
    const open = await session.ready(signal);
    if (textCapOf(session.caps, 'browserName') !== undefined && !nativeContexts.has(open))
      nativeContexts.set(open, session.post('context', { name: 'NATIVE_APP' }, open.ended));
    await abortable(Promise.resolve(nativeContexts.get(open)), signal);
    return super.measure(signal);
  }

  protected async turns(signal: AbortSignal): Promise<number> {
    const { z: angle } = shaped(z.object({ z: z.number() }), await this.session.get('rotation', signal));
    return Math.round(this.angleOf(Math.max(angle, 0)) / 90) % 4;
  }

  private async rotate(turns: number, signal: AbortSignal): Promise<void> {
    // The driver refuses if the app keeps its orientation. The screen afterwards shows that.
    await this.session
      .input('rotation', { x: 0, y: 0, z: this.angleOf(turns * 90) }, signal)
      .catch(unless('invalid element state'));
  }
}
