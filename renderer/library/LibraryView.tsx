import { History } from 'lucide-react';
import { type JSX, useEffect } from 'react';
import { show } from '../app/app-store';
import { Button } from '../ui/Button';
import { Empty, Loading } from '../ui/messages';
import { loadRuns, useLibrary } from './library-store';
import './library.css';
import { OpenedRun } from './OpenedRun';
import { RunList } from './RunList';

export function LibraryView(): JSX.Element {
  const { runs, opened } = useLibrary();

  // The command line saves its runs to the same folder.
  useEffect(() => {
    const reload = (): void => void loadRuns();
    reload();
    window.addEventListener('focus', reload);
    return () => window.removeEventListener('focus', reload);
  }, []);

  if (opened) return <OpenedRun key={opened.id} opened={opened} />;
  if (!runs) return <Loading>Listing the runs…</Loading>;
  if (runs.length === 0) {
    return (
      <Empty icon={History} title="No runs yet">
        <span>Every goal is saved here step by step, with its screenshots and elements.</span>
        <Button onClick={() => show('device')}>Run a goal</Button>
      </Empty>
    );
  }
  return <RunList runs={runs} />;
}
