import { type JSX, useState } from 'react';
import { AGENTS_PORT, type Settings } from '#shared/settings';
import { call } from '../../api/client';
import { changeSettings } from '../../stores/setup-store';
import { Button } from '../../ui/Button';
import { Checkbox, Field, NumberField } from '../../ui/fields';
import { useLoaded } from '../../ui/loaded';
import { Failure, Loading, ProblemText } from '../../ui/messages';
import type { Task } from '../../ui/task';
import { AgentTokens } from './AgentTokens';
import { ClientConfiguration } from './ClientConfiguration';
import type { SectionProps } from './draft';

/** The switch for HTTP and the tokens take effect at once, so that a client can be tried before the dialog closes. */
export function AgentsSection({
  draft: { agents },
  change,
  task,
}: SectionProps & { task: Task }): JSX.Element {
  const [changes, setChanges] = useState(0);
  const { value: access, problem } = useLoaded(String(changes), () => call('agents.read', null));
  const reload = (): void => setChanges((count) => count + 1);
  const edit = (part: Partial<Settings['agents']>): void => change({ agents: { ...agents, ...part } });
  const serve = (http: boolean): void => {
    edit({ http });
    task.start('Saving…', () =>
      changeSettings({ agents: { ...agents, http } })
        .then(reload)
        .then(() => ''),
    );
  };
  const browse = (): void =>
    task.start('Choosing…', async () => {
      edit({ folder: (await call('dialogs.chooseFolder', null)) ?? agents.folder });
      return '';
    });
  if (!access) return problem ? <Failure problem={problem} /> : <Loading>Reading the clients…</Loading>;

  return (
    <>
      <p className="muted">
        An MCP client can drive your devices. Its actions follow your rules, you approve the risky ones in
        this window, and its work is saved under Runs. Paste this into the client:
      </p>
      <ClientConfiguration label="Configuration for standard input and output" server={access.stdio} />
      <div className="inline">
        <Field
          label="The only folder in which agents may read and write files"
          placeholder="None"
          value={agents.folder ?? ''}
          onValue={(text) => edit({ folder: text || undefined })}
        />
        {window.tapwarden && <Button onClick={browse}>Choose…</Button>}
      </div>
      <h3>HTTP</h3>
      <div className="inline">
        <Checkbox className="spacer" checked={agents.http} onValue={serve}>
          Serve clients on this computer over HTTP{access.url && `, at ${access.url}`}
        </Checkbox>
        <NumberField
          label="Port"
          min={0}
          max={65_535}
          value={agents.port}
          onValue={(port = AGENTS_PORT) => edit({ port })}
        />
      </div>
      {access.problem && (
        <div className="notice bad" role="alert">
          <ProblemText problem={access.problem} />
        </div>
      )}
      <AgentTokens access={access} task={task} onChanged={reload} />
    </>
  );
}
