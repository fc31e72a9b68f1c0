import type { JSX } from 'react';
import type { DeviceInfo } from '#shared/devices';
import { useDevices } from '../../stores/device-store';

export function DeviceName({ device }: { device: DeviceInfo }): JSX.Element {
  const profile = useDevices(
    ({ known }) => known.profiles.findLast((each) => each.device === device.id)?.name,
  );
  return (
    <>
      <span className={`dot ${device.problem ? 'warn' : 'good'}`} />
      <span className="ellipsis">
        {profile && profile !== device.name ? `${profile} (${device.name})` : device.name}
      </span>
      {device.simulated && <span className="badge neutral">Simulated</span>}
      {device.problem && <span className="badge warn">{device.state.split(/ [(;]/)[0]}</span>}
    </>
  );
}
