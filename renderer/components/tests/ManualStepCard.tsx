import { Ban, Check, Sparkles, WandSparkles, X } from 'lucide-react';
import { type JSX, type MouseEvent, useState } from 'react';
import { checksForExpected } from '#shared/cases/expected-checks';
import type { Run } from '#shared/runs/fold';
import { type Check as Assertion, checkOf, evaluateCheck } from '#shared/screen/checks';
import type { Screen } from '#shared/screen/model';
import { quoted } from '#shared/text';
import { useViewState } from '../../stores/device-store';
import { stopRun, useLive } from '../../stores/live-store';
import { answerManualStep } from '../../stores/manual-steps';
import { Button } from '../../ui/Button';
import { Checkbox, Select } from '../../ui/fields';
import { useTask } from '../../ui/task';
import { useSavedFrame } from '../screen/saved-frame';
import './manual-step.css';

type Manual = NonNullable<Run['manual']>;

const wordsOf = ({ text, is }: Assertion): string => `${quoted(text)} is ${is}`;

const automationNotes = {
  partial: 'Its automation has run, and does not assert the expected result.',
  outdated: 'The case has changed since this step was automated, so its automation has not run.',
};

/** The manual step that waits for the tester. */
export function ManualStepCard({ run, manual }: { run: Run; manual: Manual }): JSX.Element {
  const { action, data, expected = '', preconditions, automation, tried } = manual;
  const [comment, setComment] = useState('');
  const [added, setAdded] = useState<Assertion[]>([]);
  const [removed, setRemoved] = useState<string[]>([]);
  const task = useTask();
  const ask = useLive(({ draft }) => draft.ask);
  const now = useViewState(run.start.device.id).frame?.screen;
  const before = useSavedFrame(run.start.id, manual.before).frame?.screen;
  const proposed = now && before ? checksForExpected(expected, before, now) : [];
  const offered = [
    ...new Map(
      [...proposed, ...added.filter((check) => now && evaluateCheck(check, now).held)].map((check) => [
        wordsOf(check),
        check,
      ]),
    ),
  ];
  const checks = offered.flatMap(([words, check]) => (removed.includes(words) ? [] : check));

  const answering =
    (answer: Parameters<typeof answerManualStep>[1]) =>
    ({ detail }: MouseEvent): void => {
      // The next step appears in the same place, where a double click would mark it too.
      if (detail > 1 || task.busy) return;
      task.start('Working…', () =>
        answerManualStep(run, { ...answer, comment: comment.trim() || undefined }).then(() => ''),
      );
    };

  return (
    <section className="manual-step" aria-label="Manual step" aria-live="polite" aria-busy={task.busy}>
      <div className="instructions" tabIndex={0}>
        <span className="eyebrow">Manual step of {quoted(run.start.goal)}</span>
        {preconditions && <Labelled label="Before you begin" text={preconditions} />}
        <h3>{action}</h3>
        {data && <Labelled label="Test data" text={data} />}
        {!action.endsWith(expected) && <Labelled label="Expected" text={expected} />}
        {(tried ?? automation) && (
          <p className="notice neutral">{tried ?? (automation && automationNotes[automation])}</p>
        )}
        {!task.busy && task.status}
      </div>
      <div className="row">
        <input
          aria-label="Comment"
          placeholder="Comment"
          maxLength={2000}
          value={comment}
          onChange={({ target }) => setComment(target.value)}
        />
        <Button icon={Sparkles} onClick={answering({ answer: 'agent', ask })}>
          Let the agent try
        </Button>
      </div>
      <div className="verdicts row">
        <Button icon={Check} onClick={answering({ answer: 'passed' })}>
          Passed
        </Button>
        <Button icon={X} onClick={answering({ answer: 'failed' })}>
          Failed
        </Button>
        <Button icon={Ban} title="The step cannot be done" onClick={answering({ answer: 'blocked' })}>
          Blocked
        </Button>
        <span className="spacer" />
        <Button variant="danger" onClick={() => stopRun(run)}>
          Stop
        </Button>
      </div>
      <div className="automation" role="group" aria-label="Automation">
        <div className="assertions">
          {offered.map(([words]) => (
            <Checkbox
              key={words}
              checked={!removed.includes(words)}
              onValue={(isOn) =>
                setRemoved(isOn ? removed.filter((each) => each !== words) : [...removed, words])
              }
            >
              <span className="ellipsis">Assert that {words}</span>
            </Checkbox>
          ))}
          {expected && checks.length === 0 && (
            <p className="muted">Without an assertion, a tester still checks the result next time.</p>
          )}
        </div>
        <div className="row">
          {now && <AssertionSelect screen={now} onAdd={(check) => setAdded([...added, check])} />}
          <Button
            variant="primary"
            icon={WandSparkles}
            title={`Saves what was just done${automation === 'outdated' ? ', in place of the earlier automation' : ''}, so that the step runs by itself next time`}
            onClick={answering({ answer: 'passed', automate: checks })}
          >
            Pass and automate
          </Button>
        </div>
        {automation === 'outdated' && (
          <Button onClick={answering({ answer: 'automation' })}>Run the earlier automation</Button>
        )}
      </div>
    </section>
  );
}

const Labelled = ({ label, text }: { label: string; text: string }): JSX.Element => (
  <p>
    <span className="muted">{label}: </span>
    {text}
  </p>
);

function AssertionSelect({
  screen,
  onAdd,
}: {
  screen: Screen;
  onAdd: (check: Assertion) => void;
}): JSX.Element {
  const checks = new Map(
    screen.elements
      .map((element) => checkOf(element, screen).check)
      .filter((check) => evaluateCheck(check, screen).held)
      .map((check) => [wordsOf(check), check]),
  );
  return (
    <Select
      aria-label="Add an assertion"
      value=""
      options={['', ...checks.keys()]}
      titleOf={(words) => words || 'Add an assertion'}
      onValue={(words) => {
        const check = checks.get(words);
        if (check) onAdd(check);
      }}
    />
  );
}
