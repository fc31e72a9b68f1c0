import { Pencil, Tag, X } from 'lucide-react';
import { type ComponentProps, type JSX, useRef, useState } from 'react';
import { flushSync } from 'react-dom';
import { type AnnotationChange, MAX_TAG_LENGTH, MAX_TITLE_LENGTH } from '#shared/runs/annotations';
import { type ListedRun, titleOf } from '#shared/runs/summary';
import { annotateRun } from '../../../stores/library-store';
import { report } from '../../../ui/alert';

interface InPlaceProps extends ComponentProps<'input'> {
  label: string;
  onText: (text: string) => void;
}

/** A button that turns into a text box. Enter or leaving the box keeps the text, and Escape drops it. */
function InPlace({ label, children, onText, ...input }: InPlaceProps): JSX.Element {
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
      onBlur={({ target }) => {
        if (target.value !== target.defaultValue) onText(target.value);
        setEditing(false);
      }}
      onKeyDown={(event) => {
        const { key, currentTarget: box, nativeEvent } = event;
        if ((key !== 'Enter' && key !== 'Escape') || nativeEvent.isComposing) return;
        event.preventDefault();
        if (key === 'Escape') box.value = box.defaultValue;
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
  const add = (text: string): void =>
    change(run, { tags: text.split(',').filter((tag) => tag.trim() !== '') });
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
        <InPlace label="Add a tag" placeholder="Tags, with commas" maxLength={MAX_TAG_LENGTH} onText={add}>
          <Tag /> Add a tag
        </InPlace>
      </div>
    </>
  );
}
