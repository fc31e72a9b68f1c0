import { create } from 'zustand';
import type { LiveFrame } from '#shared/contract';
import {
  type Backends,
  type DeviceInfo,
  type DeviceList,
  isDiscovered,
  type Known,
  PRACTICE_DEVICE,
  type Tunnel,
} from '#shared/devices';
import { type ErrorInfo, errorInfoOf } from '#shared/errors';
import { megabytes } from '#shared/text';
import { call } from '../api/client';
import { show } from './app-store';

/** What the window knows of one device's screen. */
export interface DeviceViewState {
  frame?: LiveFrame;
  reading: boolean;
  acting: boolean;
  /** How far a transfer has come. */
  progress?: string;
  backends?: Backends;
  problem?: ErrorInfo;
}

interface DeviceState {
  list: DeviceList;
  /** Stays chosen while unplugged, so that the window never switches devices by itself. */
  chosen?: DeviceInfo;
  /** The devices that have a tab, the chosen one among them. */
  opened: DeviceInfo[];
  known: Known;
  tunnels: Tunnel[];
  views: Partial<Record<string, DeviceViewState>>;
}

const LAST_CHOICE = 'device';
const NOTHING_YET: DeviceViewState = { reading: false, acting: false };

export const useDevices = create<DeviceState>(() => ({
  list: { devices: [] },
  opened: [],
  known: { remembered: [], profiles: [], added: [] },
  tunnels: [],
  views: {},
}));

export const viewStateOf = (id: string): DeviceViewState => useDevices.getState().views[id] ?? NOTHING_YET;
export const useViewState = (id: string): DeviceViewState =>
  useDevices((state) => state.views[id] ?? NOTHING_YET);

function update(id: string, change: (view: DeviceViewState) => Partial<DeviceViewState>): void {
  useDevices.setState(({ views }) => {
    const view = views[id] ?? NOTHING_YET;
    return { views: { ...views, [id]: { ...view, ...change(view) } } };
  });
}

export function receiveDevices(list: DeviceList): void {
  const { chosen, opened } = useDevices.getState();
  const listed = (id: string | null | undefined): DeviceInfo | undefined =>
    list.devices.find((device) => device.id === id);
  const tabs = chosen
    ? opened.map((device) => listed(device.id) ?? (isDiscovered(device) ? unplugged(device) : device))
    : [listed(localStorage.getItem(LAST_CHOICE)) ?? listed(PRACTICE_DEVICE) ?? []].flat();
  useDevices.setState({ list, opened: tabs, chosen: tabs.find(({ id }) => id === chosen?.id) ?? tabs[0] });
}

function unplugged(device: DeviceInfo): DeviceInfo {
  const next = 'It appears here again when you plug it in.';
  return {
    ...device,
    state: 'unplugged',
    problem: { code: 'DEVICE_NOT_FOUND', message: `${device.name} is unplugged.`, next },
  };
}

export function choose(device: DeviceInfo): void {
  localStorage.setItem(LAST_CHOICE, device.id);
  openTab(device);
  useDevices.setState({ chosen: device });
}

export function openTab(device: DeviceInfo): void {
  useDevices.setState(({ opened }) =>
    opened.some(({ id }) => id === device.id) ? {} : { opened: [...opened, device] },
  );
}

export function closeTab(device: string): void {
  const { opened, chosen } = useDevices.getState();
  const others = opened.filter(({ id }) => id !== device);
  useDevices.setState({ opened: others });
  if (chosen?.id === device && others[0]) choose(others[0]);
}

export const receiveTunnels = (tunnels: Tunnel[]): void => useDevices.setState({ tunnels });

export const receiveKnown = (known: Known): void => useDevices.setState({ known });

export function receiveFrame(frame: LiveFrame): void {
  update(frame.device, (view) =>
    frame.serial > (view.frame?.serial ?? 0)
      ? { frame, problem: undefined, backends: frame.backends ?? view.backends }
      : {},
  );
}

export function during<T>(device: string, activity: 'reading' | 'acting', work: Promise<T>): Promise<T> {
  update(device, () => ({ [activity]: true }));
  return work.finally(() => update(device, () => ({ [activity]: false, progress: undefined })));
}

/** With `ifOpen`, a device that costs money is read only if it has a session already. */
export async function refresh(device: string, ifOpen?: boolean): Promise<void> {
  const { reading, acting } = viewStateOf(device);
  if (reading || acting) return;
  await during(device, 'reading', call('devices.observe', { device, ifOpen }).then(receiveFrame)).catch(
    (error: unknown) => {
      const problem = errorInfoOf(error);
      // A click on the elements of a session that has ended would rent another.
      update(device, ({ frame }) => ({ problem, frame: problem.code === 'NO_SESSION' ? undefined : frame }));
    },
  );
}

export async function endSession(device: string): Promise<void> {
  await call('devices.release', { device });
  await refresh(device, true);
}

export async function connectBackends(device: string): Promise<void> {
  // What keeps a device from connecting also keeps it from being read, and is shown there.
  const backends = await call('devices.connect', { device }).catch(() => undefined);
  update(device, () => ({ backends }));
}

export const receiveProgress = (device: string, bytes: number): void =>
  update(device, () => ({ progress: megabytes(bytes) }));

/** Goes to the Device view, with this device chosen if it is still listed. */
export function showDevice(id: string | undefined): void {
  const device = useDevices.getState().list.devices.find((each) => each.id === id);
  if (device) choose(device);
  show('device');
}
