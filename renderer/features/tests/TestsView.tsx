import { FlaskConical } from 'lucide-react';
import { type JSX, useEffect, useState } from 'react';
import { useHotkeys } from 'react-hotkeys-hook';
import { Panel } from 'react-resizable-panels';
import type { DeviceInfo } from '#shared/devices';
import { useLiveDevice } from '../../components/device/use-live-device';
import { ManualStepCard } from '../../components/tests/ManualStepCard';
import { chooseCasesToImport } from '../../stores/case-import';
import { useDevices } from '../../stores/device-store';
import { isAutomatedRun } from '../../stores/live-store';
import { useTestRuns } from '../../stores/test-runs';
import { loadRememberedFolder, openTest, saveTest, useTests } from '../../stores/tests-store';
import { report } from '../../ui/alert';
import { Button } from '../../ui/Button';
import { Empty, Failure, Loading } from '../../ui/messages';
import { useReloadOnFocus } from '../../ui/on-focus';
import { Divider, Panes } from '../../ui/Panes';
import { TestDevice } from './device/TestDevice';
import { type TestDialog, TestDialogs } from './dialogs/TestDialogs';
import { ResultsPane } from './results/ResultsPane';
import { TestPane } from './TestPane';
import { DeletedNotice } from './tree/DeletedNotice';
import { TreePane } from './tree/TreePane';
import './tests-view.css';

export default function TestsView(): JSX.Element {
  const device = useDevices((state) => state.chosen);
  const isListed = useTests(({ listing, folderProblem }) => (listing ?? folderProblem) !== undefined);
  // Tests are edited in other programs too.
  useReloadOnFocus(loadRememberedFolder);
  useHotkeys(
    'mod+s',
    () => {
      const { file } = useTests.getState();
      if (file !== undefined) saveTest(file).catch(report);
    },
    { preventDefault: true, enableOnFormTags: true, enableOnContentEditable: true },
  );
  return isListed && device ? (
    <Workspace key={device.id} device={device} />
  ) : (
    <Loading>Listing the tests…</Loading>
  );
}

function Workspace({ device }: { device: DeviceInfo }): JSX.Element {
  const { listing, file, buffers, folderProblem, fileProblem } = useTests();
  const [dialog, setDialog] = useState<TestDialog>();
  const liveDevice = useLiveDevice(device);
  const isBusy = useTestRuns(({ suite, isStarting }) => isStarting || suite?.isRunning === true);
  const canRun = !device.problem && !isBusy && !isAutomatedRun(liveDevice.live?.run);
  const [entry, buffer] = [listing?.entries.find(({ path }) => path === file), buffers[file ?? '']];
  const problem = folderProblem ?? fileProblem;
  const { isLandscape } = liveDevice;

  const { run } = liveDevice.live ?? {};
  const waitingFile = run?.manual?.isWaiting ? run.start.file : undefined;
  useEffect(() => {
    if (
      waitingFile !== undefined &&
      useTests.getState().listing?.entries.some(({ path }) => path === waitingFile)
    )
      void openTest(waitingFile);
  }, [waitingFile]);

  const editor = problem ? (
    <Failure problem={problem} />
  ) : entry && buffer ? (
    <TestPane
      key={entry.path}
      entry={entry}
      buffer={buffer}
      liveDevice={liveDevice}
      canRun={canRun}
      onDialog={setDialog}
    />
  ) : file === undefined && listing ? (
    <Empty icon={FlaskConical} title="No tests in this folder">
      <span>
        Create a test, and add its steps by clicking the device. Or import written cases, or open a project
        that has Maestro flows.
      </span>
      <Button onClick={() => setDialog({ kind: 'test', folder: listing.folder })}>Create a test</Button>
      <Button onClick={chooseCasesToImport}>Import test cases…</Button>
    </Empty>
  ) : (
    <Loading>Opening…</Loading>
  );
  const test = (
    <div className="pane test-column">
      {run?.manual?.isWaiting && (
        <ManualStepCard key={`${run.start.id} ${run.manual.request}`} run={run} manual={run.manual} />
      )}
      {editor}
    </div>
  );
  // The results go below whichever pane has height to spare: the test, or a wide screen.
  const withResults = (pane: JSX.Element): JSX.Element => (
    <Panes id="test-results" orientation="vertical">
      <Panel id="above" minSize={260}>
        {pane}
      </Panel>
      <Divider />
      <Panel id="results" defaultSize="30%" minSize={41}>
        <ResultsPane entry={entry} live={liveDevice.live} onOptions={() => setDialog({ kind: 'options' })} />
      </Panel>
    </Panes>
  );
  const screen = (
    <TestDevice liveDevice={liveDevice} file={entry?.kind === 'test' ? entry.path : undefined} />
  );

  return (
    <>
      <Panes id={isLandscape ? 'tests-wide' : 'tests-tall'}>
        <Panel id="tree" defaultSize={isLandscape ? 230 : 260} minSize={220}>
          <TreePane device={device.id} canRun={canRun} onDialog={setDialog} />
        </Panel>
        <Divider />
        <Panel id="test" minSize={400}>
          {isLandscape ? test : withResults(test)}
        </Panel>
        <Divider />
        <Panel id="device" defaultSize={isLandscape ? '46%' : '32%'} minSize={340}>
          {isLandscape ? withResults(screen) : screen}
        </Panel>
      </Panes>
      <DeletedNotice />
      {dialog && <TestDialogs dialog={dialog} device={device} onClose={() => setDialog(undefined)} />}
    </>
  );
}
