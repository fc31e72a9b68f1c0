import {
  ArrowDownFromLine,
  ArrowDownToLine,
  Disc,
  FileCode,
  Play,
  RotateCcw,
  StepForward,
} from 'lucide-react';
import { type JSX, useEffect, useMemo } from 'react';
import { useHotkeys } from 'react-hotkeys-hook';
import { outlineOf, stepAt } from '#shared/flows/outline';
import type { Part } from '#shared/flows/results';
import type { FolderEntry } from '#shared/methods/flows';
import { stepsOf } from '#shared/runs/fold';
import type { LiveDevice } from '../../components/device/use-live-device';
import { PlainSteps } from '../../components/tests/PlainSteps';
import { RecordingBar } from '../../components/tests/RecordingBar';
import type { LiveRun } from '../../stores/live-store';
import {
  type ActiveRecording,
  recordedSteps,
  startRecording,
  useRecordings,
} from '../../stores/recording-store';
import { runTests, useTestRuns } from '../../stores/test-runs';
import { discardEdits, isEdited, saveTest, type TestBuffer, useTests } from '../../stores/tests-store';
import { report } from '../../ui/alert';
import { Button, IconButton } from '../../ui/Button';
import { useLoaded } from '../../ui/loaded';
import { Empty } from '../../ui/messages';
import type { TestDialog } from './dialogs/TestDialogs';
import { CodeEditor } from './editor/CodeEditor';
import { stateOf } from './editor/editor-states';
import { StepList } from './editor/StepList';
import { useDiagnostics, useLineStatuses } from './editor/use-test-marks';
import { TestNotices } from './TestNotices';

interface TestPaneProps {
  entry: FolderEntry;
  buffer: TestBuffer;
  liveDevice: LiveDevice;
  canRun: boolean;
  onDialog: (dialog: TestDialog) => void;
}

