import type { JSX } from 'react';
import { type RunStatus, runStatusOf } from '#shared/runs/filter';
import { OutcomeBadge } from './Outcome';

export const statusNames: Record<RunStatus, string> = {
  passed: 'Passed',
  unverified: 'Unverified',
  failed: 'Failed',
  crashed: 'Crashed',
  error: 'Error',
  stopped: 'Stopped',
  'cut-off': 'Incomplete',
  running: 'Running',
  unreadable: 'Cannot be opened',
};

export function StatusBadge({ run }: { run: Parameters<typeof runStatusOf>[0] }): JSX.Element {
  if (run.unreadable?.code === 'RUN_TOO_NEW') return <span className="badge neutral">Newer format</span>;
  if (run.unreadable) return <span className="badge bad">Damaged</span>;
  return <OutcomeBadge outcome={run.outcome} label={statusNames[runStatusOf(run)]} />;
}
