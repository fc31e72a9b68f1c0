import type { Command } from 'commander';
import { secretNameSchema } from '#shared/contract';
import { newError, TapwardenError } from '#shared/errors';
import type { ModelConfig } from '../../models/model-config';
import { listModels, testConnection } from '../../models/probe';
import { type CliContext, table } from '../context';
import { readHidden } from '../hidden-input';

const noKeychain = (variable: string): TapwardenError =>
  newError.NO_KEYCHAIN('No system keychain is available, so nothing was saved.', `Set ${variable} instead.`);

export function addModelCommands(program: Command, session: CliContext): void {
  const { signal } = session;
  const { preferences, secrets } = session.services;

  function required(model: ModelConfig | undefined): ModelConfig {
    if (model) return model;
    throw newError.USAGE(
      'No model is set up.',
      'Choose one in Settings, or set LLM_PROVIDER or OPENAI_BASE_URL.',
    );
  }

  const model = program.command('model').description('The model that is set up');
  model
    .command('list')
    .description("List its server's models")
    .action(async () => {
      const models = await listModels(required(await preferences.model()), signal);
      session.print({ models }, models.join('\n'));
    });
  model
    .command('test')
    .description('Send it one small request')
    .action(async () => {
      const message = await testConnection(required(await preferences.model()), signal);
      session.print({ ok: true, message }, message);
    });
  model
    .command('set-key')
    .description('Save the API key of the model in Settings to the keychain, from standard input')
    .action(async () => {
      const { baseUrl } = required((await preferences.settings()).model);
      if ((await preferences.saveKey(baseUrl, await readHidden(session, 'API key'))) !== 'keychain')
        throw noKeychain('the model with environment variables');
      session.print({ ok: true }, `The key for ${new URL(baseUrl).origin} is in the keychain.`);
    });

  const group = program.command('secrets').description('Values for ${secret.NAME}');
  group
    .command('list')
    .description('List their names')
    .action(async () => {
      const all = await secrets.list();
      session.print(all, table(all.map(({ name, place }) => [name, place])) || 'No secrets.');
    });
  group
    .command('set <name>')
    .description('Save one to the keychain, from standard input')

    .action(async (name: string) => {
      if (!secretNameSchema.safeParse(name).success)
        throw newError.USAGE("A secret's name has only letters, digits and underscores.", 'Choose another.');
      await secrets.save(name, await readHidden(session, name));
      if (!(await secrets.list()).some((secret) => secret.name === name && secret.place === 'keychain'))
        throw noKeychain(`TAPWARDEN_SECRET_${name}`);
      session.print({ saved: name }, `${name} is in the keychain.`);
    });
  group
    .command('delete <name>')
    .description('Remove one from the keychain')

    .action(async (name: string) => {
      await secrets.delete(name);
      session.print({ deleted: name }, `${name} is not in the keychain any more.`);
    });
}
