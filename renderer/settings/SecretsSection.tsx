import { X } from 'lucide-react';
import { type JSX, useEffect, useState } from 'react';
import { LONGEST_SECRET, type SecretInfo } from '../../shared/contract';
import { call } from '../api/client';
import { report } from '../app/app-store';
import { Button, IconButton } from '../ui/Button';
import { Field } from '../ui/fields';
import type { Task } from '../ui/task';

const places: Record<SecretInfo['place'], string> = {
  keychain: 'In the system keychain',
  memory: 'In memory until Tapwarden quits: this system has no keychain',
  variable: 'From a variable',
};

/** Secrets are saved at once, apart from the settings. */
export function SecretsSection({ task }: { task: Task }): JSX.Element {
  const [secrets, setSecrets] = useState<SecretInfo[]>([]);
  const [{ name, value }, setEntry] = useState({ name: '', value: '' });
  useEffect(() => void call('secrets.list', null).then(setSecrets, report), []);

  const add = async (): Promise<string> => {
    setSecrets(await call('secrets.save', { name, value }));
    setEntry({ name: '', value: '' });
    return `Write \${secret.${name}} in a goal to have it typed.`;
  };
  return (
    <>
      <p className="muted">
        A model sees only the name. The value goes to the device by key events, and is hidden in trees, logs
        and screenshots. The live picture and recordings show the real screen.
      </p>
      <ul aria-label="Secrets">
        {secrets.map((secret) => (
          <li key={secret.name} className="row">
            <code>{`\${secret.${secret.name}}`}</code>
            <span className="spacer muted">{places[secret.place]}</span>
            <IconButton
              icon={X}
              label={`Delete ${secret.name}`}
              disabled={secret.place === 'variable'}
              onClick={() => void call('secrets.delete', { name: secret.name }).then(setSecrets, report)}
            />
          </li>
        ))}
      </ul>
      <form
        className="inline"
        onSubmit={(event) => {
          event.preventDefault();
          task.start('Saving…', add);
        }}
      >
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
          maxLength={LONGEST_SECRET}
          value={value}
          onChange={({ target }) => setEntry({ name, value: target.value })}
        />
        <Button type="submit" disabled={task.busy}>
          Keep the secret
        </Button>
      </form>
    </>
  );
}
