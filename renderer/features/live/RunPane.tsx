import { ArrowRight, Disc, FlaskConical, History, Route } from 'lucide-react';
import { type JSX, useState } from 'react';
import type { DeviceInfo } from '#shared/devices';
import type { Run } from '#shared/runs/fold';
import { formatUsage } from '#shared/runs/usage';
import { RecordingBar } from '../../components/tests/RecordingBar';
import { OutcomeCard } from '../../components/timeline/Outcome';
import { Timeline } from '../../components/timeline/Timeline';
import { reviewRun } from '../../stores/library-store';
import { isAutomatedRun, type LiveRun } from '../../stores/live-store';
import { finishRecording, startRecording, useRecording } from '../../stores/recording-store';
import { saveAsTest } from '../../stores/tests-store';
import { Button, IconButton } from '../../ui/Button';
import { Empty } from '../../ui/messages';
import { GoalBox } from './GoalBox';
import { ProposalCard } from './ProposalCard';
import { RunControlBar } from './RunControlBar';

const HEADINGS: Partial<Record<string, string>> = { flow: 'Test', agent: 'Outside agent' };

export function RunPane({ device, live }: { device: DeviceInfo; live?: LiveRun }): JSX.Element {
  const recording = useRecording((modes) => modes[device.id]);
  const run = recording && live?.run.ending ? undefined : live?.run;
  const isAutomated = live !== undefined && isAutomatedRun(run);
  return (
    <section className="pane" aria-label="Run">
      <header>
        <h2>{(isAutomated && HEADINGS[live.run.start.kind]) || 'Goal'}</h2>
        <span className="spacer" />
        {run?.spend && <span className="muted spend ellipsis">{formatUsage(run.spend)}</span>}
        {isAutomated && (
          <span className={`badge ${run?.hold ? 'warn' : 'active'}`}>{run?.hold ? 'Paused' : 'Running'}</span>
        )}
        {run && !run.ending && (
          <IconButton icon={History} label="Review the run so far" onClick={() => reviewRun(run.start.id)} />
        )}
        {!isAutomated && !recording && (
          <Button
            variant="quiet"
            icon={Disc}
            title="Record a test manually"
            disabled={!!device.problem}
            onClick={() => startRecording(device.id)}
          >
            Record
          </Button>
        )}
      </header>
      {isAutomated ? (
        <div className="goal-text">
          <p>{live.run.start.goal}</p>
        </div>
      ) : recording ? (
        <RecordingBar device={device.id} mode={recording} />
      ) : (
        <GoalBox device={device} />
      )}
      {run ? (
        <Log key={run.start.id} run={run} />
      ) : (
        <Empty icon={Route} title="No actions yet">
          <span>
            Run a goal and approve each step, or click the screen to tap manually. Both are saved under Runs.
          </span>
        </Empty>
      )}
      {run?.start.kind === 'manual' && !run.ending && !recording && (
        <Button variant="quiet" icon={FlaskConical} onClick={() => finishRecording(device.id)}>
          Save as test
        </Button>
      )}
      {isAutomated && <RunControlBar run={live.run} />}
      {isAutomated && <ProposalCard live={live} />}
      {run?.ending && (
        <OutcomeCard ending={run.ending}>
          <Button variant="quiet" onClick={() => saveAsTest(run.start.id)}>
            Save as test
          </Button>
          <Button variant="quiet" onClick={() => reviewRun(run.start.id)}>
            Review <ArrowRight />
          </Button>
        </OutcomeCard>
      )}
    </section>
  );
}

/** Follows the newest step, until the person picks another; the next new step takes over again. */
function Log({ run }: { run: Run }): JSX.Element {
  const { length } = run.timeline;
  const [picked, setPicked] = useState<{ position: number; length: number }>();
  const selected = picked?.length === length ? picked.position : length - 1;
  return (
    <Timeline
      run={run}
      explains
      selected={length > 0 ? selected : undefined}
      onSelect={(position) => setPicked({ position, length })}
    />
  );
}
