import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, it } from 'vitest';
import { CONTACTS, flowRig, SHOP } from '../../testing/flows';
import { everythingIn } from '../../testing/rig';
import { resultOf } from '../../testing/served';
import { SERIAL } from '../../testing/test-phone';
import { ApiServer } from '../api/server';
import { maskCredentials } from './credentials';

const PASSWORD = 'hunter-2-pw';

it.each([
  ['the literal planner', undefined],
  [
    'a model',
    [
      { action: 'tap', text: 'Email' },
      { action: 'type', id: 'password', text: PASSWORD, think: `It is ${PASSWORD}` },
      { action: 'done', reason: `Typed ${PASSWORD}` },
    ],
  ],
])('a password in a goal, which %s types, is not kept or exported', async (_, replies) => {
  const { run, device, home, cli } = await flowRig({ replies });
  device.open(SHOP);
  const ended = await run(`tap Email, type "${PASSWORD}" into Password`);
  expect(device.page().fields.password).toBe(PASSWORD);
  expect(ended.run.start.goal).toBe('tap Email, type "${secret.PASSWORD}" into Password');
  for (const format of ['flow', 'html'])
    expect(
      (
        await cli(
          'runs',
          'export',
          ended.id,
          '--format',
          format,
          '--out',
          format === 'flow' ? 'out.yaml' : 'out.html',
        )
      ).code,
    ).toBe(0);
  expect(readFileSync(path.join(home, 'out.yaml'), 'utf8')).toContain('inputText: ${secret.PASSWORD}');
  expect(everythingIn(home)).not.toContain(PASSWORD);
  for (const { prompt } of ended.events)
    expect(prompt === undefined || existsSync(path.join(ended.folder, prompt))).toBe(true);
});

it('a short password is not kept either', async () => {
  const { run, device, home } = await flowRig({
    replies: [{ action: 'type', id: 'password', text: 'q!7', think: 'It is q!7' }, { action: 'done' }],
  });
  device.open(SHOP);
  const ended = await run('Sign in with the password q!7.');
  expect([device.page().fields.password, ended.run.start.goal]).toEqual([
    'q!7',
    'Sign in with the password ${secret.PASSWORD}.',
  ]);
  expect(everythingIn(home)).not.toContain('q!7');
});

it('the built-in phone does not keep a password, and its own still lasts from one command to the next', async () => {
  const { cli, home } = await flowRig();
  const goal = `open Shop, type "demo@example.com" into Email, type "${PASSWORD}" into Password`;
  expect((await cli('run', goal, '-d', 'practice')).code).toBe(0);
  expect(everythingIn(home)).not.toContain(PASSWORD);
  await cli('run', 'set Password to "practice"', '-d', 'practice');
  expect((await cli('run', 'tap Sign in', '-d', 'practice', '--expect', 'Desk Lamp')).code).toBe(0);
});

it('a secret that is typed key by key is kept as its reference, with no screen of its parts', async () => {
  const { services, device, home } = await flowRig({ env: { TAPWARDEN_SECRET_CODE: 'qzxjk' } });
  device.open(CONTACTS);
  const api = new ApiServer(services);
  const ask = async (method, params) => resultOf(await api.handle({ method, params }));
  const actions = [
    { action: 'tap', id: 'search' },
    ...['b ', 'q', 'z', 'xj', 'k'].map((text) => ({ action: 'type', text })),
  ];
  for (const action of actions) {
    const { serial } = await ask('devices.observe', { device: SERIAL });
    await ask('devices.act', { device: SERIAL, frame: serial, action });
  }
  const [{ id }] = await services.runs.list();
  const { text } = await ask('flows.fromRuns', { runs: [id], name: 'Code', fresh: false, picked: [] });
  await api.close();
  expect(device.page().fields.search).toBe('b qzxjk');
  expect(text).toContain('b ${secret.CODE}');
  const stored = everythingIn(home);
  for (const part of ['b q', '"q"', '"z"', '"xj"']) expect(stored).not.toContain(part);
});

it("a flow's video ends before a secret is typed, and is not kept if the screen shows one", async () => {
  const { play, device, home } = await flowRig({
    env: { TAPWARDEN_SECRET_CODE: 'qzxjk', TAPWARDEN_SECRET_NAME: 'Welcome to' },
  });
  let typedWhileFilming;
  const type = device.phone.type.bind(device.phone);
  device.phone.type = (text) => ((typedWhileFilming = !existsSync(path.join(home, 'a.mp4'))), type(text));
  const cut = await play(
    CONTACTS,
    '- startRecording: a\n- tapOn: {id: search}\n- inputText: ${secret.CODE}\n- stopRecording',
  );
  expect([cut.reason, typedWhileFilming]).toEqual(['Every step ran, with 1 warning.', false]);
  await play(SHOP, '- startRecording: b\n- stopRecording');
  expect(['a.mp4', 'b.mp4'].map((name) => existsSync(path.join(home, name)))).toEqual([true, false]);
});

it.each([
  ['Authorization: Bearer abc.def-123456', 'Authorization: [masked]'],
  ['{"authorization":"Basic dXNlcjpwdw=="}', '{"authorization":"[masked]"}'],
  ['using bearer abcdefgh12345 now', 'using bearer [masked] now'],
  ['Set-Cookie: sid=1; Path=/', 'Set-Cookie: [masked]'],
  ['GET /a?access_token=abc&page=2', 'GET /a?access_token=[masked]&page=2'],
  ['{\\"refreshToken\\":\\"abc\\"} X-Api-Key: k1', '{\\"refreshToken\\":\\"[masked]\\"} X-Api-Key: [masked]'],
  ['got eyJhbGciOiJI.eyJzdWIiOiIx.c2ln', 'got [masked]'],
  ['https://me:pw@example.com/', 'https://me:[masked]@example.com/'],
  [
    'token=android.os.BinderProxy@9 password=${secret.PW}',
    'token=android.os.BinderProxy@9 password=${secret.PW}',
  ],
])('a log line %s is kept as %s', (line, masked) => {
  expect([maskCredentials(line), maskCredentials(masked)]).toEqual([masked, masked]);
});

it("an export has the app's lines and the system's about it, and no credential", async () => {
  const { play, device, home, cli } = await flowRig();
  const touch = device.phone.touch;
  device.phone.touch = (...args) => {
    device.phone.log('I', 'ActivityManager', [
      `Start proc 501:${SHOP}/u0a100 for activity`,
      'Start proc 502:org.example.bank/u0a101 for activity',
    ]);
    device.phone.log('D', 'OkHttp', ['shop says Authorization: Bearer abcdefgh12345'], 501);
    device.phone.log('D', 'Bank', [`balance is 12, paid to ${SHOP}`], 502);
    touch(...args);
  };
  const { id } = await play(SHOP, '- tapOn: Email');
  await cli('runs', 'export', id, '--format', 'html', '--out', 'a.html');
  await cli('runs', 'export', id, '--format', 'zip', '--out', 'a.zip');
  const other = await flowRig();
  await other.cli('runs', 'import', path.join(home, 'a.zip'));
  for (const exported of [
    readFileSync(path.join(home, 'a.html'), 'utf8'),
    everythingIn(path.join(other.home, 'runs')),
  ]) {
    expect(exported).toMatch(/Start proc 501[^]*shop says Authorization: \[masked\]/);
    expect(exported).not.toMatch(/abcdefgh|balance|example\.bank/);
  }
  expect(everythingIn(path.join(home, 'runs'))).not.toContain('abcdefgh');
});
