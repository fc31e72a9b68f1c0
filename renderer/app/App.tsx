import { X } from 'lucide-react';
import { type JSX, useEffect } from 'react';
import type { Problem } from '../../shared/errors';
import { Checklist } from '../checklist/Checklist';
import { useChecklistShown } from '../checklist/checklist-store';
import { useMenuKeys } from '../commands/use-menu-keys';
import { DeviceTabs } from '../devices/DeviceTabs';
import { closeDump } from '../dump/dump-store';
import { DumpView } from '../dump/DumpView';
import { closeRun } from '../library/library-store';
import { LibraryView } from '../library/LibraryView';
import { LiveView } from '../live/LiveView';
import { useSetup } from '../settings/setup-store';
import { TestsView } from '../tests/TestsView';
import { Button, IconButton } from '../ui/Button';
import { Failure, ProblemText } from '../ui/messages';
import { dismissAlert, showMessage, useApp } from './app-store';
import './app.css';
import { Boundary } from './Boundary';
import { Dialogs } from './Dialogs';
import { DropZone } from './DropZone';
import { TopBar } from './TopBar';

function brokenView(problem: Problem, retry: () => void): JSX.Element {
  // What was open may be the cause, so the view starts from its beginning.
  const reopen = (): void => {
    closeRun();
    closeDump();
    retry();
  };
  return (
    <Failure problem={{ ...problem, message: `This view could not be shown (${problem.message}).` }}>
      <Button onClick={reopen}>Open it again</Button>
    </Failure>
  );
}

export function App(): JSX.Element {
  const { view, alert, message } = useApp();
  const hasChecklist = useChecklistShown();
  const theme = useSetup((state) => state.setup?.settings.theme ?? 'system');
  useMenuKeys();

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
        <div className="view">
          <Boundary key={view} fallback={brokenView}>
            {{ device: <LiveView />, runs: <LibraryView />, tests: <TestsView />, dump: <DumpView /> }[view]}
          </Boundary>
        </div>
        {view === 'device' && hasChecklist && <Checklist />}
      </main>
      <Dialogs />
      {message && !alert && (
        <div className="alert message" role="status">
          <span>{message}</span>
          <IconButton icon={X} label="Dismiss the message" onClick={() => showMessage(undefined)} />
        </div>
      )}
      {alert && (
        <div className="alert" role="alert">
          <ProblemText problem={alert} />
          <IconButton icon={X} label="Dismiss" onClick={dismissAlert} />
        </div>
      )}
    </DropZone>
  );
}
