import { Play } from 'lucide-react';
import { type JSX, useEffect, useState } from 'react';
import { type DeviceInfo, PRACTICE_DEVICE } from '#shared/devices';
import { type Run, stepsOf } from '#shared/runs/fold';
import { examples } from '../../components/goal/examples';
import { hideChecklist, noteFirstGoal } from '../../stores/checklist-store';
import { choose, useDevices } from '../../stores/device-store';
import { EMPTY_DRAFT, isAutomatedRun, startGoal, useLive } from '../../stores/live-store';
import { useSetup } from '../../stores/setup-store';
import { Button } from '../../ui/Button';
import { PALETTE_KEYS } from '../../ui/key-names';
import { Item } from './Item';

const hasActed = (run: Run): boolean =>
  run.start.kind === 'goal' && stepsOf(run).some(({ startedAt }) => startedAt !== undefined);

export function GoalItem(): JSX.Element {
  const practice = useDevices(({ list }) => list.devices.find(({ id }) => id === PRACTICE_DEVICE));
  const chosen = useDevices((state) => state.chosen?.id ?? '');
  const isRunning = useLive(({ runs }) => isAutomatedRun(runs[chosen]?.run));
  const hasJustActed = useLive(({ runs }) => Object.values(runs).some(({ run }) => hasActed(run)));
  const wasNoted = useSetup(({ setup }) => setup?.settings.firstGoalDone === true);
  const [starting, setStarting] = useState(false);
  useEffect(() => {
    if (hasJustActed && !wasNoted) noteFirstGoal();
  }, [hasJustActed, wasNoted]);

  const start = (device: DeviceInfo): void => {
    choose(device);
    setStarting(true);
    void startGoal(device.id, { ...EMPTY_DRAFT, goal: examples['Dark theme'] }).finally(() =>
      setStarting(false),
    );
  };

  return (
    <Item title="First goal" isMet={hasJustActed || wasNoted}>
      {hasJustActed || wasNoted ? (
        <>
          <p>
            {isRunning
              ? 'That was your first action. Approve the rest in the same way.'
              : 'Every run is saved under Runs, where you can review it, export it or save it as a test.'}{' '}
            {PALETTE_KEYS} finds any command, and can show this list again.
          </p>
          <Button onClick={hideChecklist}>Hide this list</Button>
        </>
      ) : isRunning ? (
        <p className="notice active">
          Read the proposed action at the bottom left. Then choose <strong>Approve</strong>, or press{' '}
          <kbd>A</kbd>.
        </p>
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
