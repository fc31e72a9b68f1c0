import { type JSX, memo, useEffect, useRef } from 'react';
import { type Entry, failingPosition, type Run } from '../../shared/runs/fold';
import { call } from '../api/client';
import { useVirtual } from '../ui/virtual';

const [CELL, THUMBNAIL_HEIGHT] = [42, 128];
// Pictures that only scroll past are never read.
const READ_AFTER_MS = 80;

const pictureOf = (entry: Entry): string | undefined =>
  ((entry.kind === 'step' && entry.after) || entry.before)?.image;

interface FilmStripProps {
  id: string;
  run: Run;
  position: number;
  onSelect: (position: number) => void;
}

/** What each step left on the screen. It repeats the list of steps, so screen readers pass over it. */
export function FilmStrip({ id, run, position, onSelect }: FilmStripProps): JSX.Element {
  const scroller = useRef<HTMLDivElement>(null);
  const { timeline } = run;
  const { items, length } = useVirtual(scroller, {
    count: timeline.length,
    size: CELL,
    horizontal: true,
    overscan: 2,
  });
  const failing = failingPosition(run);
  useEffect(() => {
    const strip = scroller.current;
    strip?.scrollTo({ left: (position + 0.5) * CELL - strip.clientWidth / 2 });
  }, [position]);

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
              style={{ left: start }}
              onClick={() => onSelect(index)}
            >
              <Thumbnail run={id} file={entry && pictureOf(entry)} />
              {entry?.kind === 'step' && <span>{entry.number}</span>}
            </div>
          );
        })}
      </div>
    </div>
  );
}

/** Only the small copy stays in memory. */
const Thumbnail = memo(function Thumbnail({ run, file }: { run: string; file?: string }): JSX.Element {
  const ref = useRef<HTMLCanvasElement>(null);
  useEffect(() => {
    if (file === undefined) return;
    const draw = async (): Promise<void> => {
      const png = (await call('runs.file', { run, file })) as Uint8Array<ArrayBuffer>;
      const small = await createImageBitmap(new Blob([png]), {
        resizeHeight: THUMBNAIL_HEIGHT,
        resizeQuality: 'medium',
      });
      const canvas = ref.current;
      if (canvas) Object.assign(canvas, { width: small.width, height: small.height });
      canvas?.getContext('2d')?.drawImage(small, 0, 0);
      small.close();
    };
    // The step itself says so if its picture is damaged.
    const timer = setTimeout(() => void draw().catch(() => undefined), READ_AFTER_MS);
    return () => clearTimeout(timer);
  }, [run, file]);
  return <canvas ref={ref} width={1} height={1} />;
});
