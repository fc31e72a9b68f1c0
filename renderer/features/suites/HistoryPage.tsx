import { type JSX, type ReactNode, useState } from 'react';
import { formatSeconds, type Overview, percent } from '#shared/suites/history';
import { type Status, statuses, statusNames, statusTones } from '#shared/suites/suite';
import { comparable, count } from '#shared/text';
import { call } from '../../api/client';
import { reviewRun } from '../../stores/library-store';
import { Select } from '../../ui/fields';
import { useLoaded } from '../../ui/loaded';
import { CloseFooter, Modal } from '../../ui/Modal';
import { NoSuites, Pending, StatusBadge } from './parts';
import { Rows } from './Rows';
import { useResults } from './use-results';

type Test = Overview['tests'][number];

const statusesOf = (test: Test): Status[] =>
  Array.from(test.statuses, (digit) => statuses[Number(digit)] ?? 'not-run');

export function HistoryPage({ pages }: { pages: ReactNode }): JSX.Element {
  const [app, setApp] = useState<string>();
  const [search, setSearch] = useState('');
  const [order, setOrder] = useState<'name' | 'flakeRate'>('name');
  const [opened, open] = useState<Test>();
  const { value: history, problem } = useResults(String(app), () => call('suites.overview', { app }));
  const wanted = comparable(search);
  const tests = (history?.tests ?? [])
    .filter(({ name, caseId = '' }) => !wanted || comparable(`${caseId} ${name}`).includes(wanted))
    .sort((a, b) => (order === 'flakeRate' && b.flakeRate - a.flakeRate) || a.name.localeCompare(b.name));
  return (
    <section className="pane" aria-label="History">
      <header>{pages}</header>
      {!history ? (
        <Pending problem={problem} />
      ) : history.apps.length === 0 ? (
        <NoSuites />
      ) : (
        <>
          <div className="suite-tools row" role="search" aria-label="Find tests">
            <input
              type="search"
              aria-label="Search the tests"
              placeholder="Search"
              value={search}
              onChange={({ target }) => setSearch(target.value)}
            />
            <Select
              aria-label="App"
              value={history.app}
              options={history.apps}
              titleOf={(each) => each || 'Unknown app'}
              onValue={setApp}
            />
            <Select
              aria-label="Order"
              value={order}
              options={{ name: 'By name', flakeRate: 'Most flaky first' }}
              onValue={setOrder}
            />
          </div>
          <Rows
            label="Tests by build"
            headers={[
              'Test',
              'Latest',
              `Results in ${count(history.builds.length, 'build')}, newest last`,
              'Flake rate',
              'Duration',
            ]}
            columns="minmax(200px, 1fr) 100px minmax(330px, 2fr) 90px 190px"
            rows={tests}
            height={36}
            cellsOf={(test) => [
              <button className="link ellipsis" title={test.name} onClick={() => open(test)}>
                {test.caseId} {test.name}
              </button>,
              <StatusBadge status={statusesOf(test).at(-1) ?? 'not-run'} />,
              <Strip test={test} builds={history.builds} onClick={() => open(test)} />,
              percent(test.flakeRate),
              <Durations test={test} />,
            ]}
          />
          {opened && <TestHistory test={opened} app={history.app} onClose={() => open(undefined)} />}
        </>
      )}
    </section>
  );
}

/** The dialog has the same in words. A failure is taller, so that colour is not the only sign. */
const Strip = ({
  test,
  builds,
  onClick,
}: {
  test: Test;
  builds: string[];
  onClick: () => void;
}): JSX.Element => (
  <span className="history-strip" aria-hidden onClick={onClick}>
    {statusesOf(test).map((status, at) => (
      <span key={at} className={statusTones[status]} title={`${builds[at] ?? ''}: ${statusNames[status]}`} />
    ))}
  </span>
);

function Durations({ test }: { test: Test }): JSX.Element {
  const times = test.seconds.split(',').filter(Boolean).map(Number);
  const longest = Math.max(0.001, ...times);
  return (
    <>
      <svg
        className="history-durations"
        viewBox={`0 0 ${Math.max(1, times.length - 1)} 1`}
        preserveAspectRatio="none"
        aria-hidden
      >
        <polyline points={times.map((seconds, at) => `${at},${1 - seconds / longest}`).join(' ')} />
      </svg>
      {formatSeconds(times.at(-1))}
    </>
  );
}

function TestHistory({ test, app, onClose }: { test: Test; app: string; onClose: () => void }): JSX.Element {
  const { value, problem } = useLoaded(test.test, () => call('suites.history', { app, test: test.test }));
  const rows = (value?.tests[0]?.results ?? [])
    .flatMap((cell, at) => (cell ? { ...cell, build: value?.builds[at] } : []))
    .reverse();
  return (
    <Modal title={test.name} onClose={onClose}>
      <p className="muted">It both passed and failed in {percent(test.flakeRate)} of its builds.</p>
      {!value && <Pending problem={problem} />}
      <ul className="release-items" aria-label="Results by build">
        {rows.map(({ build, status, seconds, run }) => (
          <li key={build} className="row">
            <StatusBadge status={status} />
            <span className="spacer">{build}</span>
            <span className="muted">{formatSeconds(seconds)}</span>
            {run && (
              <button className="link" onClick={() => reviewRun(run)}>
                Open
              </button>
            )}
          </li>
        ))}
      </ul>
      <CloseFooter />
    </Modal>
  );
}
