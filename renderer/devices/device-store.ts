import { create } from 'zustand';
import type { DeviceAction } from '../../shared/actions/catalogue';
import type { LiveFrame } from '../../shared/contract';
import { type DeviceInfo, type DeviceList, PRACTICE_DEVICE } from '../../shared/devices';
import { type Problem, TapwardenError } from '../../shared/errors';
import { call } from '../api/client';
import { dismissAlert, report } from '../app/app-store';

/** What the window knows of one device's screen. */
export interface Sight {
  frame?: LiveFrame;
  reading: boolean;
  acting: boolean;
  problem?: Problem;
}

interface DeviceState {
  list: DeviceList;
  /** Stays chosen while unplugged, so that the window never switches devices by itself. */
  chosen?: DeviceInfo;
  sights: Partial<Record<string, Sight>>;
}

const LAST_CHOICE = 'device';
const NOTHING_YET: Sight = { reading: false, acting: false };

export const useDevices = create<DeviceState>(() => ({ list: { devices: [] }, sights: {} }));

export const useSight = (id: string): Sight => useDevices((state) => state.sights[id] ?? NOTHING_YET);

function update(id: string, change: (sight: Sight) => Partial<Sight>): void {
  useDevices.setState(({ sights }) => {
    const sight = sights[id] ?? NOTHING_YET;
    return { sights: { ...sights, [id]: { ...sight, ...change(sight) } } };
  });
}

export function receiveDevices(list: DeviceList): void {
  const { chosen } = useDevices.getState();
  const listed = (id: string | null | undefined): DeviceInfo | undefined =>
    list.devices.find((device) => device.id === id);
  const current = chosen
    ? (listed(chosen.id) ?? unplugged(chosen))
    : (listed(localStorage.getItem(LAST_CHOICE)) ?? listed(PRACTICE_DEVICE));
  useDevices.setState({ list, chosen: current });
}

function unplugged(device: DeviceInfo): DeviceInfo {
  const next = 'It comes back here by itself when you plug it in again.';
  return {
    ...device,
    state: 'unplugged',
    problem: { code: 'ADB_OFFLINE', message: `${device.name} is unplugged.`, next },
  };
}

export function choose(device: DeviceInfo): void {
  localStorage.setItem(LAST_CHOICE, device.id);
  useDevices.setState({ chosen: device });
}

export function receiveFrame(frame: LiveFrame): void {
  update(frame.device, (sight) =>
    frame.serial > (sight.frame?.serial ?? 0) ? { frame, problem: undefined } : {},
  );
}

async function during(device: string, activity: 'reading' | 'acting', work: Promise<unknown>): Promise<void> {
  update(device, () => ({ [activity]: true }));
  await work.finally(() => update(device, () => ({ [activity]: false })));
}

export async function refresh(device: string): Promise<void> {
  const { reading, acting } = useDevices.getState().sights[device] ?? NOTHING_YET;
  if (reading || acting) return;
  await during(device, 'reading', call('devices.observe', { device }).then(receiveFrame)).catch(
    (error: unknown) => update(device, () => ({ problem: TapwardenError.from(error).problem })),
  );
}

/** Acts by hand on the frame that the person is looking at. */
export async function act({ device, serial }: LiveFrame, action: DeviceAction): Promise<void> {
  dismissAlert();
  await during(device, 'acting', call('devices.act', { device, frame: serial, action })).catch(report);
}
