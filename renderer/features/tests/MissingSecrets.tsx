import { type JSX, useState } from 'react';
import { MAX_SECRET_LENGTH } from '#shared/contract';
import { secretsNamedIn } from '#shared/secret-references';
import { call } from '../../api/client';
import { Button } from '../../ui/Button';
import { Field, Form } from '../../ui/fields';
import { useLoaded } from '../../ui/loaded';
import { useTask } from '../../ui/task';

/** Offers to save each secret that a flow names and that is missing. */
export function MissingSecrets({ flow }: { flow: string }): JSX.Element {
  const names = new Set(secretsNamedIn(flow));
  const { value: saved } = useLoaded([...names].join() || undefined, () => call('secrets.list', null));
  const missing = saved ? [...names].filter((name) => !saved.some((each) => each.name === name)) : [];
  return (
    <>
      {missing.map((name) => (
        <SecretForm key={name} name={name} />
      ))}
    </>
  );
}

function SecretForm({ name }: { name: string }): JSX.Element {
  const [value, setValue] = useState('');
  const task = useTask();
  const save = async (): Promise<string> => {
    await call('secrets.save', { name, value });
    setValue('');
    return `Saved as the secret ${name}.`;
  };
  return (
    <>
      <Form className="inline" onSubmit={() => task.start('Saving…', save)}>
        <Field
          label={`Value of ${name}`}
          required
          type="password"
          maxLength={MAX_SECRET_LENGTH}
          value={value}
          onChange={({ target }) => setValue(target.value)}
        />
        <Button type="submit" disabled={task.busy}>
          Save secret
        </Button>
      </Form>
      {task.status}
    </>
  );
}
