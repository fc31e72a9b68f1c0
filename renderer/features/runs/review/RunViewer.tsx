import { type JSX, useState } from 'react';
import { Panel } from 'react-resizable-panels';
import type { Run } from '#shared/runs/fold';
import { count } from '#shared/text';
import { RepairCard } from '../../../components/tests/RepairCard';
import { OutcomeCard } from '../../../components/timeline/Outcome';
import { Timeline } from '../../../components/timeline/Timeline';
import { useKey } from '../../../ui/keys';
import { Divider, Panes } from '../../../ui/Panes';
import { Findings } from '../findings/Findings';
import { ElementsTab } from './ElementsTab';
import { useInspection } from './inspection';
import { LogTab } from './LogTab';
import { ModelTab } from './ModelTab';
import { useNotes } from './notes';
import { usePlayback } from './playback';
import { RunTab } from './RunTab';
import { ScreensPane } from './ScreensPane';
import { StepTab } from './StepTab';
import { Transport } from './Transport';
import './review.css';

const tabs = ['Step', 'Elements', 'Model', 'Log', 'Accessibility', 'Run'] as const;
type Tab = (typeof tabs)[number];

interface RunViewerProps {
  id: string;
  run: Run;
  damagedLines?: number;
}

/** One run, step by step. A live run and a saved one differ only in whether `run` still grows. */
export function RunViewer({ id, run, damagedLines = 0 }: RunViewerProps): JSX.Element {
  const { timeline, ending, repair } = run;
  const playback = usePlayback(run);
  const { position, go } = playback;
  const entry = timeline[position];
  const notes = useNotes(id);
  const [tab, setTab] = useState<Tab>('Step');
  const inspection = useInspection(id, run, position, tab === 'Elements');
  const showTab = (next: Tab): void => {
    inspection.showFinding(undefined);
    setTab(next);
  };
  useKey('e', () => showTab('Elements'), tab !== 'Elements');
  useKey('m', () => showTab('Model'));
  useKey('l', () => showTab('Log'));

  const replies = [
    ...(entry?.kind === 'step' ? entry.replies : []),
    ...(position >= timeline.length - 1 ? run.replies : []),
  ];
  const sheets: Record<Tab, () => JSX.Element> = {
    Step: () => <StepTab run={run} entry={entry} notes={notes} onNoting={playback.stay} />,
    Elements: () => <ElementsTab inspection={inspection} />,
    Model: () => <ModelTab id={id} replies={replies} />,
    // A check or a note shares the log of the step before it.
    Log: () => (
      <LogTab
        id={id}
        run={run}
        step={timeline.slice(0, position + 1).findLast((each) => each.kind === 'step')}
      />
    ),
    Accessibility: () => (
      <Findings
        id={id}
        run={run}
        onShow={(finding) => {
          const at = timeline.findIndex((each) => each.kind === 'step' && each.number === finding.step);
          if (at >= 0) go(at);
          inspection.showFinding(finding, at < 0 ? position : at);
        }}
      />
    ),
    Run: () => <RunTab id={id} run={run} />,
  };

  return (
    <div className="viewer">
      <Transport id={id} run={run} playback={playback} />
      <Panes id="review">
        <Panel id="steps" defaultSize="26%" minSize={220}>
          <section className="pane" aria-label="Steps">
            <header>
              <h2>Steps</h2>
            </header>
            {damagedLines > 0 && (
              <p className="notice warn">
                {count(damagedLines, 'damaged line')} of the log could not be read.
              </p>
            )}
            <Timeline run={run} selected={entry && position} onSelect={go} notes={notes.all} />
            {ending && <OutcomeCard ending={ending} run={run} />}
            {repair && notes.all && !notes.isImported && <RepairCard run={id} repair={repair} />}
          </section>
        </Panel>
        <Divider />
        <Panel id="screens" minSize={260}>
          <ScreensPane
            id={id}
            run={run}
            entry={entry}
            inspection={inspection}
            onPick={tab === 'Elements' ? undefined : () => setTab('Elements')}
          />
        </Panel>
        <Divider />
        <Panel id="details" defaultSize="35%" minSize={400}>
          <section className="pane details-pane" aria-label="Details">
            <header>
              <div className="segments" role="group" aria-label="Which details">
                {tabs.map((name) => (
                  <button key={name} aria-pressed={name === tab} onClick={() => showTab(name)}>
                    {name}
                  </button>
                ))}
              </div>
            </header>
            {sheets[tab]()}
          </section>
        </Panel>
      </Panes>
    </div>
  );
}
