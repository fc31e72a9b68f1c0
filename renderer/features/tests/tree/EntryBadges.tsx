import type { JSX } from 'react';
import { formatRate, outcomeOfRate } from '#shared/flows/results';
import type { FolderEntry } from '#shared/methods/flows';
import { count } from '#shared/text';
import { OutcomeBadge } from '../../../components/timeline/Outcome';
import { useLive } from '../../../stores/live-store';
import { useTestRuns } from '../../../stores/test-runs';
import { isEdited, useTests } from '../../../stores/tests-store';
import { ResultBadge } from '../results/ResultBadge';

export function EntryBadges({ entry }: { entry: FolderEntry }): JSX.Element {
  const { path, errors, usedBy, excluded, draft, last, tags, automation } = entry;
  const edited = useTests(({ buffers }) => (buffers[path] ? isEdited(buffers[path]) : draft !== undefined));
  const suite = useTestRuns((state) =>
    state.suite?.isRunning && !state.suite.part && state.suite.files.includes(path) ? state.suite : undefined,
  );
  const isRunning = useLive(({ runs }) =>
    Object.values(runs).some(({ run }) => run.start.file === path && !run.ending),
  );
  const results = suite?.results.filter(({ file }) => file === path) ?? [];
  const newest = results.at(-1);
  return (
    <p className="entry-badges">
      {suite && isRunning ? (
        <OutcomeBadge outcome={null} />
      ) : suite && newest ? (
        <ResultBadge
          outcome={outcomeOfRate(results)}
          result={newest}
          rate={suite.repeat > 1 || results.length > 1 ? formatRate(results) : undefined}
        />
      ) : suite ? (
        <span className="badge neutral">Queued</span>
      ) : (
        last && <ResultBadge {...last} isOutdated={last.isOutdated || edited} />
      )}
      {errors > 0 && <span className="badge bad">{count(errors, 'error')}</span>}
      {edited &&
        (draft === 'changed' || draft === 'missing' ? (
          <span className="badge bad">Conflict</span>
        ) : (
          <span className="badge warn">Edited</span>
        ))}
      {automation && (
        <span className={`badge ${automation.automated === automation.steps ? 'active' : 'neutral'}`}>
          {automation.automated} of {automation.steps} automated
        </span>
      )}
      {usedBy.length > 0 && <span className="badge active">Sub-flow</span>}
      {excluded && usedBy.length === 0 && <span className="badge neutral">Not in Run all</span>}
      {tags.map((tag) => (
        <span key={tag} className="muted">
          #{tag}
        </span>
      ))}
    </p>
  );
}
