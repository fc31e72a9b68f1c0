import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { settingsSchema } from '../../shared/settings';
import { everythingIn, rig } from '../../testing/rig';
import { startScriptedModel } from '../../testing/scripted-model';

const defaults = settingsSchema.parse({});

it('sends a saved key to its own server only, and keeps it out of the data folder', async () => {
  const { core, run, home } = await rig();
  const [first, second] = [
    await startScriptedModel([{ action: 'done' }]),
    await startScriptedModel([{ action: 'done' }]),
  ];
  const use = ({ baseUrl }, key?) =>
    core.preferences.save({ ...defaults, model: { baseUrl, name: 'm' } }, key);
  onTestFinished(() => Promise.all([first.close(), second.close()]));
  try {
    await use(first, 'sk-saved');
    await run('Anything');
    await use(second);
    await run('Anything');
    expect([first, second].map(({ requests }) => requests[0].headers.authorization)).toEqual([
      'Bearer sk-saved',
      undefined,
    ]);
    expect(everythingIn(home)).not.toContain('sk-saved');
  } finally {
    await use(first, '');
  }
  expect((await core.preferences.setup()).key).toBe('none');
});

it('reads settings saved with a BOM and CRLF', async () => {
  const { core, home } = await rig();
  writeFileSync(path.join(home, 'settings.json'), '\ufeff{\r\n"maxSteps": 7\r\n}\r\n');
  expect(await core.preferences.settings()).toEqual({ ...defaults, maxSteps: 7 });
});

it('names the fault in broken settings, and keeps the file when new ones are saved', async () => {
  const { core, home } = await rig();
  writeFileSync(path.join(home, 'settings.json'), '{"maxSteps": "many"}');
  expect((await core.preferences.setup()).problem.message).toMatch(/settings.json cannot be read \(maxSteps/);
  await core.preferences.save(defaults, undefined);
  const kept = readdirSync(home).find((name) => name.includes('unreadable'));
  expect(readFileSync(path.join(home, kept), 'utf8')).toContain('many');
});

it('never writes over the settings of a newer release', async () => {
  const { core, home } = await rig();
  writeFileSync(path.join(home, 'settings.json'), '{"version": 2}');
  await expect(core.preferences.save(defaults, undefined)).rejects.toThrow('newer Tapwarden');
  expect(readFileSync(path.join(home, 'settings.json'), 'utf8')).toBe('{"version": 2}');
});
