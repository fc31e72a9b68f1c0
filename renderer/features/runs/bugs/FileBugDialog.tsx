import { type JSX, type ReactNode, useState } from 'react';
import { type BugDraft, trackerNames } from '#shared/bugs';
import { call } from '../../../api/client';
import { showMessage } from '../../../stores/app-store';
import { Button } from '../../../ui/Button';
import { Checkbox, Field, Form } from '../../../ui/fields';
import { useLoaded, useMedia } from '../../../ui/loaded';
import { Failure, Loading } from '../../../ui/messages';
import { closeAround, CloseButton, CloseFooter, Modal } from '../../../ui/Modal';
import { useTask } from '../../../ui/task';
import { TrackerForm } from './TrackerForm';
import './bugs.css';

interface FileBugDialogProps {
  run: string;
  /** The bug that was filed for the same failure. */
  known?: string;
  onClose: () => void;
}

export function FileBugDialog({ run, known, onClose }: FileBugDialogProps): JSX.Element {
  const [{ saves, isEditing }, setSetup] = useState({ saves: 0, isEditing: false });
  const { value, problem, current } = useLoaded(String(saves), async () => {
    const setup = await call('bugs.tracker', null);
    return { ...setup, draft: setup.token === 'none' ? undefined : await call('bugs.draft', { run }) };
  });
  return (
    <Modal title="File bug" onClose={onClose}>
      {problem ? (
        <>
          <Failure problem={problem} />
          <CloseFooter />
        </>
      ) : !value || !current ? (
        <Loading>Preparing the report…</Loading>
      ) : value.draft && !isEditing ? (
        <Preview run={run} draft={value.draft} onEdit={() => setSetup({ saves, isEditing: true })}>
          {known && <p className="notice warn">The same failure was filed as {known}.</p>}
          {value.token === 'memory' && (
            <p className="notice warn">
              There is no keychain, so the token is kept only until Tapwarden quits.
            </p>
          )}
        </Preview>
      ) : (
        <TrackerForm
          tracker={value.tracker}
          hasToken={value.token !== 'none'}
          onSaved={() => setSetup({ saves: saves + 1, isEditing: false })}
        />
      )}
    </Modal>
  );
}

interface PreviewProps {
  run: string;
  draft: BugDraft;
  onEdit: () => void;
  children: ReactNode;
}

/** Shows all that is sent. Only the button sends it, and not Enter in the title. */
function Preview({ run, draft, onEdit, children }: PreviewProps): JSX.Element {
  const { tracker, body, digest } = draft;
  const [title, setTitle] = useState(draft.title);
  const [attachments, setAttachments] = useState(draft.attachments.map(({ name }) => name));
  const task = useTask();
  const send = (button: Element): void =>
    task.start('Creating the issue…', async () => {
      const { url, warnings } = await call('bugs.file', { run, digest, title, attachments });
      showMessage([`Created ${url}`, ...warnings].join(' '));
      closeAround(button);
      return '';
    });
  return (
    <Form className="bug-preview" onSubmit={() => undefined}>
      <p className="row">
        <span className="spacer">
          This is sent to {tracker.project} at {tracker.url}.
        </span>
        <Button onClick={onEdit}>Change the tracker</Button>
      </p>
      {children}
      <Field label="Title" maxLength={255} value={title} onValue={setTitle} />
      <pre role="region" aria-label="Description" tabIndex={0}>
        {body}
      </pre>
      {draft.attachments.map(({ name, type, bytes }) => (
        <section key={name}>
          <Checkbox
            checked={attachments.includes(name)}
            onValue={(isOn) =>
              setAttachments(isOn ? [...attachments, name] : attachments.filter((each) => each !== name))
            }
          >
            Attach {name}
          </Checkbox>
          {type === 'text/plain' ? (
            <pre role="region" aria-label={name} tabIndex={0}>
              {new TextDecoder().decode(bytes)}
            </pre>
          ) : (
            <Screenshot bytes={bytes} />
          )}
        </section>
      ))}
      {tracker.kind === 'github' && (
        <p className="muted">
          GitHub’s API takes no files. To add the screenshots and the log, export the run as a zip, and attach
          that there.
        </p>
      )}
      {task.status}
      <footer className="row">
        <span className="spacer" />
        <CloseButton />
        <Button
          variant="primary"
          disabled={task.busy || title.trim() === ''}
          onClick={({ currentTarget, detail }) => detail < 2 && send(currentTarget)}
        >
          Create the {trackerNames[tracker.kind]} issue
        </Button>
      </footer>
    </Form>
  );
}

function Screenshot({ bytes }: { bytes: Uint8Array }): JSX.Element {
  return <img ref={useMedia<HTMLImageElement>(bytes)} alt="The screenshot that is attached" />;
}
