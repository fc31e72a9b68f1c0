import type { DeviceAction } from '../../shared/actions/catalogue';
import type { ActResult, LiveFrame } from '../../shared/contract';
import { TapwardenError } from '../../shared/errors';
import { call } from '../api/client';
import { withUpload } from '../api/upload';
import { dismissAlert, report } from '../app/app-store';
import { during, receiveProgress, sightOf } from './device-store';

/** Keystrokes that wait for the action before them, by device. */
const queues = new Map<string, DeviceAction[]>();

const send = ({ device, serial }: LiveFrame, action: DeviceAction): Promise<ActResult> =>
  call('devices.act', { device, frame: serial, action });

/** Acts on the frame that the person is looking at, then on whatever they typed meanwhile. */
export function perform(seen: LiveFrame, action: DeviceAction): Promise<ActResult> {
  const { device } = seen;
  const work = async (): Promise<ActResult> => {
    const result = await send(seen, action);
    for (let next; (next = queues.get(device)?.shift());) await send(sightOf(device).frame ?? seen, next);
    return result;
  };
  dismissAlert();
  // After a failure the rest would land in the wrong place.
  return during(
    device,
    'acting',
    work().finally(() => queues.delete(device)),
  );
}

export const act = (seen: LiveFrame, action: DeviceAction): void => void perform(seen, action).catch(report);

export function queue(device: string, action: DeviceAction): void {
  const { acting, frame } = sightOf(device);
  if (!acting) return frame && act(frame, action);
  const waiting = queues.get(device) ?? [];
  const last = waiting.at(-1);
  if (last?.action === 'type' && action.action === 'type') last.text += action.text;
  else queues.set(device, [...waiting, action]);
}

export async function installDropped(device: string, apk: File): Promise<void> {
  const install = (path: string): Promise<ActResult> => {
    const { frame } = sightOf(device);
    if (frame) return send(frame, { action: 'install', path, reinstall: true });
    throw new TapwardenError(
      'USAGE',
      'The device has not been read yet.',
      'Drop the APK again once its screen shows.',
    );
  };
  await during(
    device,
    'acting',
    withUpload(apk, install, (bytes) => receiveProgress(device, bytes)),
  );
}
