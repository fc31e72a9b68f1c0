import { useRef, useState } from 'react';
import type { Annotations } from '#shared/runs/annotations';
import { call } from '../../../api/client';
import { report } from '../../../ui/alert';
import { useReloadOnFocus } from '../../../ui/on-focus';

type Texts = Annotations['notes'];

export interface Notes {
  /** Missing until they are read. */
  all?: Texts;
  isImported: boolean;
  save: (key: string, note: string) => void;
}

/** Each change is saved at once, with the text that it began from, so that it is merged with another tab's. */
export function useNotes(run: string): Notes {
  const [stored, setStored] = useState<Partial<Annotations>>();
  // What is typed stays on the screen until it has been saved, and for good if that fails.
  const [typed, setTyped] = useState<Texts>({});
  const sent = useRef<Partial<Texts>>({});
  useReloadOnFocus(
    () => call('runs.annotations', { run }).then(setStored, () => setStored((earlier) => earlier ?? {})),
    run,
  );

  const save = (key: string, note: string): void => {
    const before = sent.current[key] ?? stored?.notes?.[key] ?? '';
    sent.current[key] = note;
    setTyped((earlier) => ({ ...earlier, [key]: note }));
    call('runs.annotate', { run, change: { notes: { [key]: note }, notesBefore: { [key]: before } } }).then(
      (annotations) => {
        // A blank note is not stored, but its spaces are still being typed.
        if (sent.current[key] !== note || note.trim() === '') return;
        sent.current[key] = undefined;
        setStored(annotations);
        setTyped((earlier) => Object.fromEntries(Object.entries(earlier).filter(([each]) => each !== key)));
      },
      (error: unknown) => {
        if (sent.current[key] === note) sent.current[key] = before;
        report(error);
      },
    );
  };
  return { all: stored && { ...stored.notes, ...typed }, isImported: stored?.importedAt !== undefined, save };
}
