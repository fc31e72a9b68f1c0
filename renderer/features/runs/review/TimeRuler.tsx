import { type JSX, type PointerEvent, useMemo } from 'react';
import type { Run } from '#shared/runs/fold';
import { formatDuration, type TimeCategory, totalOf } from '#shared/runs/times';

// The order in which a step spends its time.
const ORDER: TimeCategory[] = ['model', 'person', 'device'];

interface Span {
  position: number;
  from: number;
  ms: number;
}

function layOut({ timeline, timesAfter }: Run): {
  spans: Span[];
  paths: Record<TimeCategory, string>;
  total: number;
} {
  const paths = { device: '', model: '', person: '' };
  const spans: Span[] = [];
  let total = 0;
  timeline.forEach((entry, position) => {
    if (entry.kind !== 'step') return;
    spans.push({ position, from: total, ms: totalOf(entry.times) });
    for (const party of ORDER) {
      paths[party] += `M${total} 0h${entry.times[party]}v1h${-entry.times[party]}z`;
      total += entry.times[party];
    }
  });
  return { spans, paths, total: total + totalOf(timesAfter) };
}

interface TimeRulerProps {
  run: Run;
  position: number;
  onSelect: (position: number) => void;
}

/** The whole run to scale, coloured by who was being waited for. Dragging along it scrubs through the steps. */
export function TimeRuler({ run, position, onSelect }: TimeRulerProps): JSX.Element {
  const { spans, paths, total } = useMemo(() => layOut(run), [run]);
  const shown = spans.findLast((span) => span.position <= position);
  const percent = (ms: number): string => `${(100 * ms) / (total || 1)}%`;
  const scrub = ({ buttons, clientX, currentTarget, pointerId }: PointerEvent<HTMLElement>): void => {
    if (buttons !== 1) return;
    currentTarget.setPointerCapture(pointerId);
    const { left, width } = currentTarget.getBoundingClientRect();
    onSelect(spans.findLast(({ from }) => from <= (total * (clientX - left)) / width)?.position ?? 0);
  };
  return (
    <div className="row">
      <div className="ruler" aria-hidden onPointerDown={scrub} onPointerMove={scrub}>
        <svg viewBox={`0 0 ${total || 1} 1`} preserveAspectRatio="none">
          {ORDER.map((party) => (
            <path key={party} className={party} d={paths[party]} />
          ))}
        </svg>
        {shown && <span style={{ left: percent(shown.from), width: percent(shown.ms) }} />}
      </div>
      <span className="clock muted">
        {formatDuration(shown?.from ?? 0)} of {formatDuration(total)}
      </span>
    </div>
  );
}
