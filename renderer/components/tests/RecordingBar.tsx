import { ShieldCheck } from 'lucide-react';
import type { JSX, ReactNode } from 'react';
import { isAutomatedRun, useLive } from '../../stores/live-store';
import {
  type ActiveRecording,
  changeRecording,
  endRecording,
  finishRecording,
} from '../../stores/recording-store';
import { useTests } from '../../stores/tests-store';
import { report } from '../../ui/alert';
import { Button } from '../../ui/Button';
import './tests.css';

interface RecordingBarProps {
  device: string;
  recording: ActiveRecording;
  children?: ReactNode;
}

export function RecordingBar({
  device,
  recording: { isPicking, file },
  children,
}: RecordingBarProps): JSX.Element {
  const name = useTests(({ listing }) => listing?.entries.find(({ path }) => path === file)?.name);
  const isDriven = useLive(({ runs }) => isAutomatedRun(runs[device]?.run));
  const target =
    file === undefined
      ? 'Recording a new test.'
      : `Recording into ${name ?? 'a test'}, after the selected step.`;
  return (
    <div className="recording">
      <p className="row" role="status">
        <span className="dot bad" />
        {isPicking ? 'Click the element to check.' : `${target} Use the app on the screen.`}
      </p>
      {children}
      <div className="row">
        <Button
          icon={ShieldCheck}
          aria-pressed={isPicking === true}
          onClick={() => changeRecording(device, { isPicking: !isPicking })}
        >
          Add a check
        </Button>
        <span className="spacer" />
        <Button variant="quiet" title="What you did stays under Runs" onClick={() => endRecording(device)}>
          Discard
        </Button>
        <Button
          variant="primary"
          disabled={isDriven}
          onClick={() => void finishRecording(device).catch(report)}
        >
          Finish
        </Button>
      </div>
    </div>
  );
}
