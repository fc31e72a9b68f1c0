import { type JSX, useEffect, useState } from 'react';
import { type ErrorInfo, errorInfoOf } from '#shared/errors';
import type { Recording } from '#shared/flows/reports';
import { foldRun, type Run } from '#shared/runs/fold';
import { headline } from '#shared/text';
import { call } from '../../../api/client';
import { AnnotatedScreen } from '../../../components/screen/AnnotatedScreen';
import { usePointing } from '../../../components/screen/pointing';
import { useSavedFrame } from '../../../components/screen/saved-frame';
import { boxOf } from '../../../components/screen/screen-point';
import { PlainSteps } from '../../../components/tests/PlainSteps';
import { useDevices } from '../../../stores/device-store';
import { endRecording, saveAsTest, type Saving } from '../../../stores/recording-store';
import { createTest } from '../../../stores/test-files';
import { runTests } from '../../../stores/test-runs';
import { report } from '../../../ui/alert';
import { Button } from '../../../ui/Button';
import { Checkbox, Field } from '../../../ui/fields';
import { useLoaded } from '../../../ui/loaded';
import { Failure, Loading } from '../../../ui/messages';
import { closeAround, FailedModal, Modal } from '../../../ui/Modal';
import { useTask } from '../../../ui/task';
import { MissingSecrets } from '../MissingSecrets';
import '../../../components/tests/tests.css';

export function SaveTestDialog(saving: Saving): JSX.Element {
  const id = saving.runs.at(-1) ?? '';
  const { value: run, problem } = useLoaded(id, () => call('runs.read', { run: id }).then(foldRun));
  const modal = { title: 'Save as test', onClose: () => saveAsTest(undefined) };
  if (problem) return <FailedModal {...modal} problem={problem} />;
  return <Modal {...modal}>{run ? <Form run={run} saving={saving} /> : <Loading>Opening…</Loading>}</Modal>;
}

function Form({ run: { start, lastFrame }, saving }: { run: Run; saving: Saving }): JSX.Element {
  const { runs, earlier } = saving;
  const [showsYaml, setShowsYaml] = useState(false);
  const device = useDevices((state) => state.chosen);
  const [options, setOptions] = useState({
    name: start.kind === 'manual' ? '' : headline(start.goal, 60),
    fresh: false,
    smallerScreens: false,
    picked: saving.picked ?? [],
  });
  const [draft, setDraft] = useState<{ of?: typeof options; recording?: Recording; problem?: ErrorInfo }>({});
  const { frame } = useSavedFrame(start.id, lastFrame);
  const pointing = usePointing(frame?.screen);
  const task = useTask();
  const { recording, problem } = draft;

  useEffect(() => {
    let wanted = true;
    void call('flows.fromRuns', { runs, earlier, ...options }).then(
      (made) => wanted && setDraft({ of: options, recording: made }),
      (error: unknown) => wanted && setDraft({ problem: errorInfoOf(error) }),
    );
    return () => void (wanted = false);
  }, [runs, earlier, options]);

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
      const file = await createTest(options.name, recording?.text ?? '');
      if (saving.device !== undefined) endRecording(saving.device);
      saveAsTest(undefined);
      if (provingOn !== undefined) runTests(provingOn, { path: file, once: true }).catch(report);
      return 'Saved.';
    });
  const cannotSave = draft.of !== options || options.name.trim() === '' || task.busy;

  return (
    <>
      <div className="save-test" data-landscape={frame && frame.screen.width > frame.screen.height}>
        <div className="draft">
          <Field
            label="Name"
            autoFocus
            placeholder="What the test proves"
            maxLength={200}
            value={options.name}
            onChange={({ target }) => setOptions({ ...options, name: target.value })}
          />
          <Checkbox checked={options.fresh} onValue={(fresh) => setOptions({ ...options, fresh })}>
            Begin by erasing the app&apos;s data
          </Checkbox>
          <div className="row">
            <Checkbox
              className="spacer"
              checked={options.smallerScreens}
              onValue={(smallerScreens) => setOptions({ ...options, smallerScreens })}
            >
              Add scrolls for smaller screens
            </Checkbox>
            <Checkbox checked={showsYaml} onValue={setShowsYaml}>
              Show YAML
            </Checkbox>
          </div>
          {problem ? (
            <Failure problem={problem} />
          ) : !showsYaml ? (
            <PlainSteps label="Steps" text={recording?.text ?? ''} />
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
