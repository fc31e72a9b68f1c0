import type { JSX } from 'react';
import { runStatusOf, statusNames } from '#shared/runs/filter';
import { OutcomeBadge } from './Outcome';

export function StatusBadge({ run }: { run: Parameters<typeof runStatusOf>[0] }): JSX.Element {
  if (run.unreadable?.code === 'RUN_TOO_NEW') return <span className="badge neutral">Newer format</span>;
  if (run.unreadable) return <span className="badge bad">Damaged</span>;
  if (runStatusOf(run) === 'crashed') return <OutcomeBadge outcome="failed" label={statusNames.crashed} />;
  return <OutcomeBadge outcome={run.outcome} label={statusNames[runStatusOf(run)]} />;
}
