import { type JSX, useEffect, useEffectEvent, useState } from 'react';
import { MAX_NOTE_LENGTH } from '#shared/runs/annotations';

const SAVED_AFTER_MS = 500;

interface NoteFieldProps {
  saved: string;
  onFocus: () => void;
  onSave: (note: string) => void;
}

/** Saves itself after a pause in the typing, and when it is left. */
export function NoteField({ saved, onFocus, onSave }: NoteFieldProps): JSX.Element {
  const [note, setNote] = useState(saved);
  const save = (): void => {
    if (note !== saved) onSave(note);
  };
  const saveLatest = useEffectEvent(save);
  useEffect(() => {
    const timer = setTimeout(saveLatest, SAVED_AFTER_MS);
    return () => clearTimeout(timer);
  }, [note]);
  // It may be removed without losing the focus first.
  useEffect(() => () => saveLatest(), []);
  return (
    <label className="field">
      <span>Note on this step</span>
      <textarea
        rows={2}
        maxLength={MAX_NOTE_LENGTH}
        placeholder="What a developer should know. The note appears in reports."
        value={note}
        onChange={({ target }) => setNote(target.value)}
        onFocus={onFocus}
        onBlur={save}
        onKeyDown={({ key, currentTarget }) => key === 'Escape' && currentTarget.blur()}
      />
    </label>
  );
}
