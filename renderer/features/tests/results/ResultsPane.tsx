import { ArrowRight, SlidersHorizontal } from 'lucide-react';
import type { JSX } from 'react';
import { type FlowResult, formatRate, hasStarted, outcomeOfRate, titleOfResult } from '#shared/flows/results';
import type { FolderEntry } from '#shared/methods/flows';
import { call } from '../../../api/client';
import { RepairCard } from '../../../components/tests/RepairCard';
import { OutcomeBadge } from '../../../components/timeline/Outcome';
import { show } from '../../../stores/app-store';
import { reviewRun } from '../../../stores/library-store';
import { isWaiting, type LiveRun } from '../../../stores/live-store';
import { openSuite } from '../../../stores/suites-store';
import { formatOptions, useTestRuns } from '../../../stores/test-runs';
import { isEdited, useTests } from '../../../stores/tests-store';
import { report } from '../../../ui/alert';
import { Button, IconButton } from '../../../ui/Button';
import { formatDate } from '../../../ui/dates';
import { ResultBadge } from './ResultBadge';

interface ResultsPaneProps {
  /** The open test. */
  entry?: FolderEntry;
  live?: LiveRun;
  onOptions: () => void;
}

/** The latest suite, until a test outside it is opened. Then it shows that test's last result. */
export function ResultsPane({ entry, live, onOptions }: ResultsPaneProps): JSX.Element {
  const { suite: latest, watchedFrom } = useTestRuns();
  const isAboutOthers =
    entry?.kind === 'test' &&
    entry.path !== watchedFrom &&
    !latest?.isRunning &&
    !latest?.files.includes(entry.path);
  const suite = isAboutOthers ? undefined : latest;
  const { results = [], files = [], repeat = 1, total = 0 } = suite ?? {};
  const waits = live && isWaiting(live.run) && !live.run.manual?.isWaiting;
  const active = useTestRuns(({ options }) => formatOptions(options));
  const edited = useTests(({ buffers }) => isEdited(buffers[entry?.path ?? '']));
  const isOwn = suite
    ? !suite.isRunning && !suite.part && files.join() === entry?.path
    : entry?.last !== undefined;
  const hasChanged =
    isOwn &&
    (edited ||
      (entry?.last?.isOutdated === true &&
        (!suite || results.some(({ id }) => id === entry.last?.result.id))));
  const last = suite ? undefined : entry?.last;
  return (
    <section className="pane" aria-label="Results">
      <header>
        <h2>Results</h2>
        <span className="row" role="status" aria-label="Rate">
          {suite?.isRunning && (
            <OutcomeBadge
              outcome={null}
              label={`Running ${Math.min(results.length + 1, total)} of ${total}`}
            />
          )}
          {results.length > 0 && (
            <OutcomeBadge outcome={outcomeOfRate(results)} label={formatRate(results)} />
          )}
          {last && <ResultBadge {...last} />}
        </span>
        <span className="spacer muted ellipsis">{last && formatDate(last.at)}</span>
        {suite?.isRunning ? (
          <Button variant="danger" onClick={() => void call('flows.stop', null).catch(report)}>
            Stop
          </Button>
        ) : (
          <IconButton icon={SlidersHorizontal} label="Run options" onClick={onOptions} />
        )}
      </header>
      <ul className="results scrolls" tabIndex={0} aria-label="Results of the tests">
        {waits && (
          <li>
            <Button variant="primary" onClick={() => show('device')}>
              The run needs your decision
            </Button>
          </li>
        )}
        {active && !suite?.isRunning && <li className="muted">Run options: {active}.</li>}
        {suite?.id !== undefined && total > 1 && (
          <li className="suite-link">
            <div className="row">
              <span className="spacer muted">Saved as a suite run.</span>
              <Button variant="quiet" onClick={() => openSuite(suite.id)}>
                Open the suite run <ArrowRight />
              </Button>
            </div>
          </li>
        )}
        {hasChanged && <li className="muted">The test has changed since this result.</li>}
        {results.filter(hasStarted).map((result, position) => (
          <Result
            key={result.id ?? position}
            result={result}
            isRepeated={repeat > 1}
            offersRepair={results.findLast((other) => other.file === result.file && other.repair) === result}
          />
        ))}
        {last && (
          <Result
            result={{ ...last.result, name: entry?.name ?? '' }}
            isRepeated={last.rate !== undefined}
            offersRepair
          />
        )}
        {suite?.notes.map((note, position) => (
          <li key={position} className="muted">
            {note}
          </li>
        ))}
        {!suite && !last && entry?.kind === 'test' && (
          <li className="muted">
            This test has not run yet. It runs on the device that is shown, and each run is saved.
          </li>
        )}
      </ul>
    </section>
  );
}

/** The path of the test itself says nothing here, and of a sub-flow the name is enough. */
const withShortPlace = (reason: string, file: string): string =>
  reason.replace(
    /^(Not run\. )?(.*?\.(?:ya?ml|json)):(\d+): /,
    (_, notRun: string | undefined, path: string, line: string) =>
      `${notRun ?? ''}${file.endsWith(path) ? 'Line' : `${path.replace(/.*[\\/]/, '')}, line`} ${line}: `,
  );

interface ResultProps {
  result: FlowResult;
  isRepeated: boolean;
  offersRepair: boolean;
}

function Result({ result, isRepeated, offersRepair }: ResultProps): JSX.Element {
  const name = titleOfResult(result);
  const { attempt, outcome, reason, seconds, id, repair, file } = result;
  return (
    <li>
      <div className="row">
        <ResultBadge outcome={outcome} result={result} />
        <strong className="ellipsis">{isRepeated ? `${name} #${attempt}` : name}</strong>
        <span className="spacer" />
        <span className="muted took">{seconds.toFixed(1)} s</span>
        {id && (
          <Button variant="quiet" onClick={() => reviewRun(id)}>
            {outcome === 'failed' ? 'Open the failure' : 'Review'} <ArrowRight />
          </Button>
        )}
      </div>
      <p className="muted">{withShortPlace(reason, file)}</p>
      {id && repair && offersRepair && <RepairCard run={id} repair={repair} />}
    </li>
  );
}
