import type { DeviceAction } from '#shared/actions/catalogue';
import type { ActResult, LiveFrame } from '#shared/contract';
import { newError } from '#shared/errors';
import { call } from '../api/client';
import { withUpload } from '../api/upload';
import { dismissAlert, report } from '../ui/alert';
import { setTyping } from '../ui/typing';
import { during, receiveProgress, viewStateOf } from './device-store';

interface Input {
  action: DeviceAction;
  /** The frame that a click was aimed at. A key goes to whatever has the focus by then. */
  seen?: LiveFrame;
}

/** The input that waits for the action before it, and the end of all of it, by device. */
const queues = new Map<string, Input[]>();
const ends = new Map<string, Promise<unknown>>();

export const inputSent = (device: string): Promise<unknown> => ends.get(device) ?? Promise.resolve();

const send = ({ device, serial }: LiveFrame, action: DeviceAction): Promise<ActResult> =>
  call('devices.act', { device, frame: serial, action });

/** Acts on the frame that the person is looking at, then sends whatever they clicked and typed meanwhile. */
export function perform(seen: LiveFrame, action: DeviceAction): Promise<ActResult> {
  const { device } = seen;
  const work = async (): Promise<ActResult> => {
    const result = await send(seen, action);
    for (let next; (next = queues.get(device)?.shift());)
      await send(next.seen ?? viewStateOf(device).frame ?? seen, next.action);
    return result;
  };
  dismissAlert();
  // After a failure the rest would go to the wrong place.
  const done = during(
    device,
    'acting',
    work().finally(() => queues.delete(device)),
  );
  ends.set(device, done.catch(releaseKeyboard));
  return done;
}

/** Keys that follow a failed click were meant for another field, and may be a password. */
function releaseKeyboard(): void {
  const { activeElement } = document;
  if (!(activeElement instanceof HTMLElement) || !activeElement.matches('[data-drives]')) return;
  activeElement.blur();
  setTyping(true);
}

export const act = (seen: LiveFrame, action: DeviceAction): void => void perform(seen, action).catch(report);

export function queue(device: string, action: DeviceAction, seen?: LiveFrame): void {
  const { acting, frame } = viewStateOf(device);
  if (!acting) return frame && act(seen ?? frame, action);
  const waiting = queues.get(device) ?? [];
  const last = waiting.at(-1)?.action;
  if (last?.action === 'type' && action.action === 'type') last.text += action.text;
  else queues.set(device, [...waiting, { action, seen }]);
}

export async function installDropped(device: string, apk: File): Promise<void> {
  const install = (path: string): Promise<ActResult> => {
    const { frame } = viewStateOf(device);
    if (frame) return send(frame, { action: 'install', path, reinstall: true });
    throw newError.USAGE('The device has not been read yet.', 'Drop the APK again once its screen shows.');
  };
  await during(
    device,
    'acting',
    withUpload(apk, install, (bytes) => receiveProgress(device, bytes)),
  );
}
