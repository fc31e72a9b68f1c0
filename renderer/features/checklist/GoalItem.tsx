import { Play } from 'lucide-react';
import { type JSX, useState } from 'react';
import { type DeviceInfo, PRACTICE_DEVICE } from '#shared/devices';
import { examples } from '../../components/goal/examples';
import { hideChecklist } from '../../stores/checklist-store';
import { choose, useDevices } from '../../stores/device-store';
import { EMPTY_DRAFT, startGoal } from '../../stores/live-store';
import { useSetup } from '../../stores/setup-store';
import { Button } from '../../ui/Button';
import { PALETTE_KEYS } from '../../ui/key-names';
import { Item } from './Item';

export function GoalItem(): JSX.Element {
  const practice = useDevices(({ list }) => list.devices.find(({ id }) => id === PRACTICE_DEVICE));
  const isDone = useSetup(({ setup }) => setup?.settings.firstGoalDone === true);
  const [starting, setStarting] = useState(false);

  const start = (device: DeviceInfo): void => {
    choose(device);
    setStarting(true);
    void startGoal(device.id, { ...EMPTY_DRAFT, goal: examples['Dark theme'] }).finally(() =>
      setStarting(false),
    );
  };

  return (
    <Item title="First goal" isMet={isDone}>
      {isDone ? (
        <>
          <p>
            Every run is saved under Runs, where you can review it, export it or save it as a test.{' '}
            {PALETTE_KEYS} finds any command, and can show this list again.
          </p>
          <Button onClick={hideChecklist}>Hide this list</Button>
        </>
      ) : (
        <>
          <p>Turn on Dark theme on the practice phone. Each action waits for your approval.</p>
          <Button
            variant="primary"
            icon={Play}
            disabled={!practice || starting}
            onClick={practice && (() => start(practice))}
          >
            Try a first goal
          </Button>
        </>
      )}
    </Item>
  );
}
