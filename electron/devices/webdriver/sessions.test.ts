import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { buffer } from 'node:stream/consumers';
import { build } from 'plist';
import { describe, expect, it, onTestFinished } from 'vitest';
import { ZipFile } from 'yazl';
import { stopped } from '#shared/errors';
import { SHOP } from '../../../testing/flows';
import { freePort, startCli } from '../../../testing/processes';
import { everythingIn, rig } from '../../../testing/rig';
import { iphoneRig, saveDevice, webDriverRig } from '../../../testing/webdriver';
import { failure, IOS, startHub } from '../../../testing/webdriver-servers';
import { writeFiles } from '../../../testing/write-files';
import { diagnose } from '../../services/doctor';
import { forget } from '../../services/webdriver-devices';

const { signal } = new AbortController();
const KEY = 'k3y-0f-th3-cl0ud';
const flow = (text) => `appId: ${SHOP}\n---\n- launchApp\n- assertVisible: ${text}\n`;
const WAITING = `appId: ${SHOP}\n---\n- wait: {duration_ms: 50000}\n`;
const never = () => new Promise(() => undefined);

describe('connect', () => {
  it('saves a device without a session and without its key, and --all-devices leaves it out', async () => {
    const hub = await startHub();
    onTestFinished(hub.close);
    const { cli, home } = await rig({ env: { TAPWARDEN_SECRET_CLOUD: KEY } });
    writeFiles(home, {
      'caps.json': '\ufeff{"platformName": "iOS", "udid": "${secret.CLOUD}"}\r\n',
      'flow.yaml': flow('Sign in'),
    });
    const saved = await cli(
      'connect',
      `${hub.address}/`,
      '-p',
      'my iPhone',
      '--caps',
      'caps.json',
      '--user',
      'qa',
      '--key',
      '${secret.CLOUD}',
      '--json',
    );
    expect(saved.json()).toEqual({ connected: ['webdriver:ios:my iPhone'] });
    expect((await cli('test', 'flow.yaml', '--all-devices')).code).toBe(0);
    expect(hub.sent('POST session')).toEqual([]);

    expect((await cli('snapshot', '-p', 'my iPhone')).stdout).toContain('button "Shop"');
    const [{ body, headers }] = hub.sent('POST session');
    expect(body.capabilities.alwaysMatch).toMatchObject({ 'appium:udid': KEY, 'appium:noReset': true });
    expect([headers.authorization, hub.open()]).toEqual([`Basic ${btoa(`qa:${KEY}`)}`, 0]);
    expect(everythingIn(home)).not.toContain(KEY);
  });

  it('takes a key out of the address or the capabilities, and forgets it with the device', async () => {
    const { services, server, home } = await iphoneRig();
    await saveDevice(services, server.address.replace('//', `//qa:${KEY}@`), IOS, { name: 'a' });
    const id = await saveDevice(
      services,
      server.address,
      { ...IOS, 'bstack:options': { userName: 'qa', accessKey: KEY } },
      { name: 'b' },
    );
    expect(everythingIn(home)).not.toContain(KEY);
    server.intercept = ({ route, headers }) =>
      route === 'POST session'
        ? failure(500, 'unknown error', `Bad ${headers.authorization} or ${KEY}`)
        : undefined;
    const { message } = await (await services.devices.open(id, signal)).read(signal).catch((error) => error);
    expect(message).toMatch(/Bad Basic \[key] or \$\{secret\.WEBDRIVER_KEY_/);
    for (const name of ['a', 'b']) await forget(services, name);
    expect([await services.secrets.list(), (await services.connections.known()).added]).toEqual([
      [],
      ['webdriver:ios:lab'],
    ]);
  });

  it.each([
    [{ caps: '{platformName: iOS}' }, 'not JSON'],
    [{ caps: '{}' }, 'no platformName'],
    [
      { caps: '{"platformName": "iOS", "appium:keychainPassword": "x"}' },
      '"appium:keychainPassword" is a secret',
    ],
    [{ name: 'a,b' }, 'must not contain a comma'],
    [{ user: 'qa' }, 'belong together'],
    [{ address: 'http://grid.invalid', user: 'qa', key: KEY }, 'without encryption'],
    [{ address: 'ftp://127.0.0.1' }, 'not an http or https address'],
  ])('refuses %j, and saves nothing', async (given, message) => {
    const { services } = await rig();
    await expect(saveDevice(services, `http://127.0.0.1:${await freePort()}`, IOS, given)).rejects.toThrow(
      message,
    );
    expect((await services.connections.known()).added).toEqual([]);
  });
});

describe('a session', () => {
  it('is kept alive while a person decides, and ends at Stop', async () => {
    const { begin, id, server } = await iphoneRig({
      caps: { 'appium:newCommandTimeout': 3 },
      device: { idleSeconds: 1 },
    });
    const running = await begin('open Shop', { device: id, ask: 'every', decide: never });
    await expect.poll(() => server.sent('GET timeouts').length).toBeGreaterThan(8);
    expect([server.sent('POST session').length, server.open()]).toEqual([1, 1]);
    running.control.abort(stopped('Stopped by you.'));
    expect([(await running.finished).outcome, server.open()]).toEqual(['stopped', 0]);
  });

  it('ends when it is idle, and the next command opens another', async () => {
    const { hand, id, server } = await iphoneRig({ device: { idleSeconds: 1 } });
    const { look } = await hand(id);
    await look();
    await expect.poll(server.open).toBe(0);
    await look();
    expect(server.open()).toBe(1);
  });

  it('that was asked for before Stop is ended when it comes', async () => {
    const { begin, id, server } = await iphoneRig();
    let admit;
    server.intercept = async ({ route }) =>
      route === 'POST session' ? new Promise((resolve) => (admit = resolve)) : undefined;
    const running = await begin('open Shop', { device: id });
    await expect.poll(() => admit).toBeDefined();
    running.control.abort(stopped('Stopped by you.'));
    expect((await running.finished).outcome).toBe('stopped');
    admit();
    await expect.poll(() => server.requests.at(-1).route).toBe('DELETE');
    expect(server.sent('POST session')).toHaveLength(1);
  });

  it('ends on a signal, and after a kill at the next start, but not while its process lives', async () => {
    const { env, home, server, cli } = await iphoneRig();
    writeFiles(home, { 'wait.yaml': WAITING });
    const waiting = async () => {
      const [before, running] = [
        server.sent('GET source').length,
        startCli(['test', 'wait.yaml', '-p', 'lab'], env),
      ];
      await expect.poll(() => server.sent('GET source').length).toBeGreaterThan(before);
      return running;
    };
    await (await waiting()).stop('SIGTERM');
    expect(server.open()).toBe(0);
    const running = await waiting();
    await cli('runs', 'list');
    await running.stop('SIGKILL');
    expect(server.open()).toBe(1);
    expect((await cli('runs', 'list')).stderr).toContain('was ended');
    expect(server.open()).toBe(0);
  });

  it('that expires ends the run with an error, and is not replaced in it', async () => {
    const { play, server, services, id } = await iphoneRig();
    server.intercept = async ({ route, session }) => {
      if (route === 'POST actions') await fetch(`${server.address}/session/${session}`, { method: 'DELETE' });
    };
    const ended = await play(
      SHOP,
      '- launchApp\n- retry: {commands: [{tapOn: {text: Email, optional: true}}]}',
    );
    expect([ended.outcome, ended.problem.code, server.sent('POST session').length]).toEqual([
      'error',
      'SESSION_EXPIRED',
      1,
    ]);
    expect(await diagnose(services, id, signal)).toContainEqual(
      expect.objectContaining({ code: 'SESSION_EXPIRED', status: 'note' }),
    );
  });

  it.each(['POST actions', 'POST session'])(
    'does not send %s again after its connection broke',
    async (broken) => {
      const { play, server } = await iphoneRig();
      server.intercept = async ({ route }, pass) => (route === broken ? (await pass(), 'drop') : undefined);
      const ended = await play(SHOP, '- launchApp\n- tapOn: Sign in\n- assertVisible: Email');
      await sleep(500);
      expect([ended.outcome, server.sent(broken).length]).toEqual(['error', 1]);
    },
  );
});

it.each([
  ['WEBDRIVER_UNREACHABLE', () => 'drop'],
  [
    'WEBDRIVER_UNAUTHORIZED',
    ({ route }) => (route === 'POST session' ? { status: 401, json: 'Authorization required' } : undefined),
  ],
  [
    'SESSION_FAILED',
    ({ route }) =>
      route === 'POST session' ? failure(500, 'session not created', 'Unknown device') : undefined,
  ],
])('doctor names %s', async (code, intercept) => {
  const { services, server, id } = await iphoneRig();
  server.intercept = intercept;
  expect((await diagnose(services, id, signal)).filter(({ status }) => status === 'failed')).toMatchObject([
    { code, fix: expect.stringMatching(/\w/) },
  ]);
});

it('asks a grid for three sessions at once, and waits while it has only two', async () => {
  const { cli, home, server } = await iphoneRig({ slots: 2 });
  writeFiles(
    home,
    Object.fromEntries([1, 2, 3, 4].map((number) => [`suite/${number}.yaml`, flow('Sign in')])),
  );
  const { counts } = (await cli('test', 'suite', '-p', 'lab', '--sessions', '3', '--json')).json();
  expect([counts.passed, server.mostOpen, server.open(), server.sent('DELETE').length]).toEqual([4, 2, 0, 4]);
  expect(server.sent('POST session').length).toBeGreaterThan(4);
});

it.each([
  [
    'bstack:options',
    'file',
    { app_url: 'bs://1' },
    'bs://1',
    'sessionName',
    (status) => expect.stringContaining(`"setSessionStatus","arguments":{"status":"${status}"`),
  ],
  [
    'sauce:options',
    'payload',
    { item: { id: '1' } },
    'storage:1',
    'name',
    (status) => `sauce:job-result=${status}`,
  ],
  ['LT:Options', 'appFile', { app_url: 'lt://1' }, 'lt://1', 'name', (status) => `lambda-status=${status}`],
])(
  'a cloud with %s gets the build once, and the result of each test',
  async (options, field, json, reference, title, mark) => {
    const hub = await startHub({ slots: 2 });
    const device = { user: 'qa', key: '${secret.CLOUD}', uploadUrl: `${hub.address}/upload` };
    const { cli, home } = await webDriverRig(
      hub,
      { ...IOS, [options]: { app: 'old' } },
      { device, env: { TAPWARDEN_SECRET_CLOUD: KEY } },
    );
    const isMark = (script) => !script.startsWith('mobile:');
    hub.intercept = async ({ route, body }) =>
      route === 'POST upload'
        ? (await sleep(200), { json })
        : body?.script && isMark(body.script)
          ? {}
          : undefined;
    const zip = new ZipFile();
    zip.addBuffer(
      Buffer.from(build({ CFBundleIdentifier: SHOP, CFBundleVersion: '241' })),
      'Payload/Shop.app/Info.plist',
    );
    zip.end();
    const ipa = await buffer(zip.outputStream);
    writeFileSync(path.join(home, 'Shöp.ipa'), ipa);
    writeFiles(home, { 'suite/good.yaml': flow('Sign in'), 'suite/bad.yaml': flow('Nothing') });
    expect(
      (await cli('test', 'suite', '-p', 'lab', '--sessions', '2', '--install', 'Shöp.ipa', '--timeout', '0'))
        .code,
    ).toBe(1);

    const [{ bytes, headers }, ...again] = hub.sent('POST upload');
    const sent = (await new Response(bytes, { headers }).formData()).get(field);
    expect([Buffer.from(await sent.arrayBuffer()), headers.authorization, again]).toEqual([
      ipa,
      `Basic ${btoa(`qa:${KEY}`)}`,
      [],
    ]);
    const asked = hub.sent('POST session').map(({ body }) => body.capabilities.alwaysMatch);
    expect(
      asked
        .map((caps) => [caps['appium:app'], caps[options]])
        .sort((a, b) => a[1][title].localeCompare(b[1][title])),
    ).toEqual(['bad', 'good'].map((name) => [reference, { [title]: name }]));
    expect(hub.scripts().filter(isMark).sort()).toEqual(['failed', 'passed'].map(mark));
    expect(hub.open()).toBe(0);
  },
);
