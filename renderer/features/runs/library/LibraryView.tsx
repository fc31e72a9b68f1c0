import { type JSX, useEffect } from 'react';
import { loadRuns, applyRetention, useLibrary } from '../../../stores/library-store';
import { report } from '../../../ui/alert';
import { Button } from '../../../ui/Button';
import { useHidden } from '../../../ui/hidden';
import { Failure, Loading } from '../../../ui/messages';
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
  useEffect(() => {
    reload();
    window.addEventListener('focus', reload);
    return () => window.removeEventListener('focus', reload);
  }, [isOpen]);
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
