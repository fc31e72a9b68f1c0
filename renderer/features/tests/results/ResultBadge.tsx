import type { JSX } from 'react';
import type { LastResult } from '#shared/flows/results';
import { statusNames, statusOf } from '#shared/suites/suite';
import { OutcomeBadge } from '../../../components/timeline/Outcome';

/** With the same names as in the list of runs. A result of an earlier text has no colour. */
export function ResultBadge({
  outcome,
  result,
  rate,
  isOutdated,
}: Pick<LastResult, 'outcome' | 'result' | 'rate'> & { isOutdated?: boolean }): JSX.Element {
  const label = rate ?? (outcome === 'stopped' ? 'Stopped' : statusNames[statusOf({ ...result, outcome })]);
  return isOutdated ? (
    <span className="badge neutral">{label} before a change</span>
  ) : (
    <OutcomeBadge outcome={outcome} label={label} />
  );
}
