import { randomUUID } from 'node:crypto';
import { sleep } from '#shared/abort';
import { explain, newError, TapwardenError } from '#shared/errors';
import { type Offer, SHARED_PREFIX } from '#shared/sharing';
import { AndroidDevice } from '../../android/android-device';
import type { Device } from '../../device';
import type { DeviceRegistry } from '../../registry';
import { WebDriverDevice } from '../../webdriver/webdriver-device';
import { ignore } from '../http2';
import { lendAdb } from './adb';
import { type Borrower, dial } from './dial';
import { type Lent, serve } from './serve';
import { Usage } from './usage';
import { lendWebDriver } from './webdriver';

/** A run waits 30 s for its device, so the pause stays far below that. */
const [FIRST_RETRY_MS, LAST_RETRY_MS] = [250, 4000];
const DEVICE_CHECK_MS = 1000;

export interface LendEvent {
  state: 'connected' | 'in use' | 'idle' | 'waiting' | 'note';
  /** Why it is waiting, or the note. */
  text?: string;
}

export interface LendOptions extends Borrower {
  device: string;
  isTrusted?: boolean;
  onEvent: (event: LendEvent) => void;
}

/** Lends one device until the signal aborts. It connects again after a lost link, but sends no request again. */
export async function lend(
  devices: DeviceRegistry,
  options: LendOptions,
  signal: AbortSignal,
): Promise<void> {
  const { device: id, isTrusted = false, onEvent } = options;
  if (id.startsWith(SHARED_PREFIX))
    throw newError.USAGE(`${id} is borrowed, so it cannot be lent.`, 'Its owner can share it.');
  const device = await devices.open(id, signal);
  const usage = new Usage(
    () => devices.lock(device.id),
    (isInUse) => onEvent({ state: isInUse ? 'in use' : 'idle' }),
  );
  const notify = (text: string): void => onEvent({ state: 'note', text });
  const lent =
    device instanceof AndroidDevice
      ? lendAdb(device, usage)
      : device instanceof WebDriverDevice && lendWebDriver(device, { usage, isTrusted, notify });
  if (!lent)
    throw newError.USAGE(`${id} cannot be shared.`, 'Share an Android device or a WebDriver device.');
  try {
    await stayConnected(devices, device, lent, options, signal);
  } catch (error) {
    if (!signal.aborted) throw error;
  } finally {
    await lent.close?.();
    await usage.close();
  }
}

async function stayConnected(
  devices: DeviceRegistry,
  device: Device,
  lent: Lent,
  options: LendOptions,
  signal: AbortSignal,
): Promise<never> {
  const { onEvent, url } = options;
  const offer: Offer = {
    ...lent.offer,
    name:
      device.name
        .replace(/\p{C}/gu, '')
        .slice(0, 100)
        .replace(/\p{C}$/u, '') || device.platform,
    simulated: device.simulated,
    onDemand: devices.describe(device.id).onDemand,
  };
  const hello = { offer, lender: randomUUID() };
  const state = { retryMs: FIRST_RETRY_MS, hasConnected: false, isAttached: true, reason: '' };

  /** The link is ended while the device is away, which is how the borrower learns of that. */
  async function connectOnce(): Promise<never> {
    if (!state.isAttached && !(await devices.reconnect(device, signal)))
      throw newError.SHARE_REFUSED(
        `Another device now answers as ${device.id}.`,
        'It needs a token of its own.',
      );
    state.isAttached = true;
    const ended = new AbortController();
    const either = AbortSignal.any([signal, ended.signal]);
    untilDetached(devices, device, either).catch((error: unknown) => {
      if (either.aborted) return;
      state.isAttached = false;
      ended.abort(error);
    });
    const onOpen: Parameters<typeof dial>[2] = (socket) => {
      serve(socket, lent, (why) => onEvent({ state: 'note', text: `A request was refused. ${why}` }));
      Object.assign(state, { retryMs: FIRST_RETRY_MS, hasConnected: true, reason: '' });
      onEvent({ state: 'connected' });
    };
    await dial(options, hello, onOpen, either).finally(() =>
      ended.abort(newError.SHARE_OFFLINE(`The connection to ${url.host} was lost.`)),
    );
    throw ended.signal.reason;
  }

  for (;;) {
    const error = await connectOnce().catch((thrown: unknown) => TapwardenError.from(thrown));
    signal.throwIfAborted();
    // An address that has worked may be answered by a hotel's login page for a time.
    const isMistyped = error.code === 'CONNECT_FAILED' && !state.hasConnected && state.isAttached;
    if (error.code === 'SHARE_REFUSED' || isMistyped) throw error;
    if (state.reason !== explain(error)) onEvent({ state: 'waiting', text: (state.reason = explain(error)) });
    await sleep(state.retryMs * (0.5 + Math.random() / 2), signal).catch(ignore);
    state.retryMs = Math.min(state.retryMs * 2, LAST_RETRY_MS);
  }
}

async function untilDetached(devices: DeviceRegistry, device: Device, signal: AbortSignal): Promise<void> {
  // A WebDriver server says with each command whether its device is there.
  while (device instanceof AndroidDevice) {
    await sleep(DEVICE_CHECK_MS, signal);
    if ((await devices.open(device.id, signal)) !== device) throw devices.disconnectError(device.id);
  }
}
