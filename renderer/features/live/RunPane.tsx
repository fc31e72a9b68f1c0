import { ArrowRight, Disc, FlaskConical, History, ListChecks, Route } from 'lucide-react';
import { type JSX, type MouseEvent, type ReactNode, useState } from 'react';
import type { DeviceInfo } from '#shared/devices';
import type { Run } from '#shared/runs/fold';
import { formatUsage } from '#shared/runs/usage';
import { ManualStepCard } from '../../components/tests/ManualStepCard';
import { RecordingBar } from '../../components/tests/RecordingBar';
import { OutcomeCard } from '../../components/timeline/Outcome';
import { Timeline } from '../../components/timeline/Timeline';
import { showChecklist } from '../../stores/checklist-store';
import { reviewRun } from '../../stores/library-store';
import { isAutomatedRun, type LiveRun, progressOf, READING_MS, useLive } from '../../stores/live-store';
import { saveAsTest, saveManualRun, startRecording, useRecordings } from '../../stores/recording-store';
import { report } from '../../ui/alert';
import { Button, IconButton } from '../../ui/Button';
import { Empty } from '../../ui/messages';
import { GoalBox } from './GoalBox';
import { ProposalCard } from './ProposalCard';
import { RunControlBar } from './RunControlBar';

const HEADINGS: Partial<Record<string, string>> = {
  flow: 'Test',
  agent: 'Outside agent',
  explore: 'Exploration',
};

interface RunPaneProps {
  device: DeviceInfo;
  live?: LiveRun;
  checklist?: ReactNode;
}

export function RunPane({ device, live, checklist }: RunPaneProps): JSX.Element {
  const recording = useRecordings((all) => all[device.id]);
  const isDismissed = useLive(({ dismissed }) => live !== undefined && dismissed === progressOf(live.run));
  const run = (recording ? live?.run.ending : isDismissed && checklist) ? undefined : live?.run;
  const isAutomated = live !== undefined && isAutomatedRun(run);
  // The proposal appears where Run was, so the second half of a double click must not reach its buttons.
  const ignoreSecondClick = (event: MouseEvent): void => {
    if (event.detail > 1 && isAutomated && Date.now() - Date.parse(live.run.start.at) < READING_MS)
      event.stopPropagation();
  };
  return (
    <section className="pane" aria-label="Run" onClickCapture={ignoreSecondClick}>
      <header>
        <h2>{(isAutomated && HEADINGS[live.run.start.kind]) || 'Goal'}</h2>
        <span className="spacer" />
        {run?.spend && <span className="muted spend ellipsis">{formatUsage(run.spend)}</span>}
        {isAutomated && (
          <span className={`badge ${run?.hold ? 'warn' : 'active'}`}>{run?.hold ? 'Paused' : 'Running'}</span>
        )}
        {run && checklist && !isAutomated && !recording && (
          <IconButton icon={ListChecks} label="Getting started" onClick={showChecklist} />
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
            onClick={() => void startRecording(device.id).catch(report)}
          >
            Record
          </Button>
        )}
      </header>
      {isAutomated ? (
        <div className="goal-text">
          <p>{run?.manual && !run.manual.isWaiting ? run.manual.action : live.run.start.goal}</p>
        </div>
      ) : recording ? (
        <RecordingBar device={device.id} recording={recording} />
      ) : (
        <GoalBox device={device} />
      )}
      {run?.manual?.isWaiting ? (
        <ManualStepCard key={`${run.start.id} ${run.manual.request}`} run={run} manual={run.manual} />
      ) : (
        isAutomated && (
          <>
            <ProposalCard live={live} />
            <RunControlBar run={live.run} />
          </>
        )
      )}
      {run ? (
        <Log key={run.start.id} run={run} />
      ) : checklist && !recording ? (
        checklist
      ) : (
        <Empty icon={Route} title="No actions yet">
          <span>
            Run a goal and approve each step, or click the screen to tap manually. Both are saved under Runs.
          </span>
        </Empty>
      )}
      {run?.start.kind === 'manual' && !run.ending && !recording && (
        <Button
          variant="quiet"
          icon={FlaskConical}
          onClick={() => void saveManualRun(device.id).catch(report)}
        >
          Save as test
        </Button>
      )}
      {run?.ending && (
        <OutcomeCard ending={run.ending} run={run}>
          <Button variant="quiet" onClick={() => saveAsTest({ runs: [run.start.id] })}>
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
