import { type JSX, useState } from 'react';
import { issuesOf, newError } from '#shared/errors';
import type { Settings } from '#shared/settings';
import {
  shareCommand,
  sharedId,
  SHARING_PORT,
  type SharingSettings,
  sharingSettingsSchema,
} from '#shared/sharing';
import { call } from '../../api/client';
import { useDevices } from '../../stores/device-store';
import { changeSettings } from '../../stores/setup-store';
import { Button } from '../../ui/Button';
import { Checkbox, Field, Form, NumberField } from '../../ui/fields';
import { useLoaded } from '../../ui/loaded';
import { Failure, Loading, ProblemText } from '../../ui/messages';
import type { Task } from '../../ui/task';
import { CopyableText } from './CopyableText';
import type { SectionProps } from './draft';
import { TokenList } from './TokenList';

interface SharingSectionProps extends SectionProps {
  task: Task;
  /** Tells the dialog what is saved already, so that it does not take that for another window's change. */
  onSaved: (saved: Partial<Settings>) => void;
}

/** The switch and the tokens take effect at once. The address and the files can be changed only while it is off. */
export function SharingSection({ draft, change, task, onSaved }: SharingSectionProps): JSX.Element {
  const sharing = draft.sharing ?? sharingSettingsSchema.parse({});
  const listed = useDevices((state) => state.list.devices);
  const [changes, setChanges] = useState(0);
  const [name, setName] = useState('');
  const [token, setToken] = useState<string>();
  const { value: state, problem } = useLoaded(String(changes), () => call('sharing.read', null));
  const reload = (): void => setChanges((count) => count + 1);
  const edit = (part: Partial<SharingSettings>): void => change({ sharing: { ...sharing, ...part } });

  const turn = async (accept: boolean): Promise<string> => {
    const { data, error } = sharingSettingsSchema.safeParse({ ...sharing, accept });
    if (!data)
      throw newError.INVALID_SETTINGS(`A setting is not valid (${issuesOf(error)}).`, 'Nothing was saved.');
    edit(data);
    await changeSettings({ sharing: data });
    onSaved({ sharing: data });
    reload();
    return '';
  };
  const issue = async (): Promise<string> => {
    setToken((await call('sharing.issue', { name })).token);
    setName('');
    reload();
    return 'Give the token to the lender now. It is not saved, and cannot be shown again.';
  };
  const revoke = async (id: string): Promise<void> => {
    await call('sharing.revoke', { id });
    setToken(undefined);
    reload();
  };
  const describe = (id: string): string => {
    const device = listed.find((each) => each.id === id);
    return device ? `${device.name}, ${device.problem ? 'not connected' : 'connected'}` : 'Not used yet';
  };
  if (!state) return problem ? <Failure problem={problem} /> : <Loading>Reading the tokens…</Loading>;

  const disabled = sharing.accept;
  return (
    <>
      <p className="muted">
        Somebody else can lend you a device. It appears in the list of devices, and can reach nothing on this
        computer. Its lender can see whatever you type or install on it. Any address but 127.0.0.1 needs a
        certificate.
      </p>
      <div className="settings-grid">
        <Field
          label="Address to listen on"
          disabled={disabled}
          value={sharing.address}
          onValue={(address) => edit({ address })}
        />
        <NumberField
          label="Port"
          min={0}
          max={65_535}
          disabled={disabled}
          value={sharing.port}
          onValue={(port = SHARING_PORT) => edit({ port })}
        />
      </div>
      <div className="inline">
        <Field
          label="Certificate (PEM file)"
          placeholder="None"
          disabled={disabled}
          value={sharing.certificate ?? ''}
          onValue={(text) => edit({ certificate: text || undefined })}
        />
        <Field
          label="Its private key (PEM file)"
          placeholder="None"
          disabled={disabled}
          value={sharing.key ?? ''}
          onValue={(text) => edit({ key: text || undefined })}
        />
      </div>
      <Checkbox checked={sharing.accept} onValue={(accept) => task.start('Saving…', () => turn(accept))}>
        Accept shared devices{state.url && `, at ${state.url}`}
      </Checkbox>
      {state.problem && (
        <div className="notice bad" role="alert">
          <ProblemText problem={state.problem} />
        </div>
      )}
      {state.url && (
        <CopyableText label="The lender's command" text={shareCommand(state.url)} copy="Copy the command" />
      )}
      <h3>Tokens</h3>
      <TokenList
        label="Tokens"
        tokens={state.tokens.map((each) => ({
          id: each.id,
          name: sharedId(each.name),
          detail: describe(sharedId(each.name)),
        }))}
        task={task}
        onRevoke={revoke}
      />
      {token && <CopyableText label="The new token" text={token} copy="Copy the token" />}
      <Form className="inline" onSubmit={() => task.start('Creating a token…', issue)}>
        <Field
          label="Device's name"
          placeholder="lab-pixel"
          required
          maxLength={40}
          value={name}
          onValue={setName}
        />
        <Button type="submit" disabled={task.busy}>
          Create a token
        </Button>
      </Form>
    </>
  );
}
