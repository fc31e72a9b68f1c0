import { listModels, testConnection } from '../../models/probe';
import { readDiagnostics } from '../../services/diagnostics';
import type { ApiContext, AreaHandlers } from '../context';

export function settingsHandlers(
  context: ApiContext,
): AreaHandlers<'setup' | 'models' | 'secrets' | 'diagnostics'> {
  const { services, watcher, endpoints, accepting, signal } = context;
  const { preferences, secrets } = services;
  return {
    'setup.read': () => preferences.setup(),
    'setup.save': async ({ settings, key, base }) => {
      const before = await preferences.setup();
      await preferences.save(settings, key, base);
      await Promise.all([endpoints?.sync(), accepting.sync()]);
      if (before.problem || JSON.stringify(before.settings.adb) !== JSON.stringify(settings.adb))
        watcher.restart();
      return preferences.setup();
    },
    'models.list': async ({ model, key }) => listModels(await preferences.withKey(model, key), signal),
    'models.test': async ({ model, key }) => testConnection(await preferences.withKey(model, key), signal),
    'secrets.list': () => secrets.list(),
    'secrets.save': ({ name, value }) => secrets.save(name, value).then(() => secrets.list()),
    'secrets.delete': ({ name }) => secrets.delete(name).then(() => secrets.list()),
    'diagnostics.read': () => readDiagnostics(services),
  };
}