export function TestPane({
  entry,
  buffer,
  liveDevice: { device, live },
  canRun,
  onDialog,
}: TestPaneProps): JSX.Element {
  const [{ path: file, kind }, { text }] = [entry, buffer];
  const cursor = useTests(({ cursors }) => cursors[file] ?? Infinity);
  const editor = useTests((state) => state.editor);
  const repeat = useTestRuns(({ options }) => options.repeat);
  const recording = useRecordings((all) => all[device.id]);
  const outline = useMemo(() => (kind === 'test' ? outlineOf(text) : undefined), [kind, text]);
  const faults = useDiagnostics(file, text);
  const ownFaults = useMemo(() => faults.filter((fault) => fault.file === file), [faults, file]);
  const statuses = useLineStatuses(entry, text, live);
  const isText = kind === 'config' || file.endsWith('.json');
  const showsSteps = editor === 'steps' && !isText;
  // In YAML the editor itself adds each change to the undo history.
  useEffect(() => {
    if (showsSteps) stateOf(file, text);
  }, [file, text, showsSteps]);

  const step = outline && stepAt(outline, cursor);
  const line = step?.isDisabled
    ? undefined
    : outline
      ? step?.line
      : Math.min(cursor, text.split('\n').length);
  const run = (part?: Part): void => void runTests(device.id, { path: file, part }).catch(report);
  const runPart = (part: Part['kind']): (() => void) | undefined =>
    canRun && kind === 'test' && line !== undefined ? () => run({ kind: part, line }) : undefined;
  useHotkeys('mod+enter', ({ repeat: isHeld }) => isHeld || runPart('step')?.(), {
    ignoreEventWhen: () => document.querySelector('dialog[open]') !== null,
    enableOnFormTags: true,
    enableOnContentEditable: true,
    preventDefault: true,
  });
  const parts = [
    ['to', 'To here', 'Run to here', 'Run the test from its start up to the selected step', ArrowDownToLine],
    [
      'step',
      'Step',
      'Run step',
      'Run only the selected step, then select the next (Ctrl+Enter)',
      StepForward,
    ],
    [
      'from',
      'From here',
      'Run from here',
      'Run the selected step and the rest, on the screen as it is now',
      ArrowDownFromLine,
    ],
  ] as const;
  // The list shows the errors of its steps itself, and a test without steps is no mistake yet.
  const listed = faults.filter(
    (fault) =>
      !showsSteps ||
      !outline ||
      (outline.steps.length > 0 && (fault.file !== file || fault.line < (outline.steps[0]?.line ?? 0))),
  );

  return (
    <section className="pane" aria-label="Editor">
      <header>
        <h2 className="ellipsis" title={entry.shown}>
          {entry.name}
        </h2>
        <span className="spacer" />
        {isEdited(buffer) && (
          <>
            <IconButton
              icon={RotateCcw}
              label="Discard the edits"
              onClick={() => void discardEdits(file).catch(report)}
            />
            <Button title="Ctrl+S" onClick={() => void saveTest(file).catch(report)}>
              Save
            </Button>
          </>
        )}
        {!isText && (
          <div className="segments" role="group" aria-label="Show the test as">
            <button aria-pressed={showsSteps} onClick={() => useTests.setState({ editor: 'steps' })}>
              Steps
            </button>
            <button aria-pressed={!showsSteps} onClick={() => useTests.setState({ editor: 'yaml' })}>
              YAML
            </button>
          </div>
        )}
        {kind === 'test' && (
          <Button variant="primary" icon={Play} disabled={!canRun} onClick={() => run()}>
            {repeat > 1 ? `Run ${repeat} times` : 'Run test'}
          </Button>
        )}
      </header>
      {kind === 'test' && (
        <div className="run-tools row" role="group" aria-label="Record, or run a part">
          <Button
            variant="quiet"
            icon={Disc}
            title="Record steps after the selected one"
            disabled={!canRun || !!recording || !outline}
            onClick={() => void startRecording(device.id, file).catch(report)}
          >
            Record
          </Button>
          <span className="spacer" />
          {parts.map(([part, words, label, title, icon]) => (
            <Button
              key={part}
              variant="quiet"
              icon={icon}
              aria-label={label}
              title={title}
              disabled={!runPart(part)}
              onClick={runPart(part)}
            >
              {words}
            </Button>
          ))}
        </div>
      )}
      {recording && (
        <RecordingBar device={device.id} recording={recording}>
          <RecordedSteps recording={recording} live={live} />
        </RecordingBar>
      )}
      <TestNotices entry={entry} buffer={buffer} onDialog={onDialog} />
      {!showsSteps ? (
        <CodeEditor file={file} text={text} cursor={cursor} faults={ownFaults} statuses={statuses} />
      ) : outline ? (
        <StepList
          file={file}
          text={text}
          outline={outline}
          cursor={cursor}
          faults={ownFaults}
          statuses={statuses}
          onDialog={onDialog}
        />
      ) : (
        <Empty icon={FileCode} title="This file cannot be shown as a list of steps">
          <Button onClick={() => useTests.setState({ editor: 'yaml' })}>Edit it as YAML</Button>
        </Empty>
      )}
      {listed.length > 0 && (
        <ul className="faults" aria-label="Errors" tabIndex={0}>
          {listed.map((fault, position) => (
            <li key={position} className={`notice ${fault.warning ? 'warn' : 'bad'}`}>
              <strong>
                {fault.file === file ? 'Line' : `${fault.file}, line`} {fault.line}
              </strong>{' '}
              {fault.message}
            </li>
          ))}
        </ul>
      )}
    </section>
  );
}

function RecordedSteps({
  recording,
  live,
}: {
  recording: ActiveRecording;
  live?: LiveRun;
}): JSX.Element | null {
  const { timeline = [], lastFrame } = live?.run ?? {};
  const key = [
    ...recording.runs,
    timeline.length,
    stepsOf({ timeline }).at(-1)?.result?.at,
    lastFrame?.tree,
  ].join();
  const { value } = useLoaded(key, () => recordedSteps(recording));
  return value?.text ? <PlainSteps label="Recorded steps" text={value.text} /> : null;
}
