import { StickyNote, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { runStatusOf } from '#shared/runs/filter';
import { type ListedRun, titleOf } from '#shared/runs/summary';
import { formatDuration } from '#shared/runs/times';
import { StatusBadge } from '../../../components/timeline/StatusBadge';
import type { ColumnName, SortOrder } from '../../../stores/library-store';
import { formatDate } from '../../../ui/dates';

interface Column {
  cell: (run: ListedRun, devices: Map<string, string>) => ReactNode;
  sortKey: (run: ListedRun) => string | number;
  numeric?: boolean;
}

const MAX_TAGS_SHOWN = 3;

const line = (text: string): ReactNode => (
  <span className="ellipsis" title={text}>
    {text}
  </span>
);

function runCell(run: ListedRun): ReactNode {
  const { tags, notes, importedAt, unreadable, unreadableAnnotations } = run;
  return (
    <>
      {line(unreadable && !run.title ? unreadable.message : titleOf(run))}
      {Object.keys(notes).length > 0 && <StickyNote role="img" aria-hidden={false} aria-label="Has notes" />}
      {unreadableAnnotations && (
        <TriangleAlert role="img" aria-hidden={false} aria-label="Its title, tags and notes cannot be read" />
      )}
      {importedAt !== undefined && <span className="badge neutral">Imported</span>}
      {tags.slice(0, MAX_TAGS_SHOWN).map((tag) => (
        <span key={tag} className="badge active tag">
          {line(tag)}
        </span>
      ))}
      {tags.length > MAX_TAGS_SHOWN && (
        <span className="badge active" title={tags.join(', ')}>
          +{tags.length - MAX_TAGS_SHOWN}
        </span>
      )}
    </>
  );
}

/** Why a run did not pass. The folders of a test's file would fill the cell. */
const reasonOf = ({ outcome, reason }: ListedRun): string =>
  outcome === 'failed' || outcome === 'error' || outcome === 'stopped'
    ? reason.replace(/^.*?\.(?:ya?ml|json):(\d+): /, 'Line $1: ')
    : '';

/** A name for each device, by its id. Devices of one model get their ids first, where a narrow cell still shows them. */
export function deviceNames(runs: ListedRun[]): Map<string, string> {
  const names = new Map(runs.map(({ deviceId, device }) => [deviceId, device]));
  const all = [...names.values()];
  return new Map(
    [...names].map(([id, name]) => [
      id,
      all.indexOf(name) === all.lastIndexOf(name) ? name : `${id} (${name})`,
    ]),
  );
}

export const columns: Record<ColumnName, Column> = {
  Run: { cell: runCell, sortKey: titleOf },
  Outcome: { cell: (run) => <StatusBadge run={run} />, sortKey: runStatusOf },
  Reason: { cell: (run) => line(reasonOf(run)), sortKey: reasonOf },
  App: { cell: ({ apps }) => line(apps.join(', ')), sortKey: ({ apps }) => apps.join() },
  Device: {
    cell: ({ deviceId, simulated }, devices) => (
      <>
        {line(devices.get(deviceId) ?? '')}
        {simulated && <span className="badge neutral">Simulated</span>}
      </>
    ),
    sortKey: ({ device, deviceId }) => `${device} ${deviceId}`,
  },
  Duration: {
    cell: ({ seconds }) => seconds !== undefined && formatDuration(seconds * 1000),
    sortKey: ({ seconds = 0 }) => seconds,
    numeric: true,
  },
  Date: {
    cell: ({ startedAt }) => startedAt && line(formatDate(startedAt)),
    sortKey: ({ startedAt }) => Date.parse(startedAt) || 0,
    numeric: true,
  },
};
export const columnNames = Object.keys(columns) as ColumnName[];

export function inOrder(runs: ListedRun[], { by, descending }: SortOrder): ListedRun[] {
  const { sortKey } = columns[by];
  const compare = (a: string | number, b: string | number): number =>
    typeof a === 'number' ? a - Number(b) : a.localeCompare(String(b));
  return runs
    .map((run) => ({ run, key: sortKey(run) }))
    .sort((a, b) => (descending ? compare(b.key, a.key) : compare(a.key, b.key)))
    .map(({ run }) => run);
}
