import { ArrowLeft } from 'lucide-react';
import type { JSX } from 'react';
import type { Comparisons } from '#shared/explore/changes';
import type { Exploration, MappedScreen } from '#shared/explore/exploration';
import { detailsOf, marksOf } from '#shared/explore/findings';
import { selectScreen } from '../../stores/explore-store';
import { IconButton } from '../../ui/Button';
import { CrashItem } from './FindingsPanel';
import { SaveTestButton } from './SaveTestButton';
import { Thumbnail } from './Thumbnail';

interface ScreenPanelProps {
  exploration: Exploration;
  screen: MappedScreen;
  comparisons: Comparisons;
}

export function ScreenPanel({ exploration, screen, comparisons }: ScreenPanelProps): JSX.Element {
  const { id, title, path } = screen;
  return (
    <aside className="explore-panel" aria-label="Selected screen">
      <div className="row">
        <IconButton icon={ArrowLeft} label="Back to the findings" onClick={() => selectScreen()} />
        <h3 className="spacer">{title}</h3>
        <SaveTestButton exploration={exploration.id} of={{ screen: id }} name={`Open ${title}`} />
      </div>
      <p className="screen-marks">
        {marksOf(screen, exploration, comparisons).map(({ tone, text }) => (
          <span key={text} className={`badge ${tone}`}>
            {text}
          </span>
        ))}
      </p>
      <section>
        <h3>How to reach it</h3>
        <ol>
          <li>Start the app{exploration.start.setup && ', and run the setup'}</li>
          {path.map(({ words }, position) => (
            <li key={position}>{words}</li>
          ))}
        </ol>
      </section>
      {exploration.crashes.map(
        (found) =>
          found.screen === id && <CrashItem key={found.signature} exploration={exploration} found={found} />,
      )}
      <Thumbnail exploration={exploration.id} screen={screen} />
      {detailsOf(screen, exploration).map(([heading, items]) => (
        <section key={heading}>
          <h3>{heading}</h3>
          <ul>
            {items.map((text, position) => (
              <li key={position}>{text}</li>
            ))}
          </ul>
        </section>
      ))}
    </aside>
  );
}
