import { SearchX } from 'lucide-react';
import { type JSX, useEffect, useMemo, useState } from 'react';
import { causeOf } from '#shared/suites/causes';
import { type GridCell, gridOf } from '#shared/suites/grid';
import type { Suite } from '#shared/suites/suite';
import { comparable } from '#shared/text';
import { call } from '../../api/client';
import { Bitmap, bitmapOf } from '../../components/screen/Bitmap';
import { reviewRun } from '../../stores/library-store';
import { Checkbox } from '../../ui/fields';
import { Empty } from '../../ui/messages';
import { StatusBadge } from './parts';
import { Rows } from './Rows';

const THUMBNAIL_HEIGHT = 170;
// Screenshots that only scroll past are never read.
const READ_AFTER_MS = 80;

/** Tests and rows by devices and conditions, with the last screens side by side. */
export function ResultGrid({ suite }: { suite: Suite }): JSX.Element {
  const { columns, rows } = useMemo(() => gridOf(suite), [suite]);
  const [search, setSearch] = useState('');
  const [hidesPassed, setHidesPassed] = useState(false);
  const [showsScreens, setShowsScreens] = useState(true);
  const wanted = comparable(search);
  const shown = rows.filter(
    ({ title, caseId = '', status }) =>
      !(hidesPassed && status === 'passed') && (!wanted || comparable(`${caseId} ${title}`).includes(wanted)),
  );
  return (
    <>
      <div className="suite-tools row" role="search" aria-label="Find results">
        <input
          type="search"
          aria-label="Search the results"
          placeholder="Search"
          value={search}
          onChange={({ target }) => setSearch(target.value)}
        />
        <Checkbox checked={hidesPassed} onValue={setHidesPassed}>
          Hide passed tests
        </Checkbox>
        <Checkbox checked={showsScreens} onValue={setShowsScreens}>
          Screenshots
        </Checkbox>
      </div>
      {shown.length === 0 ? (
        <Empty icon={SearchX} title="No result matches" />
      ) : (
        <Rows
          key={String(showsScreens)}
          label="Results"
          headers={['Test', ...columns]}
          columns={`260px repeat(${columns.length}, minmax(230px, 1fr))`}
          rows={shown}
          height={showsScreens ? THUMBNAIL_HEIGHT + 18 : 60}
          cellsOf={({ title, caseId, cells }) => [
            <span className="test-title" title={title}>
              <span className="muted">{caseId}</span> {title}
            </span>,
            ...cells.map((cell) => cell && <Cell cell={cell} suite={suite} showsScreen={showsScreens} />),
          ]}
        />
      )}
    </>
  );
}

function Cell({
  cell: { status, label, result },
  suite,
  showsScreen,
}: {
  cell: GridCell;
  suite: Suite;
  showsScreen: boolean;
}): JSX.Element {
  const { id, frame, seconds, device, reason, tries } = result;
  const isWaiting = suite.state === 'running' && status === 'not-run';
  const detail =
    status === 'flaky' && tries?.[0]
      ? `First try: ${causeOf(tries[0])}`
      : status === 'passed'
        ? /\d+ by a (tester|model)/.test(reason) && reason
        : id !== undefined || status === 'error'
          ? causeOf(result)
          : '';
  return (
    <button
      className="result-cell"
      disabled={id === undefined}
      title={[reason, ...(result.judgements ?? [])].join('\n')}
      onClick={() => id && reviewRun(id)}
    >
      {showsScreen && id && frame?.image && <Thumbnail key={frame.image} run={id} file={frame.image} />}
      <span>
        <StatusBadge status={status} label={isWaiting ? 'Waiting' : label} />{' '}
        <span className="muted">
          {id && `${seconds.toFixed(1)} s`}
          {!suite.eachDevice && suite.devices.length > 1 && device && ` on ${device}`}
        </span>
        <br />
        {detail}
      </span>
    </button>
  );
}

function Thumbnail({ run, file }: { run: string; file: string }): JSX.Element | undefined {
  const [bitmap, setBitmap] = useState<ImageBitmap>();
  useEffect(() => {
    // The run may have been deleted, and its result stays.
    const read = (): void =>
      void call('runs.file', { run, file })
        .then((png) => bitmapOf(png, THUMBNAIL_HEIGHT * devicePixelRatio))
        .then(setBitmap, () => undefined);
    const timer = setTimeout(read, READ_AFTER_MS);
    return () => clearTimeout(timer);
  }, [run, file]);
  return bitmap && <Bitmap bitmap={bitmap} role="img" aria-label="The last screen" />;
}
