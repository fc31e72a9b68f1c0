import { X } from 'lucide-react';
import type { JSX } from 'react';
import { choose, closeTab, useDevices } from '../../stores/device-store';
import { isAutomatedRun, isWaiting, useLive } from '../../stores/live-store';
import { IconButton } from '../../ui/Button';
import { DeviceName } from './DeviceName';

/** Each open device keeps its own run going, whichever is shown. */
export function DeviceTabs(): JSX.Element | null {
  const opened = useDevices((state) => state.opened);
  const chosen = useDevices((state) => state.chosen?.id);
  const runs = useLive((state) => state.runs);
  if (opened.length < 2) return null;
  return (
    <nav className="device-tabs" aria-label="Open devices">
      {opened.map((device) => {
        const run = runs[device.id]?.run;
        return (
          <div key={device.id} data-current={device.id === chosen}>
            <button
              className="row"
              aria-current={device.id === chosen}
              title={device.id}
              onClick={() => choose(device)}
            >
              <DeviceName device={device} />
              {opened.some(({ id, name }) => name === device.name && id !== device.id) && (
                <code className="ellipsis">{device.id}</code>
              )}
              {run &&
                isAutomatedRun(run) &&
                (isWaiting(run) ? (
                  <span className="badge warn">Needs your decision</span>
                ) : (
                  <span className="badge active">{run.hold ? 'Paused' : 'Running'}</span>
                ))}
            </button>
            <IconButton
              icon={X}
              label={`Close ${device.id}`}
              disabled={isAutomatedRun(run)}
              onClick={() => closeTab(device.id)}
            />
          </div>
        );
      })}
    </nav>
  );
}
