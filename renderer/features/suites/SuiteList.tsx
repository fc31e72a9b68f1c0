import type { JSX, ReactNode } from 'react';
import { explain } from '#shared/errors';
import { buildLabel, formatDevices, type SuiteSummary } from '#shared/suites/suite';
import { call } from '../../api/client';
import { openSuite } from '../../stores/suites-store';
import { formatDate } from '../../ui/dates';
import { Counts, NoSuites, Pending } from './parts';
import { Rows } from './Rows';
import { useResults } from './use-results';

export const StateBadge = ({ state }: Pick<SuiteSummary, 'state'>): ReactNode =>
  state !== 'finished' && (
    <span className={`badge ${state === 'running' ? 'active' : 'warn'}`}>
      {state === 'running' ? 'Running' : 'Incomplete'}
    </span>
  );

export function SuiteList({ pages }: { pages: ReactNode }): JSX.Element {
  const { value, problem } = useResults(
    '',
    () => call('suites.list', null),
    ({ suites }) => suites.some(({ state }) => state === 'running'),
  );
  return (
    <section className="pane" aria-label="Suite runs">
      <header>{pages}</header>
      {value?.unreadable.slice(0, 3).map((each) => (
        <p key={each.id} className="notice warn">
          {explain(each.problem)}
        </p>
      ))}
      {!value ? (
        <Pending problem={problem} />
      ) : value.suites.length === 0 ? (
        <NoSuites />
      ) : (
        <Rows
          label="Suite runs"
          headers={['Started', 'Build', 'Results', 'Tests', 'Devices']}
          columns="150px minmax(160px, 2fr) minmax(240px, 3fr) minmax(100px, 1fr) minmax(100px, 1fr)"
          rows={value.suites}
          height={44}
          cellsOf={(suite) => [
            <button className="link" onClick={() => openSuite(suite.id)}>
              {formatDate(suite.startedAt)}
            </button>,
            <span className="ellipsis">{buildLabel(suite.build)}</span>,
            <>
              <StateBadge state={suite.state} />
              <Counts counts={suite.counts} />
            </>,
            <span className="ellipsis" title={suite.paths.join('\n')}>
              {suite.paths.map((path) => path.replace(/.*[\\/]/, '')).join(', ')}
            </span>,
            <span className="ellipsis" title={formatDevices(suite)}>
              {suite.devices.join(', ')}
            </span>,
          ]}
        />
      )}
    </section>
  );
}
