import { X } from 'lucide-react';
import { type JSX, useState } from 'react';
import { MAX_SECRET_LENGTH, type SecretInfo } from '#shared/contract';
import { call } from '../../api/client';
import { Button, IconButton } from '../../ui/Button';
import { Field, Form } from '../../ui/fields';
import { useLoaded } from '../../ui/loaded';
import { Failure, Loading } from '../../ui/messages';
import type { Task } from '../../ui/task';

const places: Record<SecretInfo['place'], string> = {
  keychain: 'In the system keychain',
  memory: 'In memory until Tapwarden quits: this system has no keychain',
  variable: 'From a variable',
};

export interface SecretEntry {
  name: string;
  value: string;
}

export const NO_ENTRY: SecretEntry = { name: '', value: '' };

interface SecretsSectionProps {
  task: Task;
  /** What is typed and not saved yet. The dialog keeps it, because its own Save saves it too. */
  entry: SecretEntry;
  setEntry: (entry: SecretEntry) => void;
}

/** Secrets are saved at once, apart from the settings. */
export function SecretsSection({ task, entry: { name, value }, setEntry }: SecretsSectionProps): JSX.Element {
  const [secrets, setSecrets] = useState<SecretInfo[]>();
  const { problem } = useLoaded('secrets', () => call('secrets.list', null).then(setSecrets));

  const add = async (): Promise<string> => {
    setSecrets(await call('secrets.save', { name, value }));
    setEntry(NO_ENTRY);
    return `To type it, write \${secret.${name}} in a goal.`;
  };
  const remove = async (gone: string): Promise<string> => {
    setSecrets(await call('secrets.delete', { name: gone }));
    return `${gone} is deleted.`;
  };
  return (
    <>
      <p className="muted">
        A model sees only the name. The value is typed on the device, and is masked in trees, logs and
        screenshots. The live video shows the real screen.
      </p>
      {!secrets && (problem ? <Failure problem={problem} /> : <Loading>Asking the keychain…</Loading>)}
      {secrets?.length === 0 && (
        <p className="notice neutral">No secrets yet. Save a password or a code below.</p>
      )}
      <ul aria-label="Secrets">
        {secrets?.map((secret) => (
          <li key={secret.name} className="row">
            <code>{`\${secret.${secret.name}}`}</code>
            <span className="spacer muted">{places[secret.place]}</span>
            <IconButton
              icon={X}
              label={`Delete ${secret.name}`}
              disabled={secret.place === 'variable'}
              onClick={() => task.start('Deleting…', () => remove(secret.name))}
            />
          </li>
        ))}
      </ul>
      <Form className="inline" onSubmit={() => task.start('Saving…', add)}>
        <Field
          label="Name"
          required
          pattern="\w+"
          title="Letters, digits and underscores"
          maxLength={100}
          value={name}
          onChange={({ target }) => setEntry({ name: target.value, value })}
        />
        <Field
          label="Value"
          required
          type="password"
          maxLength={MAX_SECRET_LENGTH}
          value={value}
          onChange={({ target }) => setEntry({ name, value: target.value })}
        />
        <Button type="submit" disabled={task.busy}>
          Save secret
        </Button>
      </Form>
    </>
  );
}
