import { ShieldAlert } from 'lucide-react';
import { type JSX, type MouseEvent, type ReactNode, useState } from 'react';
import { commandActions } from '#shared/actions/catalogue';
import { commandActionsFor } from '#shared/actions/support';
import type { Params } from '#shared/contract';
import { explain, TapwardenError } from '#shared/errors';
import { builtInRules } from '#shared/policy/built-in-rules';
import type { Run, Step } from '#shared/runs/fold';
import { call } from '../../api/client';
import { ActionFields } from '../../components/actions/ActionFields';
import { useDevices, useViewState } from '../../stores/device-store';
import { type Edit, formatEdit, setEdit, useEdit } from '../../stores/edit-store';
import { READING_MS } from '../../stores/live-store';
import { Button } from '../../ui/Button';
import { Form, Select } from '../../ui/fields';
import { useKey } from '../../ui/keys';
import { msSinceLastKey } from '../../ui/typing';

type Answer = Omit<Params<'runs.decide'>, 'run' | 'step'>;

interface ApprovalFormProps {
  run: Run;
  step: Step;
  stopButton: ReactNode;
}

/** A proposal that waits for the person. */
export function ApprovalForm({ run, step, stopButton }: ApprovalFormProps): JSX.Element {
  const { words, think, risk, rule, action } = step.proposal;
  const edit = useEdit(run);
  const screen = useViewState(run.start.device.id).frame?.screen;
  const [reason, setReason] = useState<string>();
  const [sent, setSent] = useState(false);
  const [issue, setErrorText] = useState<string>();
  const decide = (answer: Answer): void => {
    if (sent) return;
    setSent(true);
    call('runs.decide', { run: run.start.id, step: step.number, ...answer }).catch((error: unknown) => {
      setSent(false);
      setErrorText(explain(TapwardenError.from(error)));
    });
  };
  const { action: name, ...values } = action;
  const beginEdit = (): void =>
    setEdit({
      run: run.start.id,
      step: step.number,
      action: commandActions.find((verb) => verb === name) ?? 'tap',
      values,
    });
  const cancel = (): void => {
    setReason(undefined);
    setEdit(undefined);
    setErrorText(undefined);
  };
  const isPlain = reason === undefined && !edit;
  const [shownAt] = useState(() => performance.now());
  const approveByKey = (answer: Answer): void => {
    if (Math.min(performance.now() - shownAt, msSinceLastKey()) >= READING_MS) decide(answer);
    else
      setErrorText('You pressed the key too early to approve. Read the proposal, then press the key again.');
  };
  useKey('a', () => approveByKey({ approved: true }), isPlain);
  useKey('l', () => approveByKey({ approved: true, forRestOfRun: true }), isPlain);
  useKey('c', beginEdit, isPlain);
  useKey('r', () => setReason(''), isPlain);
  // The second half of a double click was meant for the proposal before.
  const approveByClick =
    (answer: Answer) =>
    ({ detail }: MouseEvent): void => {
      if (detail < 2 || performance.now() - shownAt >= READING_MS) decide(answer);
    };
  const allowance =
    rule === builtInRules.leaving ? 'any action in this app that no other rule asks about' : words;
  // The sentence shortens long text, but a person must be able to read all that they approve.
  const unsaid = [action.text, action.input].filter(
    (text) => typeof text === 'string' && !words.includes(text),
  );

  return (
    <Form
      onKeyDown={(event) => event.key === 'Escape' && cancel()}
      onSubmit={() =>
        decide(
          edit
            ? { approved: true, edit: { ...edit.values, action: edit.action } }
            : { approved: false, reason },
        )
      }
    >
      <div className="question">
        <span className="eyebrow">Step {step.number} needs your decision</span>
        <h3>{edit ? (formatEdit(edit, screen) ?? 'Complete the arguments') : words}</h3>
        {!edit && unsaid.length > 0 && name !== 'tap' && (
          <p className="thinking whole">{unsaid.join('\n')}</p>
        )}
        {!edit && think && <p className="muted">{think}</p>}
        {!edit && risk && (
          <p className="notice bad row">
            <ShieldAlert />
            <span>
              {risk} <span className="muted">· Rule: {rule}</span>
            </span>
          </p>
        )}
        {edit && <EditFields edit={edit} />}
      </div>
      {issue && (
        <p className="notice bad" role="alert">
          {issue}
        </p>
      )}
      {reason !== undefined && (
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
      )}
      {isPlain ? (
        <div key="choices" className="choices">
          <Button variant="primary" shortcut="A" onClick={approveByClick({ approved: true })}>
            Approve
          </Button>
          <Button shortcut="C" onClick={beginEdit}>
            Change
          </Button>
          <Button shortcut="R" onClick={() => setReason('')}>
            Reject
          </Button>
          <p className="muted allowance">Allow for this run covers only: {allowance}</p>
          <div className="row">
            <Button
              variant="quiet"
              shortcut="L"
              title={`For the rest of the run, allow: ${allowance}`}
              onClick={approveByClick({ approved: true, forRestOfRun: true })}
            >
              Allow for this run
            </Button>
            <span className="spacer" />
            {stopButton}
          </div>
        </div>
      ) : (
        <div className="row">
          <Button type="submit" variant="primary" shortcut={edit ? undefined : 'Enter'}>
            {edit ? 'Approve as changed' : 'Reject'}
          </Button>
          <Button onClick={cancel}>Cancel</Button>
          <span className="spacer" />
          {stopButton}
        </div>
      )}
    </Form>
  );
}

function EditFields({ edit }: { edit: Edit }): JSX.Element {
  const capabilities = useDevices(({ chosen }) => chosen?.capabilities) ?? [];
  return (
    <>
      <p className="muted">Click another element to make it the target, or change the arguments.</p>
      <Select
        autoFocus
        aria-label="Action"
        value={edit.action}
        onValue={(action) => setEdit({ ...edit, action })}
        options={commandActionsFor(capabilities)}
        titleOf={(name) => name.replaceAll('_', ' ')}
      />
      <ActionFields
        action={edit.action}
        capabilities={capabilities}
        values={edit.values}
        onChange={(values) => setEdit({ ...edit, values })}
      />
    </>
  );
}
