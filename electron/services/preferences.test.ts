import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, it } from 'vitest';
import { rig } from '../../testing/rig';
import { startScriptedModel } from '../../testing/scripted-model';

const DENY = [{ effect: 'deny', app: 'Contacts' }];

it.each([[JSON.stringify({ Rules: DENY })], [''], [JSON.stringify({ adb: { Port: 1 } })]])(
  'settings of %j are an error, and nothing is sent',
  async (text) => {
    const { cli, home, device } = await rig();
    writeFileSync(path.join(home, 'settings.json'), text);
    expect(await cli('launch', 'Contacts')).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('INVALID_SETTINGS'),
    });
    expect(device.inputs()).toEqual([]);
  },
);

it("a rule may give an app's everyday name, and applies to an action that already waits for approval", async () => {
  const { run, services, device } = await rig();
  device.open('com.android.contacts');
  const decide = async () => {
    await services.preferences.save({ ...(await services.preferences.settings()), rules: DENY });
    return { approved: true };
  };
  expect((await run('tap Bank', { ask: 'every', decide })).reason).toContain('denies this');
  expect(device.touches).toEqual([]);
});

it("saving in a second window keeps the first one's rules, and refuses to replace them", async () => {
  const { preferences } = (await rig()).services;
  const base = await preferences.settings();
  await preferences.save({ ...base, rules: DENY }, undefined, base);
  await preferences.save({ ...base, theme: 'dark' }, undefined, base);
  const other = [{ effect: 'allow', action: 'tap' }];
  await expect(preferences.save({ ...base, rules: other }, undefined, base)).rejects.toThrow(
    'changed elsewhere',
  );
  expect(await preferences.settings()).toMatchObject({ rules: DENY, theme: 'dark' });
});

it('a .env in the current folder does not replace the model of the settings, unless it is named', async ({
  onTestFinished,
}) => {
  const [ours, theirs] = await Promise.all([1, 2].map(() => startScriptedModel([{ action: 'done' }])));
  onTestFinished(() => Promise.all([ours.close(), theirs.close()]));
  const { cli, home } = await rig({ settings: { model: { baseUrl: ours.baseUrl, name: 'scripted' } } });
  const variables = Object.entries({ LLM_PROVIDER: 'openai', ...theirs.env }).map((entry) => entry.join('='));
  writeFileSync(path.join(home, '.env'), variables.join('\n'));
  await cli('run', 'Look');
  expect([ours.requests.length, theirs.requests.length]).toEqual([1, 0]);
  await cli('run', 'Look', '--dotenv', '.env');
  expect([ours.requests.length, theirs.requests.length]).toEqual([1, 1]);
});
