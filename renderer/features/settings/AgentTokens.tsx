import { type JSX, useState } from 'react';
import type { AgentAccess } from '#shared/methods/agents';
import { call } from '../../api/client';
import { useDevices } from '../../stores/device-store';
import { Button } from '../../ui/Button';
import { Checkbox, Field, Form } from '../../ui/fields';
import type { Task } from '../../ui/task';
import { ClientConfiguration } from './ClientConfiguration';
import { TokenList } from './TokenList';

interface AgentTokensProps {
  access: AgentAccess;
  task: Task;
  onChanged: () => void;
}

export function AgentTokens({ access: { clients, url }, task, onChanged }: AgentTokensProps): JSX.Element {
  const listed = useDevices((state) => state.list.devices);
  const [name, setName] = useState('');
  const [devices, setDevices] = useState<string[]>([]);
  const [token, setToken] = useState<string>();

  const add = async (): Promise<string> => {
    setToken((await call('agents.add', { name, devices })).token);
    setName('');
    onChanged();
    return 'Copy the configuration now. Its token is not saved, and cannot be shown again.';
  };
  const revoke = async (id: string): Promise<void> => {
    await call('agents.revoke', { id });
    setToken(undefined);
    onChanged();
  };

  return (
    <>
      <TokenList
        label="Clients"
        tokens={clients.map((client) => ({ ...client, detail: client.devices.join(', ') }))}
        task={task}
        onRevoke={revoke}
      />
      {url && token && (
        <ClientConfiguration
          label="Configuration for HTTP"
          server={{ type: 'http', url, headers: { Authorization: `Bearer ${token}` } }}
        />
      )}
      {url && (
        <Form className="inline" onSubmit={() => task.start('Creating a token…', add)}>
          <Field label="Client's name" required maxLength={100} value={name} onValue={setName} />
          <div className="field" role="group" aria-label="Devices that it may use">
            <span>Devices that it may use</span>
            {listed.map(({ id }) => (
              <Checkbox
                key={id}
                checked={devices.includes(id)}
                onValue={(checked) =>
                  setDevices(checked ? [...devices, id] : devices.filter((other) => other !== id))
                }
              >
                {id}
              </Checkbox>
            ))}
          </div>
          <Button type="submit" disabled={task.busy || devices.length === 0}>
            Create a token
          </Button>
        </Form>
      )}
    </>
  );
}
