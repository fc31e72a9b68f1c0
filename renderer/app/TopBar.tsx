import {
  Compass,
  FlaskConical,
  History,
  Info,
  Keyboard,
  ListChecks,
  Moon,
  PackageCheck,
  Search,
  Settings,
  Smartphone,
  Sparkles,
  Sun,
  Zap,
} from 'lucide-react';
import type { JSX } from 'react';
import { namedBackends } from '#shared/devices';
import { DevicePicker } from '../features/devices/DevicePicker';
import { openDialog, openSettings, show, showShortcuts, useApp } from '../stores/app-store';
import { useDevices } from '../stores/device-store';
import { isWaiting, useLive } from '../stores/live-store';
import { changeSettings, useSetup } from '../stores/setup-store';
import { report } from '../ui/alert';
import { Button, IconButton } from '../ui/Button';
import { PALETTE_KEYS } from '../ui/key-names';
import { useKey } from '../ui/keys';

export function TopBar(): JSX.Element {
  const view = useApp((state) => state.view);
  const setup = useSetup((state) => state.setup);
  const waiting = useLive((state) => Object.values(state.runs).some(({ run }) => isWaiting(run)));
  const backends = useDevices(({ chosen, views }) =>
    chosen && !chosen.problem ? views[chosen.id]?.backends : undefined,
  );
  const named = backends ? namedBackends(backends) : [];
  useKey('1', () => show('device'));
  useKey('2', () => show('runs'));
  useKey('3', () => show('tests'));
  useKey('4', () => show('suites'));
  useKey('5', () => show('explore'));
  useKey('alt+left', () => history.back());
  useKey('alt+right', () => history.forward());
  useKey('comma', openSettings);
  useKey('?', () => showShortcuts(true));

  const switchTheme = (): void => {
    const theme = document.documentElement.dataset.theme === 'dark' ? 'light' : 'dark';
    changeSettings({ theme }).catch(report);
  };

  return (
    <header className="top-bar">
      <h1 className="brand">
        <img src="./icon.svg" alt="" />
        Tapwarden
      </h1>
      <nav className="segments" aria-label="Views">
        <button aria-current={view === 'device'} title="Device (1)" onClick={() => show('device')}>
          <Smartphone /> Device
          {waiting && view !== 'device' && (
            <span className="dot warn" role="img" aria-label="waiting for you" />
          )}
        </button>
        <button aria-current={view === 'runs'} title="Runs (2)" onClick={() => show('runs')}>
          <History /> Runs
        </button>
        <button aria-current={view === 'tests'} title="Tests (3)" onClick={() => show('tests')}>
          <FlaskConical /> Tests
        </button>
        <button aria-current={view === 'suites'} title="Suites (4)" onClick={() => show('suites')}>
          <PackageCheck /> Suites
        </button>
        <button aria-current={view === 'explore'} title="Explore (5)" onClick={() => show('explore')}>
          <Compass /> Explore
        </button>
      </nav>
      <DevicePicker />
      {backends && (
        <Button
          variant="quiet"
          icon={named.some(([, { fallback }]) => fallback) ? Info : Zap}
          title={named
            .map(([purpose, { name, fallback = '' }]) => `${purpose}: ${name}. ${fallback}`)
            .join('\n')}
          onClick={() => openDialog('doctor')}
        >
          <span className="ellipsis">
            {backends.tree.name} · {backends.input.name}
          </span>
        </Button>
      )}
      <span className="spacer" />
      {setup && (
        <Button
          variant="quiet"
          icon={setup.planner.kind === 'model' ? Sparkles : ListChecks}
          title="The planner proposes the actions. Choose a model in Settings."
          onClick={openSettings}
        >
          <span className="ellipsis">{setup.planner.name}</span>
        </Button>
      )}
      <IconButton
        icon={Search}
        label="Command palette"
        title={`Command palette (${PALETTE_KEYS})`}
        onClick={() => openDialog('palette')}
      />
      <IconButton
        icon={Keyboard}
        label="Keyboard shortcuts"
        shortcut="?"
        onClick={() => showShortcuts(true)}
      />
      <button
        className="button quiet icon-only"
        aria-label="Switch between light and dark"
        title="Light or dark"
        onClick={switchTheme}
      >
        <Moon className="only-light" />
        <Sun className="only-dark" />
      </button>
      <IconButton icon={Settings} label="Settings" shortcut="," onClick={openSettings} />
    </header>
  );
}
