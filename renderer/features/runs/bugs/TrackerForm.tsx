import { type JSX, useState } from 'react';
import { GITHUB_API, type Tracker, trackerNames, trackerSchema } from '#shared/bugs';
import { issuesOf, newError } from '#shared/errors';
import { call } from '../../../api/client';
import { Button } from '../../../ui/Button';
import { Choice, Field, Form } from '../../../ui/fields';
import { textIn } from '../../../ui/FormDialog';
import { CloseButton } from '../../../ui/Modal';
import { useTask } from '../../../ui/task';

interface TrackerFormProps {
  tracker?: Tracker;
  hasToken: boolean;
  onSaved: () => void;
}

export function TrackerForm({ tracker, hasToken, onSaved }: TrackerFormProps): JSX.Element {
  const [kind, setKind] = useState(tracker?.kind ?? 'github');
  const task = useTask();
  const saved = tracker?.kind === kind ? tracker : undefined;
  const jira = saved?.kind === 'jira' ? saved : undefined;
  const save = (form: HTMLFormElement): void =>
    task.start('Saving…', async () => {
      const fields = new FormData(form);
      const [url, project, user, issueType, token] = ['url', 'project', 'user', 'issueType', 'token'].map(
        (name) => textIn(fields, name).trim() || undefined,
      );
      const { data, error } = trackerSchema.safeParse({ kind, url, project, user, issueType });
      if (error) throw newError.USAGE(`The tracker cannot be saved (${issuesOf(error)}).`);
      await call('bugs.saveTracker', { tracker: data, token });
      if ((await call('bugs.tracker', null)).token === 'none')
        throw newError.USAGE('There is no token for that address.', 'Enter one.');
      onSaved();
      return '';
    });
  return (
    <Form onSubmit={save}>
      <Choice label="Tracker" value={kind} options={trackerNames} onValue={setKind} />
      <div key={kind} className="inline">
        <Field
          label={kind === 'github' ? 'API address' : 'Address'}
          name="url"
          required
          placeholder="https://"
          defaultValue={saved?.url ?? (kind === 'github' ? GITHUB_API : '')}
        />
        <Field
          label={kind === 'github' ? 'Repository' : 'Project key'}
          name="project"
          required
          placeholder={kind === 'github' ? 'owner/repository' : 'SHOP'}
          defaultValue={saved?.project}
        />
      </div>
      {kind === 'jira' && (
        <div className="inline">
          <Field label="Email, for Jira Cloud" name="user" defaultValue={jira?.user} />
          <Field label="Issue type" name="issueType" placeholder="Bug" defaultValue={jira?.issueType} />
        </div>
      )}
      <Field
        label="Token"
        name="token"
        type="password"
        placeholder={hasToken && saved ? 'Saved' : 'It is stored in the keychain'}
      />
      {task.status}
      <footer className="row">
        <span className="spacer" />
        <CloseButton />
        <Button type="submit" variant="primary" disabled={task.busy}>
          Save and preview
        </Button>
      </footer>
    </Form>
  );
}
