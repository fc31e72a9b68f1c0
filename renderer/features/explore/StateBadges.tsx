import type { JSX } from 'react';
import { formatCrashCount, type ExplorationSummary } from '#shared/explore/exploration';

const UNFINISHED: Partial<Record<string, string>> = { error: 'Error', stopped: 'Stopped' };

export function StateBadges({
  isRunning,
  ending,
  crashes,
}: Pick<ExplorationSummary, 'isRunning' | 'ending' | 'crashes'>): JSX.Element {
  const state = ending ? UNFINISHED[ending.outcome] : isRunning ? 'Running' : 'Incomplete';
  return (
    <>
      {state && <span className={`badge ${state === 'Running' ? 'active' : 'warn'}`}>{state}</span>}
      {(crashes > 0 || !state) && (
        <span className={`badge ${crashes > 0 ? 'bad' : 'neutral'}`}>{formatCrashCount(crashes)}</span>
      )}
    </>
  );
}
