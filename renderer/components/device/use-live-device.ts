import { useEffect } from 'react';
import type { LiveFrame } from '#shared/contract';
import type { DeviceInfo } from '#shared/devices';
import { connectBackends, type DeviceViewState, refresh, useViewState } from '../../stores/device-store';
import { isDriving, type LiveRun, useLive } from '../../stores/live-store';
import { useReloadOnFocus } from '../../ui/on-focus';

export interface LiveDevice {
  device: DeviceInfo;
  live?: LiveRun;
  view: DeviceViewState;
  frame?: LiveFrame;
  /** Whether a run is driving the device, so that the person only watches. */
  driven: boolean;
  /** The frame that the person can act on. Missing while they cannot. */
  seen?: LiveFrame;
  isLandscape: boolean;
}

/** Connects to a device that is being shown, and keeps its screen current. */
export function useLiveDevice(device: DeviceInfo): LiveDevice {
  const { id } = device;
  const ready = !device.problem;
  const live = useLive((state): LiveRun | undefined => state.runs[id]);
  const driven = isDriving(live?.run);
  const view = useViewState(id);
  useEffect(() => {
    if (ready) void connectBackends(id);
  }, [id, ready]);
  // Reading a real phone's tree is slow, so it is read when the person comes back to it and never polled.
  useReloadOnFocus(() => refresh(id, device.onDemand), ready && !driven ? id : null);
  const frame = ready ? view.frame : undefined;
  const { width, height } = view.frame?.screen ?? {};
  const isLandscape = width && height ? width > height : device.capabilities.includes('mouse');
  return { device, live, view, frame, driven, seen: driven || view.acting ? undefined : frame, isLandscape };
}
