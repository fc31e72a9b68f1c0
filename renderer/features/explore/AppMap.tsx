import { Compass } from 'lucide-react';
import { useEffect, useMemo, useRef, type JSX } from 'react';
import type { Comparisons } from '#shared/explore/changes';
import type { Exploration } from '#shared/explore/exploration';
import { marksOf } from '#shared/explore/findings';
import { CARD, layOut } from '#shared/explore/map-layout';
import { selectScreen } from '../../stores/explore-store';
import { Empty } from '../../ui/messages';
import { Thumbnail } from './Thumbnail';

const MAX_MARKS = 4;

interface AppMapProps {
  exploration: Exploration;
  comparisons: Comparisons;
  selected?: number;
  isOverview: boolean;
}

export function AppMap({ exploration, comparisons, selected, isOverview }: AppMapProps): JSX.Element {
  const { width, height, places, arrows } = useMemo(() => layOut(exploration), [exploration]);
  const map = useRef<HTMLDivElement>(null);
  useEffect(() => {
    map.current
      ?.querySelector('[aria-pressed=true]')
      ?.scrollIntoView({ block: 'nearest', inline: 'nearest' });
  }, [selected]);
  if (exploration.screens.length === 0) return <Empty icon={Compass} title="No screens yet" />;
  return (
    <div
      ref={map}
      className={`app-map ${isOverview ? 'overview' : ''}`}
      role="group"
      aria-label="Map of the app"
    >
      <svg style={{ width, height }} aria-hidden>
        <marker
          id="arrow-head"
          viewBox="0 0 8 8"
          refX={8}
          refY={4}
          markerWidth={6}
          markerHeight={6}
          orient="auto"
        >
          <polygon points="0,0 8,4 0,8" />
        </marker>
        {arrows.map(({ from, to, d, words, isMain }) => (
          <path
            key={`${from} ${to}`}
            d={d}
            className={from === selected || to === selected ? 'selected' : isMain ? undefined : 'other'}
          >
            <title>{words}</title>
          </path>
        ))}
      </svg>
      {exploration.screens.map((screen) => {
        const [marks, { x, y } = { x: 0, y: 0 }] = [
          marksOf(screen, exploration, comparisons),
          places[screen.id],
        ];
        return (
          <button
            key={screen.id}
            className={marks[0]?.tone === 'bad' ? 'has-finding' : undefined}
            style={{ left: x, top: y, ...CARD }}
            aria-pressed={screen.id === selected}
            onClick={() => selectScreen(screen.id)}
          >
            <Thumbnail exploration={exploration.id} screen={screen} />
            <span>
              <strong className="ellipsis" title={screen.title}>
                {screen.title}
              </strong>
              {marks.slice(0, MAX_MARKS).map(({ tone, text }) => (
                <span key={text} className={`badge ${tone}`}>
                  {text}
                </span>
              ))}
            </span>
          </button>
        );
      })}
    </div>
  );
}
