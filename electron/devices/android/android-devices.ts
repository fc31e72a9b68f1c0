import pLimit from 'p-limit';
import { isDeepStrictEqual } from 'node:util';
import { sleep } from '#shared/abort';
import type { DeviceInfo, DeviceList } from '#shared/devices';
import { errorInfoOf, newError } from '#shared/errors';
import type { ProviderContext } from '../provider';
import { DisconnectWatch, ON_NETWORK } from './adb/disconnect-watch';
import { stateError } from './adb/errors';
import type { AdbServer, AttachedDevice } from './adb/server';
import { Shell } from './adb/shell';
import { ANDROID, AndroidDevice } from './android-device';
import { hardwareKey, identify } from './identity';
import { serverFile } from './scrcpy/server-file';

const [FIRST_RETRY_MS, LAST_RETRY_MS] = [500, 10_000];
const NAME_TIMEOUT_MS = 2000;

export class AndroidDevices {
  private readonly opened = new Map<string, AndroidDevice>();

  /** By serial, for the devices that have been opened. */
  readonly hardwareKeys = new Map<string, string | undefined>();

  /** Devices that were disconnected since they were last identified. */
  private readonly dropped = new Set<string>();

  constructor(
    readonly server: AdbServer,
    private readonly context: ProviderContext,
    private readonly scrcpyFile = (signal: AbortSignal) => serverFile(context.env, context.home, signal),
  ) {}

  async open(serial: string, signal: AbortSignal): Promise<AndroidDevice> {
    const attached = await this.server.devices(signal);
    const state = attached.find((device) => device.serial === serial)?.state;
    if (state === undefined) {
      const choices = attached.map((device) => device.serial).join(', ') || 'none';
      const next = `Attached devices: ${choices}. Plug it in with USB debugging on, or use "adb connect".`;
      throw newError.DEVICE_NOT_FOUND(`${serial} is not attached.`, next);
    }
    const error = stateError(serial, state);
    if (error) throw error;
    return this.connect(serial, signal);
  }

  /** One attempt to reconnect. Returns the phone that is now at that address, which may be another one. */
  async reopen(serial: string, signal: AbortSignal): Promise<AndroidDevice> {
    this.drop(serial);
    const isReady = (await this.server.devices(signal)).some(
      (device) => device.serial === serial && device.state === 'device',
    );
    if (!isReady && ON_NETWORK.test(serial)) await this.server.connectTo(serial, signal);
    return this.open(serial, signal);
  }

  async list(signal: AbortSignal): Promise<DeviceInfo[]> {
    return this.describe(await this.server.devices(signal));
  }

  /** Reports the list whenever it changes, and continues across restarts of the server until aborted. */
  async watch(onChange: (list: DeviceList) => void, signal: AbortSignal): Promise<void> {
    const report = (list: DeviceList): void => {
      if (!signal.aborted) onChange(list);
    };
    // Lists come from two sources, and must be reported in the order in which they were learnt.
    const mutex = pLimit(1);
    const update = (attached: AttachedDevice[]): Promise<void> =>
      mutex(async () => report({ devices: await this.describe(attached) }));
    const links = new DisconnectWatch(this.server, signal, () => {
      this.server.devices(signal).then(update, () => undefined);
    });
    let retryMs = FIRST_RETRY_MS;
    for (;;) {
      try {
        for await (const attached of this.server.track(signal)) {
          retryMs = FIRST_RETRY_MS;
          links.follow(attached);
          await update(attached);
        }
      } catch (error) {
        if (signal.aborted) return;
        for (const serial of this.opened.keys()) this.drop(serial);
        report({ devices: [], problem: errorInfoOf(error) });
      }
      await sleep(retryMs, signal).catch(() => undefined);
      retryMs = Math.min(retryMs * 2, LAST_RETRY_MS);
    }
  }

  async close(): Promise<void> {
    await Promise.all([...this.opened.values()].map((device) => device.close()));
  }

  private async describe(attached: AttachedDevice[]): Promise<DeviceInfo[]> {
    for (const known of this.opened.keys()) {
      if (!attached.some(({ serial, state }) => serial === known && state === 'device')) this.drop(known);
    }
    return Promise.all(
      attached.map(async ({ serial, state }) => {
        const problem = stateError(serial, state)?.problem;
        // One phone that hangs must not block the list, so it is named by its serial.
        const device = problem
          ? undefined
          : await this.connect(serial, AbortSignal.timeout(NAME_TIMEOUT_MS)).catch(() => undefined);
        return {
          id: serial,
          name: device?.name ?? serial,
          simulated: device?.simulated ?? false,
          ...ANDROID,
          state,
          problem,
          discovered: true,
        };
      }),
    );
  }

  private async connect(serial: string, signal: AbortSignal): Promise<AndroidDevice> {
    const trusted = this.dropped.has(serial) ? undefined : this.opened.get(serial);
    if (trusted) return trusted;
    const shell = await Shell.open(this.server, serial, signal);
    const identity = await identify(shell, signal);
    this.hardwareKeys.set(serial, await hardwareKey(shell, identity, signal));
    const known = this.opened.get(serial);
    // Another phone may come back under the same address.
    const device =
      known && isDeepStrictEqual(known.identity, identity)
        ? known
        : new AndroidDevice(shell, identity, this.context, this.scrcpyFile);
    this.opened.set(serial, device);
    this.dropped.delete(serial);
    return device;
  }

  private drop(serial: string): void {
    if (!this.dropped.has(serial)) this.opened.get(serial)?.resetConnection();
    this.dropped.add(serial);
  }
}
