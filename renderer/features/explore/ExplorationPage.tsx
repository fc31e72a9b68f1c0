import { ArrowLeft, Eye, FileImage, Trash2, ZoomOut } from 'lucide-react';
import { useState, type JSX } from 'react';
import { count } from '#shared/text';
import { call } from '../../api/client';
import { showDevice } from '../../stores/device-store';
import { openExploration, useExplore } from '../../stores/explore-store';
import { exportExploration } from '../../stores/transfer-store';
import { report } from '../../ui/alert';
import { Button, IconButton } from '../../ui/Button';
import { useFollowed } from '../../ui/followed';
import { FormDialog } from '../../ui/FormDialog';
import { useLoaded } from '../../ui/loaded';
import { Failure, Loading } from '../../ui/messages';
import { AppMap } from './AppMap';
import { FindingsPanel } from './FindingsPanel';
import { ScreenPanel } from './ScreenPanel';
import { StateBadges } from './StateBadges';

export function ExplorationPage({ id }: { id: string }): JSX.Element {
  const { value, problem, reload } = useFollowed(
    id,
    () => call('explorations.read', { exploration: id }),
    ({ isRunning }) => isRunning,
  );
  const { exploration, isRunning = false, changes } = value ?? {};
  const { value: coverage } = useLoaded(exploration && !isRunning ? id : undefined, () =>
    call('explorations.coverage', { exploration: id }),
  );
  const selected = useExplore(({ screen }) => exploration?.screens[screen ?? -1]);
  const [isDeleting, setDeleting] = useState(false);
  const [isOverview, setOverview] = useState(false);
  const comparisons = { changes, coverage };

  return (
    <section className="pane" aria-label="Exploration">
      <header>
        <Button variant="quiet" icon={ArrowLeft} onClick={() => openExploration()}>
          Explorations
        </Button>
        <h2 className="ellipsis">{exploration?.build ?? exploration?.start.app}</h2>
        {exploration && (
          <StateBadges
            isRunning={isRunning}
            ending={exploration.ending}
            crashes={exploration.crashes.length}
          />
        )}
        <span className="spacer muted ellipsis" role="status" aria-label="Progress">
          {exploration &&
            [
              `${count(exploration.screens.length, 'screen')}, ${count(exploration.steps, 'step')}`,
              isRunning && exploration.activity,
            ]
              .filter(Boolean)
              .join('. ')}
        </span>
        <IconButton
          icon={ZoomOut}
          label="Make the map smaller"
          aria-pressed={isOverview}
          onClick={() => setOverview(!isOverview)}
        />
        {isRunning && (
          <Button icon={Eye} onClick={() => showDevice(exploration?.devices[0]?.id)}>
            Watch
          </Button>
        )}
        {isRunning && (
          <Button
            variant="danger"
            onClick={() => void call('explorations.stop', { exploration: id }).then(reload, report)}
          >
            Stop
          </Button>
        )}
        {exploration && (
          <Button icon={FileImage} onClick={() => void exportExploration(id)}>
            Export the report
          </Button>
        )}
        {!isRunning && (
          <IconButton icon={Trash2} label="Delete the exploration" onClick={() => setDeleting(true)} />
        )}
      </header>
      {exploration ? (
        <div className="exploration">
          <AppMap
            exploration={exploration}
            comparisons={comparisons}
            selected={selected?.id}
            isOverview={isOverview}
          />
          {selected ? (
            <ScreenPanel
              key={selected.id}
              exploration={exploration}
              screen={selected}
              comparisons={comparisons}
            />
          ) : (
            <FindingsPanel exploration={exploration} isRunning={isRunning} comparisons={comparisons} />
          )}
        </div>
      ) : problem ? (
        <Failure problem={problem} />
      ) : (
        <Loading>Reading the exploration…</Loading>
      )}
      {isDeleting && (
        <FormDialog
          title="Delete this exploration?"
          action="Delete"
          onSubmit={() => call('explorations.delete', { exploration: id }).then(() => openExploration())}
          onClose={() => setDeleting(false)}
        >
          <p>
            Its map is deleted permanently, and so are the crash tests that you have not saved elsewhere. Its
            runs stay.
          </p>
        </FormDialog>
      )}
    </section>
  );
}
