import {
  ArrowLeft,
  ChevronDown,
  FileArchive,
  FileCode,
  FileImage,
  FileSpreadsheet,
  type LucideIcon,
  Play,
  RotateCw,
} from 'lucide-react';
import { type JSX, useMemo } from 'react';
import { linkFor } from '#shared/bugs';
import type { SuiteFormat } from '#shared/methods/suites';
import { groupByCause } from '#shared/suites/causes';
import { needsTester } from '#shared/suites/fold';
import { buildLabel, formatDevices, statusOf, type Suite, worstStatus } from '#shared/suites/suite';
import { count } from '#shared/text';
import { call } from '../../api/client';
import { BugLink } from '../../components/bugs/BugLink';
import { show } from '../../stores/app-store';
import { useDevices } from '../../stores/device-store';
import { reviewRun, showRunsOf } from '../../stores/library-store';
import { openSuite } from '../../stores/suites-store';
import { runEarlier, useTestRuns } from '../../stores/test-runs';
import { exportSuite } from '../../stores/transfer-store';
import { report } from '../../ui/alert';
import { Button } from '../../ui/Button';
import { formatDate } from '../../ui/dates';
import { useLoaded } from '../../ui/loaded';
import { Menu } from '../../ui/Menu';
import { Counts, Pending, StatusBadge } from './parts';
import { ResultGrid } from './ResultGrid';
import { StateBadge } from './SuiteList';
import { useResults } from './use-results';

const MAX_CAUSES = 100;

const formats: [format: SuiteFormat, name: string, purpose: string, icon: LucideIcon][] = [
  ['html', 'HTML report', 'One page with the grid, which opens offline', FileImage],
  ['junit', 'JUnit', 'With case ids, for TestRail and Xray', FileCode],
  ['xlsx', 'XLSX', 'One row for each result', FileSpreadsheet],
  ['csv', 'CSV', 'One row for each result', FileSpreadsheet],
  ['zip', 'Zip', 'With its runs, for “tapwarden suites merge”', FileArchive],
];

export function SuitePage({ id }: { id: string }): JSX.Element {
  const { value: suite, problem } = useResults(
    id,
    () => call('suites.read', { suite: id }),
    ({ state }) => state === 'running',
  );
  return (
    <section className="pane" aria-label="Suite run">
      <header>
        <Button variant="quiet" icon={ArrowLeft} onClick={() => openSuite()}>
          Suite runs
        </Button>
        <h2 className="ellipsis">{suite && buildLabel(suite.build)}</h2>
        {suite && <StateBadge state={suite.state} />}
        <span className="spacer" />
        {suite && <Actions suite={suite} />}
      </header>
      {suite ? (
        <>
          <p className="suite-facts row" role="status" aria-label="Totals">
            <Counts counts={suite.counts} />
            <span className="muted ellipsis" title={formatDevices(suite)}>
              {[
                formatDate(suite.startedAt),
                formatDevices(suite),
                suite.skipped.length > 0 && `${count(suite.skipped.length, 'file')} skipped`,
              ]
                .filter(Boolean)
                .join(' · ')}
            </span>
          </p>
          <Causes suite={suite} />
          <ResultGrid suite={suite} />
        </>
      ) : (
        <Pending problem={problem} />
      )}
    </section>
  );
}

function Actions({ suite }: { suite: Suite }): JSX.Element {
  const { id, state, results, mergedFrom } = suite;
  const device = useDevices(({ chosen }) => chosen?.id);
  const own = useTestRuns((now) => (now.suite?.isRunning ? now.suite : undefined));
  const canRun = device !== undefined && !own && state !== 'running' && !mergedFrom;
  const hasManualSteps = results.some(needsTester);
  const resume = async (): Promise<void> => {
    await runEarlier(device ?? '', { resume: id });
    if (hasManualSteps) show('device');
  };
  const runFailed = async (): Promise<void> => {
    await runEarlier(device ?? '', { onlyFailed: id });
    openSuite(useTestRuns.getState().suite?.id);
  };
  return (
    <>
      {own?.id === id && (
        <Button variant="danger" onClick={() => void call('flows.stop', null).catch(report)}>
          Stop
        </Button>
      )}
      {canRun && (state === 'incomplete' || hasManualSteps) && (
        <Button
          variant="primary"
          icon={Play}
          title="Runs the tests that have not run, and those that need a tester"
          onClick={({ detail }) => detail < 2 && void resume().catch(report)}
        >
          Resume
        </Button>
      )}
      {canRun && results.some(({ outcome }) => outcome === 'failed' || outcome === 'error') && (
        <Button icon={RotateCw} onClick={({ detail }) => detail < 2 && void runFailed().catch(report)}>
          Run the failed tests
        </Button>
      )}
      <Button variant="quiet" onClick={() => showRunsOf({ suite: [id, ...(mergedFrom ?? [])].join() })}>
        Show its runs
      </Button>
      <Menu
        items={formats.map(([format, name, purpose, icon]) => ({
          name,
          purpose,
          icon,
          onSelect: () => exportSuite(id, format),
        }))}
      >
        <Button>
          Export <ChevronDown />
        </Button>
      </Menu>
    </>
  );
}

function Causes({ suite: { results } }: { suite: Suite }): JSX.Element | null {
  const groups = useMemo(() => groupByCause(results), [results]);
  const { value: links = [] } = useLoaded('', () => call('bugs.links', null));
  if (groups.length === 0) return null;
  return (
    <ul className="suite-causes" aria-label="Failures by cause" tabIndex={0}>
      {groups.slice(0, MAX_CAUSES).map(({ cause, results: own }, position) => {
        const [run, bug] = [
          own.find(({ id }) => id)?.id,
          own.map((result) => linkFor(links, result)).find(Boolean),
        ];
        const names = [...new Set(own.map(({ name }) => name))].join(', ');
        return (
          <li key={position} className="row">
            <StatusBadge status={worstStatus(own.map(statusOf))} label={count(own.length, 'result')} />
            <strong className="ellipsis" title={cause}>
              {cause}
            </strong>
            <span className="spacer muted ellipsis" title={names}>
              {names}
            </span>
            {bug && <BugLink url={bug.url}>Known bug</BugLink>}
            {run && (
              <button className="link" onClick={() => reviewRun(run)}>
                Open
              </button>
            )}
          </li>
        );
      })}
      {groups.length > MAX_CAUSES && (
        <li className="muted">The HTML report has {count(groups.length - MAX_CAUSES, 'more cause')}.</li>
      )}
    </ul>
  );
}
