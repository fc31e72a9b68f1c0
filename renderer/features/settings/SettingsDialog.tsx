import { Tabs } from 'radix-ui';
import { type JSX, type SyntheticEvent, useState } from 'react';
import { secretNameSchema, type Setup } from '#shared/contract';
import { newError } from '#shared/errors';
import { call } from '../../api/client';
import { closeDialog, useApp } from '../../stores/app-store';
import { saveSetup, useSetup } from '../../stores/setup-store';
import { Button } from '../../ui/Button';
import { Loading } from '../../ui/messages';
import { closeAround, CloseButton, FailedModal, Modal } from '../../ui/Modal';
import { sectionNames } from '../../ui/setting-names';
import { useTask } from '../../ui/task';
import { AgentsSection } from './AgentsSection';
import { type Draft, draftOf, settingsOf } from './draft';
import { GeneralSection } from './GeneralSection';
import { ModelSection } from './ModelSection';
import { RulesSection } from './RulesSection';
import { RunsSection } from './RunsSection';
import { NO_ENTRY, SecretsSection } from './SecretsSection';
import { SharingSection } from './SharingSection';
import './settings.css';

export function SettingsDialog({ section = 'Model' }: { section?: string }): JSX.Element {
  const setup = useSetup((state) => state.setup);
  const problem = useApp((state) => state.unconnected);
  if (!setup && problem) return <FailedModal title="Settings" problem={problem} onClose={closeDialog} />;
  return (
    <Modal title="Settings" onClose={closeDialog}>
      {setup ? <Sections setup={setup} first={section} /> : <Loading>Reading the settings…</Loading>}
    </Modal>
  );
}

function Sections({ setup, first }: { setup: Setup; first: string }): JSX.Element {
  const [base, setBase] = useState(setup.settings);
  const [draft, setDraft] = useState(() => draftOf(base));
  const [secret, setSecret] = useState(NO_ENTRY);
  const task = useTask();
  const section = {
    draft,
    change: (change: Partial<Draft>) => setDraft((current) => ({ ...current, ...change })),
  };

  const save = (event: SyntheticEvent): void => {
    const { currentTarget } = event;
    event.preventDefault();
    task.start('Saving…', async () => {
      if (secret.name !== '' || secret.value !== '') {
        if (!secretNameSchema.safeParse(secret.name).success || secret.value === '')
          throw newError.USAGE(
            'The new secret needs a value, and a name of letters, digits and underscores.',
            'Complete it under Secrets, or clear both fields.',
          );
        await call('secrets.save', secret);
        setSecret(NO_ENTRY);
      }
      const saved = await saveSetup(base, settingsOf(draft), draft.key.trim() || undefined);
      // The dialog stays open for as long as it has something new to say about the key.
      if (saved.key !== 'memory' || setup.key === 'memory') closeAround(currentTarget);
      return 'Saved.';
    });
  };
  const forgetKey = (): void =>
    task.start('Removing…', () => saveSetup(base, base, '').then(() => 'The key is removed.'));
  const edited = {
    Model: <ModelSection {...section} setup={setup} task={task} onForgetKey={forgetKey} />,
    Rules: <RulesSection {...section} />,
    Runs: <RunsSection {...section} />,
    General: <GeneralSection {...section} />,
  };

  return (
    <Tabs.Root defaultValue={first} className="settings">
      <Tabs.List className="segments" aria-label="Sections">
        {sectionNames.map((name) => (
          <Tabs.Trigger key={name} value={name}>
            {name}
          </Tabs.Trigger>
        ))}
      </Tabs.List>
      {Object.entries(edited).map(([name, fields]) => (
        <Tabs.Content key={name} value={name} tabIndex={-1}>
          <form onSubmit={save}>
            {fields}
            <input type="submit" hidden />
          </form>
        </Tabs.Content>
      ))}
      <Tabs.Content value="Secrets" tabIndex={-1}>
        <SecretsSection task={task} entry={secret} setEntry={setSecret} />
      </Tabs.Content>
      <Tabs.Content value="Agents" tabIndex={-1}>
        <AgentsSection {...section} task={task} />
      </Tabs.Content>
      <Tabs.Content value="Sharing" tabIndex={-1}>
        <SharingSection
          {...section}
          task={task}
          onSaved={(saved) => setBase((earlier) => ({ ...earlier, ...saved }))}
        />
      </Tabs.Content>
      {task.status}
      <footer className="row">
        <span className="spacer" />
        <CloseButton />
        <Button variant="primary" onClick={save}>
          Save
        </Button>
      </footer>
    </Tabs.Root>
  );
}
