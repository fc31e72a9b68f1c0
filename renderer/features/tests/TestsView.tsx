import { FlaskConical } from 'lucide-react';
import { type JSX, useEffect } from 'react';
import { Panel } from 'react-resizable-panels';
import { show } from '../../stores/app-store';
import { useDevices } from '../../stores/device-store';
import { useLive } from '../../stores/live-store';
import { loadFolder, runTests, useTests } from '../../stores/tests-store';
import { report } from '../../ui/alert';
import { Button } from '../../ui/Button';
import { Empty, Failure, Loading } from '../../ui/messages';
import { Divider, Panes } from '../../ui/Panes';
import { FlowList } from './FlowList';
import { FlowPane } from './FlowPane';
import { ResultsPane } from './ResultsPane';
import '../../components/tests/tests.css';

export function TestsView(): JSX.Element {
  const { listing, file, buffers, problem, suite } = useTests();
  const device = useDevices((state) => state.chosen);
  const latest = useLive(({ runs }) =>
    Object.values(runs)
      .filter(({ run }) => run.start.kind === 'flow')
      .sort((a, b) => b.run.start.at.localeCompare(a.run.start.at))
      .at(0),
  );

  // Flows are edited in other programs too.
  useEffect(() => {
    const reload = (): void => void loadFolder();
    reload();
    window.addEventListener('focus', reload);
    return () => window.removeEventListener('focus', reload);
  }, []);

  if (!listing) return <Loading>Listing the tests…</Loading>;
  const running = latest?.run.ending ? undefined : latest;
  const run =
    device && !device.problem && !suite?.isRunning
      ? (path: string, line?: number): void => void runTests(device.id, path, line).catch(report)
      : undefined;
  const buffer = buffers[file ?? ''];
  return (
    <Panes id="tests">
      <Panel id="flows" defaultSize="22%" minSize={220}>
        <FlowList
          listing={listing}
          runningFile={running?.run.start.file}
          onRunAll={run && (() => run(listing.folder))}
        />
      </Panel>
      <Divider />
      <Panel id="editor" minSize={400}>
        {problem ? (
          <Failure problem={problem} />
        ) : file !== undefined && buffer ? (
          <FlowPane
            key={file}
            file={file}
            title={listing.flows.find((flow) => flow.file === file)?.shown ?? file}
            buffer={buffer}
            events={latest?.events}
            onRun={run && ((line) => run(file, line))}
          />
        ) : file === undefined ? (
          <Empty icon={FlaskConical} title="No tests in this folder">
            <span>Save any run as a test, record a test manually, or open a folder of Maestro flows.</span>
            <Button onClick={() => show('device')}>Record a test</Button>
          </Empty>
        ) : (
          <Loading>Opening…</Loading>
        )}
      </Panel>
      <Divider />
      <Panel id="results" defaultSize="32%" minSize={320}>
        <ResultsPane running={running} />
      </Panel>
    </Panes>
  );
}
