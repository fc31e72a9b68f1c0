import { mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { flowRig } from '../../testing/flows';
import { agentOnStdio } from '../../testing/mcp';
import { rig, tempFolder } from '../../testing/rig';
import { SERIAL } from '../../testing/test-phone';

async function connected(env, ...args) {
  const agent = await agentOnStdio(env, ...args);
  onTestFinished(agent.close);
  return agent;
}

it('with no window, an agent works and is refused what is risky, and its run becomes a test', async () => {
  const { env, device, cli, home, playFile } = await flowRig({ env: { TAPWARDEN_SECRET_WORD: 'Bookshop' } });
  const { call } = await connected(env);
  expect(await call('tap', { index: 3 })).toMatchObject({
    isError: true,
    text: expect.stringMatching(/^NO_SNAPSHOT/),
  });
  const seen = await call('screenshot');
  expect(seen.images).toMatchObject([{ mimeType: 'image/jpeg', data: expect.stringMatching(/^\/9j/) }]);
  expect(seen.text).toMatch(/\[\d+\] button "Contacts"/);
  expect(await call('screenshot', { include_image: false })).toMatchObject({
    images: [],
    text: expect.stringContaining('Contacts'),
  });
  const picture = await call('screenshot', { include_ui_tree: false });
  expect([picture.images.length, picture.text.includes('Contacts')]).toEqual([1, false]);

  const list = await call('launch', { package: 'Contacts' });
  expect(list.text).toContain('${secret.WORD}');
  expect(list.text).not.toContain('Bookshop');
  await call('long_press', { index: Number(/\[(\d+)\] button "Bank"/.exec(list.text)[1]) });
  const risky = await call('tap', { text: 'Delete' });
  expect(risky.isError).toBe(true);
  expect(risky.text).toMatch(/^NEEDS_APPROVAL: .*May delete something.*no Tapwarden window is open/);
  expect(device.page().dialog).toBe('Bank');
  expect((await cli('back')).stderr).toContain('"tapwarden mcp"');

  await call('tap', { text: 'Cancel' });
  await call('click', { text: 'Bakery' });
  const { run, outcome } = JSON.parse((await call('done', { expect: ['Edit'] })).text);
  expect(outcome).toBe('passed');
  const file = path.join(home, 'saved.yaml');
  await cli('runs', 'export', run, '--format', 'flow', '--out', file);
  device.open('com.android.settings');
  expect([(await playFile(file)).outcome, device.page().subject]).toEqual(['passed', 'Bakery']);
});

it("offers what its devices can do and the rules allow, and no device that isn't listed", async () => {
  const { env, device } = await rig({ settings: { rules: [{ effect: 'deny', action: 'uninstall' }] } });
  const [phone, desktop] = await Promise.all([connected(env), connected(env, '-d', 'x11::77')]);
  const [ours, theirs] = await Promise.all([phone.tools(), desktop.tools()]);
  const names = ours.map(({ name }) => name);
  expect(names).toEqual(
    expect.arrayContaining(['screenshot', 'swipe', 'composite', 'tunnel', 'push', 'done']),
  );
  expect(names.filter((name) => /^(execute|right_click|uninstall|edit_text|ask_user)$/.test(name))).toEqual(
    [],
  );
  expect(theirs.map(({ name }) => name).filter((name) => /^(swipe|launch|right_click)$/.test(name))).toEqual([
    'right_click',
  ]);
  expect(Object.keys(theirs.find(({ name }) => name === 'tap').inputSchema.properties)).not.toContain(
    'index',
  );

  expect(JSON.parse((await phone.call('list_devices')).text).map(({ id }) => id)).toEqual([
    SERIAL,
    'practice',
  ]);
  for (const [agent, name, args, code] of [
    [phone, 'screenshot', { device: 'x11::77' }, 'DEVICE_NOT_FOUND'],
    [desktop, 'home', { device: SERIAL }, 'DEVICE_NOT_FOUND'],
    [desktop, 'home', {}, 'NOT_SUPPORTED'],
    [phone, 'execute', { script: '1' }, 'NOT_SUPPORTED'],
    [phone, 'uninstall', { package: 'com.example.shop' }, 'DENIED'],
    [phone, 'tap', { x: 'left' }, 'INVALID_ACTION'],
    [phone, 'explode', {}, 'INVALID_ACTION'],
  ])
    expect(await agent.call(name, args)).toMatchObject({
      isError: true,
      text: expect.stringMatching(`^${code}`),
    });
  expect(device.inputs()).toEqual([]);
});

it("an agent's files stay inside the chosen folder, links and all, and without one it has none", async () => {
  const { env, device, services } = await rig({ settings: { builtInRules: { files: 'allow' } } });
  const [folder, outside] = [tempFolder(), tempFolder()];
  writeFileSync(path.join(folder, 'in.txt'), 'mine');
  writeFileSync(path.join(outside, 'private.txt'), 'private');
  mkdirSync(path.join(folder, 'sub'));
  symlinkSync(outside, path.join(folder, 'sub', 'link'));
  symlinkSync(path.join(outside, 'new.txt'), path.join(folder, 'dangling'));

  const without = await connected(env);
  expect(
    (await without.call('push', { local: path.join(folder, 'in.txt'), remote: '/sdcard/' })).text,
  ).toContain('No folder');
  await without.close();
  expect(await services.runs.list()).toMatchObject([{ goal: 'Driven by test-agent', outcome: 'unverified' }]);

  const { call } = await connected(env, '--folder', folder);
  await call('push', { local: 'in.txt', remote: '/sdcard/' });
  await call('pull', { remote: '/sdcard/in.txt', local: 'back.txt' });
  expect(readFileSync(path.join(folder, 'back.txt'), 'utf8')).toBe('mine');
  await device.shell('mkdir -p /sdcard/sub/link; echo x > /sdcard/sub/link/new.txt');
  for (const [name, args] of [
    ['push', { local: path.join(outside, 'private.txt'), remote: '/sdcard/' }],
    ['push', { local: 'sub/link/private.txt', remote: '/sdcard/' }],
    ['pull', { remote: '/sdcard/in.txt', local: '../escaped.txt' }],
    ['screenshot', { out: 'dangling' }],
    ['pull', { remote: '/sdcard/sub' }],
  ])
    expect((await call(name, args)).text).toMatch(/^(PATH_NOT_ALLOWED|TRANSFER_FAILED.*is a link)/);
  expect(readdirSync(outside)).toEqual(['private.txt']);
});
