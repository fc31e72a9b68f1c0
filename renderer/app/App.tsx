import { X } from 'lucide-react';
import { type JSX, lazy, Suspense, useEffect } from 'react';
import type { ErrorInfo } from '#shared/errors';
import { Checklist } from '../features/checklist/Checklist';
import { useMenuKeys } from '../features/commands/use-menu-keys';
import { DeviceTabs } from '../features/devices/DeviceTabs';
import { DumpView } from '../features/dump/DumpView';
import { ExploreView } from '../features/explore/ExploreView';
import { LiveView } from '../features/live/LiveView';
import { LibraryView } from '../features/runs/library/LibraryView';
import { SuitesView } from '../features/suites/SuitesView';
import { showMessage, useApp } from '../stores/app-store';
import { useChecklistShown } from '../stores/checklist-store';
import { closeDump } from '../stores/dump-store';
import { closeRun } from '../stores/library-store';
import { useSetup } from '../stores/setup-store';
import { dismissAlert, useAlert } from '../ui/alert';
import { Button, IconButton } from '../ui/Button';
import { Failure, Loading, ProblemText } from '../ui/messages';
import { Boundary } from './Boundary';
import { Dialogs } from './Dialogs';
import { DropZone } from './DropZone';
import { TopBar } from './TopBar';
import './app.css';

// The editor's libraries are large, and the first screen does not need them.
const TestsView = lazy(() => import('../features/tests/TestsView'));

function brokenView(problem: ErrorInfo, retry: () => void): JSX.Element {
  // What was open may be the cause, so the view starts from its beginning.
  const reopen = (): void => {
    closeRun();
    closeDump();
    retry();
  };
  return (
    <Failure problem={{ ...problem, message: `This view could not be shown (${problem.message}).` }}>
      <Button onClick={reopen}>Reload the view</Button>
    </Failure>
  );
}

export function App(): JSX.Element {
  const { view, message } = useApp();
  const { alert } = useAlert();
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
            {
              {
                device: <LiveView checklist={hasChecklist ? <Checklist /> : undefined} />,
                runs: <LibraryView />,
                tests: (
                  <Suspense fallback={<Loading>Opening…</Loading>}>
                    <TestsView />
                  </Suspense>
                ),
                suites: <SuitesView />,
                explore: <ExploreView />,
                dump: <DumpView />,
              }[view]
            }
          </Boundary>
        </div>
      </main>
      <Dialogs />
      {message && !alert && (
        <div className="alert info" role="status">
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
