import type { JSX, ReactNode } from 'react';
import type { RunResult, Outcome } from '#shared/runs/events';
import { ProblemText } from '../../ui/messages';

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

export function OutcomeCard({ ending, children }: { ending: RunResult; children?: ReactNode }): JSX.Element {
  const [label, tone] = looks[ending.outcome];
  return (
    <div className={`outcome notice ${tone}`} role="status" aria-label="Outcome">
      <div className="row">
        <h3>{label}</h3>
        <span className="spacer" />
        {children}
      </div>
      {ending.problem ? <ProblemText problem={ending.problem} /> : <p>{ending.reason}</p>}
    </div>
  );
}
