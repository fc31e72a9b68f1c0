import { Compass } from 'lucide-react';
import { useState, type JSX } from 'react';
import { deviceLabel } from '#shared/devices';
import { explain } from '#shared/errors';
import { count } from '#shared/text';
import { call } from '../../api/client';
import { useDevices } from '../../stores/device-store';
import { openExploration, useExplore } from '../../stores/explore-store';
import { Button } from '../../ui/Button';
import { formatDate } from '../../ui/dates';
import { useFollowed } from '../../ui/followed';
import { Empty, Failure, Loading } from '../../ui/messages';
import { ExplorationPage } from './ExplorationPage';
import { StartDialog } from './StartDialog';
import { StateBadges } from './StateBadges';
import './explore.css';

export function ExploreView(): JSX.Element {
  const id = useExplore(({ exploration }) => exploration);
  return id === undefined ? <ExplorationList /> : <ExplorationPage key={id} id={id} />;
}

function ExplorationList(): JSX.Element {
  const device = useDevices(({ chosen }) => chosen);
  const [isStarting, setStarting] = useState(false);
  const { value, problem } = useFollowed(
    '',
    () => call('explorations.list', null),
    ({ explorations }) => explorations.some(({ isRunning }) => isRunning),
  );
  return (
    <section className="pane" aria-label="Explorations">
      <header>
        <h2>Explorations</h2>
        <span className="spacer" />
        <Button variant="primary" icon={Compass} disabled={!device} onClick={() => setStarting(true)}>
          Explore an app…
        </Button>
      </header>
      {value?.unreadable.slice(0, 3).map((each) => (
        <p key={each.message} className="notice warn">
          {explain(each)}
        </p>
      ))}
      {problem ? (
        <Failure problem={problem} />
      ) : !value ? (
        <Loading>Reading the explorations…</Loading>
      ) : value.explorations.length === 0 ? (
        <Empty icon={Compass} title="No explorations yet">
          <span>
            The explorer operates an app by itself, and skips what is risky. You get a map of the app, and the
            shortest test for each crash. No model is needed.
          </span>
        </Empty>
      ) : (
        <ul className="explorations">
          {value.explorations.map((each) => (
            <li key={each.id}>
              <button onClick={() => openExploration(each.id)}>
                <span className="muted">{formatDate(each.startedAt)}</span>
                <strong className="ellipsis">{each.build ?? each.app}</strong>
                <span className="row">
                  <StateBadges {...each} />
                </span>
                <span>
                  {count(each.screens, 'screen')}, {count(each.steps, 'step')}
                </span>
                <span className="muted ellipsis">{each.devices.map(deviceLabel).join(', ')}</span>
              </button>
            </li>
          ))}
        </ul>
      )}
      {isStarting && device && <StartDialog device={device} onClose={() => setStarting(false)} />}
    </section>
  );
}
