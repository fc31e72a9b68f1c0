import { X } from 'lucide-react';
import { type JSX, useEffect } from 'react';
import { ActionDialog } from '../actions/ActionDialog';
import { DoctorDialog } from '../connection/DoctorDialog';
import { WifiDialog } from '../connection/WifiDialog';
import { useDevices } from '../devices/device-store';
import { DeviceTabs } from '../devices/DeviceTabs';
import { DumpView } from '../dump/DumpView';
import { LibraryView } from '../library/LibraryView';
import { LiveView } from '../live/LiveView';
import { SettingsDialog } from '../settings/SettingsDialog';
import { useSetup } from '../settings/setup-store';
import { SaveTestDialog } from '../tests/SaveTestDialog';
import { useTests } from '../tests/tests-store';
import { TestsView } from '../tests/TestsView';
import { IconButton } from '../ui/Button';
import { ProblemText } from '../ui/messages';
import { dismissAlert, useApp } from './app-store';
import './app.css';
import { DropZone } from './DropZone';
import { TopBar } from './TopBar';

export function App(): JSX.Element {
  const { view, dialog, alert } = useApp();
  const device = useDevices((state) => state.chosen);
  const saving = useTests((state) => state.saving);
  const theme = useSetup((state) => state.setup?.settings.theme ?? 'system');

  useEffect(() => {
    const system = matchMedia('(prefers-color-scheme: dark)');
    const apply = (): void => {
      document.documentElement.dataset.theme =
        theme === 'system' ? (system.matches ? 'dark' : 'light') : theme;
    };
    apply();
    system.addEventListener('change', apply);
    return () => system.removeEventListener('change', apply);
  }, [theme]);

  return (
    <DropZone>
      <TopBar />
      {view === 'device' && <DeviceTabs />}
      <main>
        {{ device: <LiveView />, runs: <LibraryView />, tests: <TestsView />, dump: <DumpView /> }[view]}
      </main>
      {dialog === 'actions' && device && <ActionDialog device={device} />}
      {dialog === 'settings' && <SettingsDialog />}
      {dialog === 'wifi' && <WifiDialog />}
      {dialog === 'doctor' && device && <DoctorDialog device={device} />}
      {saving !== undefined && <SaveTestDialog id={saving} />}
      {alert && (
        <div className="alert" role="alert">
          <ProblemText problem={alert} />
          <IconButton icon={X} label="Dismiss" onClick={dismissAlert} />
        </div>
      )}
    </DropZone>
  );
}
