import { ShieldCheck } from 'lucide-react';
import type { JSX } from 'react';
import { finishRecording, type RecordingMode, setRecording } from '../../stores/recording-store';
import { Button } from '../../ui/Button';
import './tests.css';

export function RecordingBar({ device, mode }: { device: string; mode: RecordingMode }): JSX.Element {
  const picking = mode === 'picking';
  return (
    <div className="recording">
      <p className="row" role="status">
        <span className="dot bad" />
        {picking ? 'Click the element to check.' : 'Recording. Use the app on the screen here.'}
      </p>
      <div className="row">
        <Button
          icon={ShieldCheck}
          aria-pressed={picking}
          onClick={() => setRecording(device, picking ? 'acting' : 'picking')}
        >
          Add a check
        </Button>
        <span className="spacer" />
        <Button variant="primary" onClick={() => finishRecording(device)}>
          Finish
        </Button>
      </div>
    </div>
  );
}
