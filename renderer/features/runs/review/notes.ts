import { useState } from 'react';
import type { Annotations } from '#shared/runs/annotations';
import { call } from '../../../api/client';
import { report } from '../../../ui/alert';
import { useLoaded } from '../../../ui/loaded';

export interface Notes {
  /** Missing until they are read. */
  all?: Annotations['notes'];
  isImported: boolean;
  save: (step: number, note: string) => void;
}

export function useNotes(run: string): Notes {
  const { value, problem } = useLoaded(run, () => call('runs.annotations', { run }));
  // Kept here at once, so that a note is still on the screen if saving it fails.
  const [written, setWritten] = useState<Annotations['notes']>({});
  return {
    all: (value ?? problem) && { ...value?.notes, ...written },
    isImported: value?.importedAt !== undefined,
    save: (step, note) => {
      setWritten((earlier) => ({ ...earlier, [step]: note }));
      call('runs.annotate', { run, change: { notes: { [step]: note } } }).catch(report);
    },
  };
}
