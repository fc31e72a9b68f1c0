import { History } from 'lucide-react';
import { type JSX, useEffect } from 'react';
import { Panel } from 'react-resizable-panels';
import { show } from '../app/app-store';
import { liveRunOf, useLive } from '../live/live-store';
import { Button } from '../ui/Button';
import { Empty, Failure, Loading } from '../ui/messages';
import { Divider, Panes } from '../ui/Panes';
import { loadRuns, useLibrary } from './library-store';
import './library.css';
import { RunList } from './RunList';
import { RunViewer } from '../review/RunViewer';

export function LibraryView(): JSX.Element {
  const { runs, opened } = useLibrary();
  const run = useLive((state) => liveRunOf(state, opened?.id)?.run) ?? opened?.run;

  // The command line saves its runs to the same folder.
  useEffect(() => {
    const reload = (): void => void loadRuns();
    reload();
    window.addEventListener('focus', reload);
    return () => window.removeEventListener('focus', reload);
  }, []);

  if (!runs) return <Loading>Listing the runs…</Loading>;
  if (runs.length === 0) {
    return (
      <Empty icon={History} title="No runs yet">
        <span>Every goal is saved here step by step, with its screenshots and elements.</span>
        <Button onClick={() => show('device')}>Run a goal</Button>
      </Empty>
    );
  }
  return (
    <Panes id="library">
      <Panel id="list" defaultSize="21%" minSize={200}>
        <RunList runs={runs} openedId={opened?.id} />
      </Panel>
      <Divider />
      <Panel id="opened" minSize={700}>
        {opened?.problem ? (
          <Failure problem={opened.problem} />
        ) : opened && run ? (
          <RunViewer key={opened.id} id={opened.id} run={run} damagedLines={opened.damagedLines} />
        ) : (
          <Loading>Opening…</Loading>
        )}
      </Panel>
    </Panes>
  );
}
