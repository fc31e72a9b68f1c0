import type { JSX } from 'react';
import { deviceLabel } from '#shared/devices';
import { formatChanges, formatCoverage, type Comparisons } from '#shared/explore/changes';
import { formatReproduction, type Exploration, type FoundCrash } from '#shared/explore/exploration';
import { screenFindings, warningsOf } from '#shared/explore/findings';
import { headline } from '#shared/text';
import { selectScreen } from '../../stores/explore-store';
import { reviewRun } from '../../stores/library-store';
import { Button } from '../../ui/Button';
import { formatDate } from '../../ui/dates';
import { SaveTestButton } from './SaveTestButton';

const MAX_SHOWN_STEPS = 12;

export function CrashItem({
  exploration,
  found,
  isNew,
}: {
  exploration: Exploration;
  found: FoundCrash;
  isNew?: boolean;
}): JSX.Element {
  const { crash, path, screen, run, signature } = found;
  const shown = path.slice(-MAX_SHOWN_STEPS);
  return (
    <article aria-label={crash.headline}>
      <h3>
        {isNew && <span className="badge bad">New</span>} {crash.headline}
      </h3>
      <p className="muted">
        {formatReproduction(found)}
        {screen !== undefined && (
          <>
            , on{' '}
            <button className="link" onClick={() => selectScreen(screen)}>
              {exploration.screens[screen]?.title}
            </button>
          </>
        )}
      </p>
      <ol start={path.length - shown.length + 1}>
        {shown.map((words, position) => (
          <li key={position}>{words}</li>
        ))}
      </ol>
      <div className="row">
        <Button onClick={() => reviewRun(run)}>Open the run</Button>
        <SaveTestButton
          exploration={exploration.id}
          of={{ crash: signature }}
          name={`Does not crash: ${headline(crash.headline.replace(/^([a-z]\w*\.)+/, ''), 60)}`}
        />
      </div>
    </article>
  );
}

interface FindingsPanelProps {
  exploration: Exploration;
  isRunning: boolean;
  comparisons: Comparisons;
}

export function FindingsPanel({
  exploration,
  isRunning,
  comparisons: { changes, coverage },
}: FindingsPanelProps): JSX.Element {
  const { crashes, screens, startedAt, devices, seed } = exploration;
  const facts = [
    `${formatDate(startedAt)}, on ${devices.map(deviceLabel).join(', ')}, with the seed ${seed}.`,
    ...(coverage ? [formatCoverage(coverage, screens.length)] : []),
    ...(changes ? formatChanges(changes) : []),
  ];
  const skipping = screens.filter(({ skipped }) => skipped.length > 0);
  return (
    <aside className="explore-panel" aria-label="Findings" tabIndex={0}>
      {warningsOf(exploration, isRunning).map((text) => (
        <p key={text} className="notice warn">
          {text}
        </p>
      ))}
      <div className="muted">
        {facts.map((text) => (
          <p key={text}>{text}</p>
        ))}
      </div>
      {crashes.map((found) => (
        <CrashItem
          key={found.signature}
          exploration={exploration}
          found={found}
          isNew={changes?.newCrashes.includes(found.signature)}
        />
      ))}
      {screenFindings(exploration).map(({ screen, text }) => (
        <button key={`${screen} ${text}`} className="link" onClick={() => selectScreen(screen)}>
          {text}
        </button>
      ))}
      {skipping.length > 0 && (
        <section>
          <h3>Skipped</h3>
          <ul>
            {skipping.map(({ id, title, skipped }) => (
              <li key={id}>
                <button className="link" onClick={() => selectScreen(id)}>
                  {title}
                </button>
                : {skipped.map(({ words }) => words).join(', ')}
              </li>
            ))}
          </ul>
        </section>
      )}
    </aside>
  );
}
