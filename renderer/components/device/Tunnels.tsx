import { Cable, X } from 'lucide-react';
import type { JSX } from 'react';
import { formatTunnel } from '#shared/devices';
import { call } from '../../api/client';
import { useDevices } from '../../stores/device-store';
import { report } from '../../ui/alert';
import { IconButton } from '../../ui/Button';

/** For every device, so that no session stays open unseen. */
export function Tunnels(): JSX.Element | null {
  const tunnels = useDevices((state) => state.tunnels);
  if (tunnels.length === 0) return null;
  return (
    <ul className="tunnels" aria-label="Tunnels">
      {tunnels.map((tunnel) => (
        <li key={tunnel.localPort} className="row">
          <Cable />
          <span className="spacer ellipsis">
            {formatTunnel(tunnel)} <span className="muted">({tunnel.device})</span>
          </span>
          <IconButton
            icon={X}
            label={`Close the tunnel on port ${tunnel.localPort}`}
            onClick={() => void call('tunnels.close', { localPort: tunnel.localPort }).catch(report)}
          />
        </li>
      ))}
    </ul>
  );
}
