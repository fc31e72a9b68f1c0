import { type JSX, memo, useEffect, useRef, useState } from 'react';
import { type Entry, failingPosition, type Run } from '#shared/runs/fold';
import { call } from '../../../api/client';
import { Bitmap, bitmapOf } from '../../../components/screen/Bitmap';
import { useSavedFrame } from '../../../components/screen/saved-frame';
import { useVirtual } from '../../../ui/virtual';

const [CELL, THUMBNAIL_HEIGHT] = [42, 128];
const WIDE_CELL = 120;
const GAP = 10;
// Screenshots that only scroll past are never read.
const READ_AFTER_MS = 80;

const imageOf = (entry: Entry): string | undefined =>
  ((entry.kind === 'step' && entry.after) || entry.before)?.image;

interface FilmStripProps {
  id: string;
  run: Run;
  position: number;
  onSelect: (position: number) => void;
}

/** What each step left on the screen. It repeats the list of steps, so screen readers pass over it. */
export function FilmStrip(props: FilmStripProps): JSX.Element {
  const { screen } = useSavedFrame(props.id, props.run.timeline[0]?.before).frame ?? {};
  const cell = screen && screen.width > screen.height ? WIDE_CELL : CELL;
  return <Stills key={cell} cell={cell} {...props} />;
}

function Stills({ id, run, position, onSelect, cell }: FilmStripProps & { cell: number }): JSX.Element {
  const scroller = useRef<HTMLDivElement>(null);
  const { timeline } = run;
  const { items, length } = useVirtual(scroller, {
    count: timeline.length,
    size: cell,
    horizontal: true,
    overscan: 2,
  });
  const failing = failingPosition(run);
  useEffect(() => {
    const strip = scroller.current;
    strip?.scrollTo({ left: (position + 0.5) * cell - strip.clientWidth / 2 });
  }, [position, cell]);

  return (
    <div
      ref={scroller}
      className="film"
      aria-hidden
      tabIndex={-1}
      onWheel={({ currentTarget, deltaY }) => currentTarget.scrollBy(deltaY, 0)}
    >
      <div style={{ width: length }}>
        {items.map(({ index, start }) => {
          const entry = timeline[index];
          return (
            <div
              key={index}
              className="still"
              data-selected={index === position}
              data-failing={index === failing}
              style={{ left: start, width: cell - GAP }}
              onClick={() => onSelect(index)}
            >
              <Thumbnail key={entry && imageOf(entry)} run={id} file={entry && imageOf(entry)} />
              {entry?.kind === 'step' && <span>{entry.number}</span>}
            </div>
          );
        })}
      </div>
    </div>
  );
}

const Thumbnail = memo(function Thumbnail({
  run,
  file,
}: {
  run: string;
  file?: string;
}): JSX.Element | undefined {
  const [bitmap, setBitmap] = useState<ImageBitmap>();
  useEffect(() => {
    if (file === undefined) return;
    const read = async (): Promise<void> =>
      setBitmap(await bitmapOf(await call('runs.file', { run, file }), THUMBNAIL_HEIGHT));
    // The step itself says so if its screenshot is damaged.
    const timer = setTimeout(() => void read().catch(() => undefined), READ_AFTER_MS);
    return () => clearTimeout(timer);
  }, [run, file]);
  return bitmap && <Bitmap bitmap={bitmap} />;
});
