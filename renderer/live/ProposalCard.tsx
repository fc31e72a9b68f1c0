import { ShieldAlert } from 'lucide-react';
import { type JSX, type ReactNode, useState } from 'react';
import type { Run, Step } from '../../shared/runs/fold';
import { call } from '../api/client';
import { report } from '../app/app-store';
import { Button } from '../ui/Button';
import { useKey } from '../ui/keys';
import { Spinner } from '../ui/messages';
import { type LiveRun, waitingStep } from './live-store';

/** What a goal is doing now: asking for a decision, or at work. Stop is always in the same place. */
export function ProposalCard({ live: { run, thinking } }: { live: LiveRun }): JSX.Element {
  const step = waitingStep(run);
  const stop = (): void => void call('runs.stop', { run: run.start.id }).catch(report);
  useKey('s', stop);
  const stopButton = (
    <Button variant="danger" shortcut="S" onClick={stop}>
      Stop
    </Button>
  );

  return (
    <section className="proposal" aria-label="Proposal" aria-live="polite" data-waiting={step !== undefined}>
      {step ? (
        <Question key={step.number} run={run} step={step} stopButton={stopButton} />
      ) : (
        <>
          {thinking && (
            <p className="thinking" aria-hidden>
              {thinking}
            </p>
          )}
          <div className="row">
            <Spinner />
            <span className="muted ellipsis">{activityOf(run)}</span>
            <span className="spacer" />
            {stopButton}
          </div>
        </>
      )}
    </section>
  );
}

function activityOf({ timeline, lastFrame, start, unplugged }: Run): string {
  if (unplugged) return 'Paused until the device is back…';
  const last = timeline.at(-1);
  if (last?.kind === 'step' && last.decision?.approved && !last.result) return 'Acting on the device…';
  return lastFrame && start.planner?.kind === 'model'
    ? `${start.planner.name} is thinking…`
    : 'Reading the screen…';
}

function Question({ run, step, stopButton }: { run: Run; step: Step; stopButton: ReactNode }): JSX.Element {
  const { words, think, risk, action } = step.proposal;
  const [reason, setReason] = useState<string>();
  const [decided, setDecided] = useState(false);
  const decide = (approved: boolean): void => {
    if (decided) return;
    setDecided(true);
    call('runs.decide', { run: run.start.id, step: step.number, approved, reason }).catch(report);
  };
  useKey('a', () => decide(true), reason === undefined);
  useKey('r', () => setReason(''), reason === undefined);
  // The sentence shortens long text, but a person must be able to read all that they approve.
  const typed =
    action.action === 'type' && !words.includes(String(action.text)) ? String(action.text) : undefined;

  return (
    <>
      <div className="question">
        <div className="row">
          <span className="eyebrow">Step {step.number} needs your decision</span>
        </div>
        <h3>{words}</h3>
        {typed && <p className="thinking whole">{typed}</p>}
        {think && <p className="muted">{think}</p>}
        {risk && (
          <p className="notice bad row">
            <ShieldAlert /> {risk}
          </p>
        )}
      </div>
      {reason === undefined ? (
        <div className="row">
          <Button variant="primary" shortcut="A" onClick={() => decide(true)}>
            Approve
          </Button>
          <Button shortcut="R" onClick={() => setReason('')}>
            Reject
          </Button>
          <span className="spacer" />
          {stopButton}
        </div>
      ) : (
        <form
          onKeyDown={(event) => event.key === 'Escape' && setReason(undefined)}
          onSubmit={(event) => {
            event.preventDefault();
            decide(false);
          }}
        >
          <input
            autoFocus
            aria-label="Reason for rejecting"
            maxLength={2000}
            placeholder={
              run.start.planner?.kind === 'model'
                ? 'Tell the model why, or what to do instead'
                : 'What to do instead, or "skip"'
            }
            value={reason}
            onChange={(event) => setReason(event.target.value)}
          />
          <div className="row">
            <Button type="submit" variant="primary" shortcut="Enter">
              Reject
            </Button>
            <Button onClick={() => setReason(undefined)}>Cancel</Button>
            <span className="spacer" />
            {stopButton}
          </div>
        </form>
      )}
    </>
  );
}
