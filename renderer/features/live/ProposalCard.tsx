import { type JSX, type ReactNode } from 'react';
import type { EventOf } from '#shared/runs/events';
import { type Run, statusOf, stepsOf } from '#shared/runs/fold';
import { isWaiting, type LiveRun, sendCommand, stopRun, waitingStep } from '../../stores/live-store';
import { Button } from '../../ui/Button';
import { useKey } from '../../ui/keys';
import { Spinner } from '../../ui/messages';
import { ApprovalForm } from './ApprovalForm';

/** The state of a goal: waiting for a decision, paused, or running. */
export function ProposalCard({ live: { run, thinking } }: { live: LiveRun }): JSX.Element {
  const step = waitingStep(run);
  const stop = (): void => stopRun(run);
  useKey('s', stop);
  const stopButton = (
    <Button variant="danger" shortcut="S" onClick={stop}>
      Stop
    </Button>
  );

  return (
    <section className="proposal" aria-label="Proposal" aria-live="polite" data-waiting={isWaiting(run)}>
      {step ? (
        <ApprovalForm key={step.number} run={run} step={step} stopButton={stopButton} />
      ) : run.hold ? (
        <Held run={run} hold={run.hold} stopButton={stopButton} />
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

function isActing(run: Run): boolean {
  const last = stepsOf(run).at(-1);
  return last !== undefined && statusOf(last, run) === 'running';
}

function activityOf(run: Run): string {
  const { lastFrame, start, unplugged } = run;
  if (unplugged) return 'Paused until the device reconnects…';
  if (isActing(run)) return 'Acting on the device…';
  if (start.kind === 'agent') return 'Waiting for the agent…';
  return lastFrame && start.planner?.kind === 'model'
    ? `${start.planner.name} is thinking…`
    : 'Reading the screen…';
}

interface HeldProps {
  run: Run;
  hold: EventOf<'noted'>;
  stopButton: ReactNode;
}

function Held({ run, hold: { about, text }, stopButton }: HeldProps): JSX.Element {
  const [title, advice, resume] =
    about === 'help'
      ? [text, 'Send a hint below, or take over and do the step yourself.', 'Continue']
      : about === 'took_over'
        ? ['You control the device', 'Use the screen here. The agent will be told what you did.', 'Hand back']
        : [
            'Paused',
            isActing(run) ? 'The current action is finishing.' : 'Nothing is sent to the device.',
            'Resume',
          ];
  return (
    <>
      <div className="question">
        {about === 'help' && <span className="eyebrow">The agent needs your help</span>}
        <h3>{title}</h3>
        <p className="muted">{advice}</p>
      </div>
      <div className="row">
        <Button variant="primary" shortcut="P" onClick={() => sendCommand(run, { do: 'resume' })}>
          {resume}
        </Button>
        <Button
          title="Take one step, and pause again"
          shortcut="O"
          onClick={() => sendCommand(run, { do: 'step' })}
        >
          One step
        </Button>
        <span className="spacer" />
        {stopButton}
      </div>
    </>
  );
}
