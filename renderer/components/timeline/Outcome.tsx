import type { JSX, ReactNode } from 'react';
import type { Outcome, RunResult } from '#shared/runs/events';
import { statusNames } from '#shared/runs/filter';
import type { Run } from '#shared/runs/fold';
import { ProblemText } from '../../ui/messages';
import { AcceptChecksButton } from './AcceptChecksButton';

const looks: Record<Outcome, [label: string, tone: string]> = {
  passed: ['Passed', 'good'],
  unverified: ['Unverified', 'neutral'],
  failed: ['Failed', 'bad'],
  error: ['Error', 'bad'],
  stopped: ['Stopped', 'warn'],
};

export function OutcomeBadge({ outcome, label }: { outcome: Outcome | null; label?: string }): JSX.Element {
  const [name, tone] = outcome ? looks[outcome] : ['Running', 'active'];
  return <span className={`badge ${tone}`}>{label ?? name}</span>;
}

interface OutcomeCardProps {
  ending: RunResult;
  run: Run;
  children?: ReactNode;
}

export function OutcomeCard({ ending, run, children }: OutcomeCardProps): JSX.Element {
  const [label, tone] = looks[ending.outcome];
  return (
    <div className={`outcome notice ${tone}`} role="status" aria-label="Outcome">
      <div className="row">
        <h3>{run.crashed ? statusNames.crashed : label}</h3>
        <span className="spacer" />
        {children}
      </div>
      {ending.problem ? <ProblemText problem={ending.problem} /> : <p>{ending.reason}</p>}
      <AcceptChecksButton run={run} />
    </div>
  );
}
