import type { JSX } from 'react';
import { goToSuites, type SuitesPlace, useSuites } from '../../stores/suites-store';
import { HistoryPage } from './HistoryPage';
import { ReleasePage } from './ReleasePage';
import { SuiteList } from './SuiteList';
import { SuitePage } from './SuitePage';
import './suites.css';

const tabs: [SuitesPlace['tab'], string][] = [
  ['runs', 'Suite runs'],
  ['history', 'History'],
  ['release', 'Release'],
];

export function SuitesView(): JSX.Element {
  const { tab, suite } = useSuites();
  const pages = (
    <nav className="segments" aria-label="Suite pages">
      {tabs.map(([each, title]) => (
        <button key={each} aria-current={each === tab} onClick={() => goToSuites({ tab: each })}>
          {title}
        </button>
      ))}
    </nav>
  );
  if (tab === 'history') return <HistoryPage pages={pages} />;
  if (tab === 'release') return <ReleasePage pages={pages} />;
  return suite === undefined ? <SuiteList pages={pages} /> : <SuitePage key={suite} id={suite} />;
}
