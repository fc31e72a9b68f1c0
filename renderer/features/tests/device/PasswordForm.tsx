import { type JSX, useState } from 'react';
import { MAX_SECRET_LENGTH } from '#shared/contract';
import type { Element } from '#shared/screen/model';
import { secretNameFor } from '#shared/secret-references';
import { call } from '../../../api/client';
import { Button } from '../../../ui/Button';
import { Field, Form } from '../../../ui/fields';
import { textIn } from '../../../ui/FormDialog';
import { useLoaded } from '../../../ui/loaded';
import { Loading, ProblemText } from '../../../ui/messages';

interface PasswordFormProps {
  field: Element;
  disabled: boolean;
  /** `text` names the secret, and `save` stores it if it is new. */
  onType: (text: string, save?: () => Promise<unknown>) => void;
}

/** A password is never written into a test. It is typed from a secret, which is saved here if it is new. */
export function PasswordForm({ field, disabled, onType }: PasswordFormProps): JSX.Element {
  const [name, setName] = useState(secretNameFor(field));
  const { value: secrets, problem } = useLoaded('secrets', () => call('secrets.list', null));
  const isSaved = secrets?.some((secret) => secret.name === name);
  const submit = (form: HTMLFormElement): void => {
    const value = textIn(new FormData(form), 'value');
    if (!disabled)
      onType(`\${secret.${name}}`, isSaved ? undefined : () => call('secrets.save', { name, value }));
  };
  if (problem) return <ProblemText problem={problem} />;
  if (!secrets) return <Loading>Asking the keychain…</Loading>;
  return (
    <Form onSubmit={submit}>
      <div className="inline">
        <Field
          label="Secret’s name"
          required
          pattern="\w+"
          maxLength={100}
          value={name}
          onChange={({ target }) => setName(target.value)}
        />
        {!isSaved && (
          <Field
            label="Password"
            name="value"
            type="password"
            required
            autoFocus
            maxLength={MAX_SECRET_LENGTH}
          />
        )}
        <Button type="submit" variant="primary" disabled={disabled}>
          Add
        </Button>
      </div>
      <p className="muted">
        {isSaved
          ? 'The saved secret is typed. For another password, use another name.'
          : 'The test gets only the name. The password is saved as a secret.'}
      </p>
    </Form>
  );
}
