import { type JSX, useEffect } from 'react';
import { applyRetention, loadRuns, useLibrary } from '../../../stores/library-store';
import { report } from '../../../ui/alert';
import { Button } from '../../../ui/Button';
import { useHidden } from '../../../ui/hidden';
import { Failure, Loading } from '../../../ui/messages';
import { useReloadOnFocus } from '../../../ui/on-focus';
import { AllRuns } from './AllRuns';
import { OpenedRun } from './OpenedRun';
import './library.css';

const FOLLOW_EVERY_MS = 3000;

const reload = (): void => void loadRuns();

export function LibraryView(): JSX.Element {
  const { runs, problem, opened } = useLibrary();
  const isOpen = opened !== undefined;
  const hidden = useHidden();
  const anyRunning = !isOpen && runs?.some(({ outcome, unreadable }) => outcome === null && !unreadable);

  useEffect(() => void applyRetention().catch(report), []);
  // The command line saves its runs to the same folder, and an opened run may have got notes.
  useReloadOnFocus(reload, isOpen);
  useEffect(() => {
    const timer = anyRunning && !hidden ? setInterval(reload, FOLLOW_EVERY_MS) : undefined;
    return () => clearInterval(timer);
  }, [anyRunning, hidden]);

  if (opened) return <OpenedRun key={opened.id} opened={opened} />;
  if (problem) {
    return (
      <Failure problem={problem}>
        <Button onClick={reload}>Try again</Button>
      </Failure>
    );
  }
  return runs ? <AllRuns runs={runs} /> : <Loading>Listing the runs…</Loading>;
}
