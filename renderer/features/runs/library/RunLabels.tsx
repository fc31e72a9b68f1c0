import { Pencil, Tag, X } from 'lucide-react';
import { type ComponentProps, type JSX, useRef, useState } from 'react';
import { flushSync } from 'react-dom';
import { type AnnotationChange, MAX_TAG_LENGTH, MAX_TAGS, MAX_TITLE_LENGTH } from '#shared/runs/annotations';
import { type ListedRun, titleOf } from '#shared/runs/summary';
import { annotateRun } from '../../../stores/library-store';
import { report } from '../../../ui/alert';

interface InPlaceProps extends ComponentProps<'input'> {
  label: string;
  onText: (text: string) => void;
  /** Why a text cannot be kept, or nothing. The box then stays open. */
  validate?: (text: string) => string;
}

/** A button that turns into a text box. Enter or leaving the box keeps the text, and Escape drops it. */
function InPlace({ label, children, onText, validate, ...input }: InPlaceProps): JSX.Element {
  const [editing, setEditing] = useState(false);
  const button = useRef<HTMLButtonElement>(null);
  if (!editing) {
    return (
      <button ref={button} className="in-place" title={label} onClick={() => setEditing(true)}>
        {children}
      </button>
    );
  }
  return (
    <input
      aria-label={label}
      autoFocus
      {...input}
      onFocus={({ target }) => target.select()}
      onChange={({ target }) => target.setCustomValidity(validate?.(target.value) ?? '')}
      onBlur={({ target }) => {
        if (target.value !== target.defaultValue && !target.checkValidity()) return;
        if (target.value !== target.defaultValue) onText(target.value);
        setEditing(false);
      }}
      onKeyDown={(event) => {
        const { key, currentTarget: box, nativeEvent } = event;
        if ((key !== 'Enter' && key !== 'Escape') || nativeEvent.isComposing) return;
        event.preventDefault();
        if (key === 'Escape') box.value = box.defaultValue;
        else if (!box.reportValidity()) return;
        box.blur();
        flushSync(() => setEditing(false));
        button.current?.focus();
      }}
    />
  );
}

const change = ({ id }: ListedRun, wanted: AnnotationChange): void =>
  void annotateRun(id, wanted).catch(report);

export function RunTitle({ run }: { run: ListedRun }): JSX.Element {
  return (
    <h2 className="run-title">
      <InPlace
        label="Rename"
        defaultValue={run.title}
        placeholder={run.goal}
        maxLength={MAX_TITLE_LENGTH}
        onText={(title) => change(run, { title })}
      >
        <span className="ellipsis" title={run.goal}>
          {titleOf(run)}
        </span>
        <Pencil role="img" aria-hidden={false} aria-label="Rename" />
      </InPlace>
    </h2>
  );
}

export function RunTags({ run }: { run: ListedRun }): JSX.Element {
  const tagsIn = (text: string): string[] => text.split(',').flatMap((tag) => tag.trim() || []);
  const add = (text: string): void => change(run, { tags: tagsIn(text) });
  const validate = (text: string): string =>
    tagsIn(text).some(({ length }) => length > MAX_TAG_LENGTH)
      ? `A tag can have ${MAX_TAG_LENGTH} characters. Separate tags with commas.`
      : new Set([...run.tags, ...tagsIn(text)]).size > MAX_TAGS
        ? `A run can have ${MAX_TAGS} tags.`
        : '';
  return (
    <>
      {run.tags.length > 0 && (
        <ul className="run-tags row" aria-label="Tags">
          {run.tags.map((tag) => (
            <li key={tag} className="badge active tag">
              <span className="ellipsis">{tag}</span>
              <button aria-label={`Remove the tag ${tag}`} onClick={() => change(run, { removeTags: [tag] })}>
                <X />
              </button>
            </li>
          ))}
        </ul>
      )}
      <div className="new-tag">
        <InPlace label="Add a tag" placeholder="Tags, with commas" validate={validate} onText={add}>
          <Tag /> Add a tag
        </InPlace>
      </div>
    </>
  );
}
