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
  /** Shows the stored note, with what others have added, once the typed one is saved. */
  leave: (key: string) => Promise<void>;
}

/** Each change is saved at once, with the text that it began from, so that it is merged with another tab's. */
export function useNotes(run: string): Notes {
  const [stored, setStored] = useState<Partial<Annotations>>();
  // What is typed stays on the screen until it is saved and its field is left, so that merged text never moves the caret.
  const [typed, setTyped] = useState<Texts>({});
  // For each note: whether its last change was saved, and the text that a failed change began from.
  const lastSave = useRef<Partial<Record<string, Promise<boolean>>>>({});
  const beforeFailure = useRef<Partial<Texts>>({});
  useReloadOnFocus(
    () => call('runs.annotations', { run }).then(setStored, () => setStored((earlier) => earlier ?? {})),
    run,
  );
  const all = stored && { ...stored.notes, ...typed };

  const save = (key: string, note: string): void => {
    const before = beforeFailure.current[key] ?? all?.[key] ?? '';
    beforeFailure.current[key] = undefined;
    setTyped((earlier) => ({ ...earlier, [key]: note }));
    const change = { notes: { [key]: note }, notesBefore: { [key]: before } };
    const saving: Promise<boolean> = call('runs.annotate', { run, change }).then(
      (annotations) => {
        setStored(annotations);
        return true;
      },
      (error: unknown) => {
        if (lastSave.current[key] === saving) beforeFailure.current[key] = before;
        report(error);
        return false;
      },
    );
    lastSave.current[key] = saving;
  };

  const leave = async (key: string): Promise<void> => {
    const saving = lastSave.current[key];
    if (!(await saving) || lastSave.current[key] !== saving) return;
    setTyped((earlier) => Object.fromEntries(Object.entries(earlier).filter(([each]) => each !== key)));
  };
  return { all, isImported: stored?.importedAt !== undefined, save, leave };
}
