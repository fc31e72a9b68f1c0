import { type JSX, useEffect, useState } from 'react';
import { type ErrorInfo, errorInfoOf } from '#shared/errors';
import type { Recording } from '#shared/flows/reports';
import { foldRun, type Run } from '#shared/runs/fold';
import { headline } from '#shared/text';
import { call } from '../../api/client';
import { AnnotatedScreen } from '../../components/screen/AnnotatedScreen';
import { usePointing } from '../../components/screen/pointing';
import { useSavedFrame } from '../../components/screen/saved-frame';
import { boxOf } from '../../components/screen/screen-point';
import { useDevices } from '../../stores/device-store';
import { createFlow, runTests, saveAsTest } from '../../stores/tests-store';
import { report } from '../../ui/alert';
import { Button } from '../../ui/Button';
import { Checkbox, Field } from '../../ui/fields';
import { useLoaded } from '../../ui/loaded';
import { Failure, Loading } from '../../ui/messages';
import { closeAround, FailedModal, Modal } from '../../ui/Modal';
import { useTask } from '../../ui/task';
import { MissingSecrets } from './MissingSecrets';
import '../../components/tests/tests.css';

export function SaveTestDialog({ id }: { id: string }): JSX.Element {
  const { value: run, problem } = useLoaded(id, () => call('runs.read', { run: id }).then(foldRun));
  const modal = { title: 'Save as test', onClose: () => saveAsTest(undefined) };
  if (problem) return <FailedModal {...modal} problem={problem} />;
  return <Modal {...modal}>{run ? <Form run={run} /> : <Loading>Opening…</Loading>}</Modal>;
}

function Form({ run: { start, lastFrame } }: { run: Run }): JSX.Element {
  const device = useDevices((state) => state.chosen);
  const [options, setOptions] = useState({
    name: headline(start.goal, 60),
    fresh: false,
    picked: [] as number[],
  });
  const [draft, setDraft] = useState<{ of?: typeof options; recording?: Recording; problem?: ErrorInfo }>({});
  const { frame } = useSavedFrame(start.id, lastFrame);
  const pointing = usePointing(frame?.screen);
  const task = useTask();
  const { recording, problem } = draft;

  useEffect(() => {
    let wanted = true;
    void call('flows.fromRun', { run: start.id, ...options }).then(
      (made) => wanted && setDraft({ of: options, recording: made }),
      (error: unknown) => wanted && setDraft({ problem: errorInfoOf(error) }),
    );
    return () => void (wanted = false);
  }, [start.id, options]);

  const pick = (index: number | undefined): void => {
    const { picked } = options;
    if (index !== undefined)
      setOptions({
        ...options,
        picked: picked.includes(index) ? picked.filter((other) => other !== index) : [...picked, index],
      });
  };
  const save = (provingOn?: string): void =>
    task.start('Saving…', async () => {
      const file = await createFlow(options.name, recording?.text ?? '');
      saveAsTest(undefined);
      if (provingOn !== undefined) runTests(provingOn, file).catch(report);
      return 'Saved.';
    });
  const cannotSave = draft.of !== options || options.name.trim() === '' || task.busy;

  return (
    <>
      <div className="save-test">
        <div className="draft">
          <Field
            label="Name"
            maxLength={200}
            value={options.name}
            onChange={({ target }) => setOptions({ ...options, name: target.value })}
          />
          <Checkbox checked={options.fresh} onValue={(fresh) => setOptions({ ...options, fresh })}>
            Begin by erasing the app&apos;s data
          </Checkbox>
          {problem ? (
            <Failure problem={problem} />
          ) : (
            <pre aria-label="The flow" tabIndex={0}>
              {recording?.text}
            </pre>
          )}
          {recording?.warnings.map((warning) => (
            <p key={warning} className="notice warn">
              {warning}
            </p>
          ))}
          <MissingSecrets flow={recording?.text ?? ''} />
          {task.status}
        </div>
        {frame && (
          <div className="last-screen">
            <p className="muted">Click an element to add a check.</p>
            <AnnotatedScreen
              frame={frame}
              pointing={pointing}
              hand={{ onPointerUp: (event) => pick(boxOf(event, frame.screen)?.index) }}
            />
          </div>
        )}
      </div>
      <footer className="row">
        <span className="spacer" />
        <Button onClick={({ currentTarget }) => closeAround(currentTarget)}>Cancel</Button>
        <Button disabled={cannotSave} onClick={() => save()}>
          Save
        </Button>
        <Button
          variant="primary"
          title="Save the test and run it on the selected device"
          disabled={cannotSave || !device || device.problem !== undefined}
          onClick={() => save(device?.id)}
        >
          Save and replay
        </Button>
      </footer>
    </>
  );
}
