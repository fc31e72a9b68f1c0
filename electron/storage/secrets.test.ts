import { createCanvas, loadImage } from '@napi-rs/canvas';
import fc from 'fast-check';
import path from 'node:path';
import { expect, it } from 'vitest';
import { start, startCli } from '../../testing/processes';
import { lacks, root } from '../../testing/requirements';
import { everythingIn, rig } from '../../testing/rig';
import { Keychain } from './keychain';
import { Secrets } from './secrets';

const VALUE = 'hunter-22x';
const env = { TAPWARDEN_SECRET_WORD: VALUE };
const typeIt = { action: 'type', id: 'search', text: '${secret.WORD}' };
const done = { action: 'done' };
const concealerOf = (value) => new Secrets({ TAPWARDEN_SECRET_S: value }, new Keychain()).mask;

async function coloursIn(image, ...area) {
  const context = createCanvas(1080, 2400).getContext('2d');
  context.drawImage(await loadImage(image), 0, 0, 1080, 2400);
  return [...new Set(context.getImageData(...area).data)].filter((value) => value !== 255);
}

it('24, Maestro#1226: a secret reaches the phone by keys, and no prompt, picture or file, though the screen and logcat echo it', async () => {
  const replies = [typeIt, { action: 'shell', command: 'logcat' }, done];
  const { run, device, model, home, services } = await rig({ replies, env });
  device.withScrcpy();
  device.open('com.android.contacts');
  device.phone.log('I', 'Http', [`GET /?q=${VALUE}`], 1);
  const { id, run: saved } = await run(`search for ${VALUE}`, { vision: 'always' });
  expect([device.page().fields.search, device.phone.state.clipboard, saved.timeline[0].result.ok]).toEqual([
    VALUE,
    undefined,
    true,
  ]);
  expect(model.requests[2].prompt).toMatch(/GET \/\?q=\$\{secret.WORD\}[^]*= "\$\{secret.WORD\}"/);
  expect(JSON.stringify(model.requests) + everythingIn(home)).not.toContain('hunter');

  expect(await coloursIn((await services.runs.frame(id, saved.lastFrame)).image, 60, 330, 900, 140)).toEqual([
    0x44,
  ]);
  const sent = await coloursIn(
    Buffer.from(model.requests[2].image.split(',')[1], 'base64'),
    120,
    375,
    500,
    50,
  );
  expect(Math.max(...sent) - Math.min(...sent)).toBeLessThan(40);
});

it('what a field has kept of a secret that it cut short is hidden too', async () => {
  const { run, device, model, home } = await rig({ replies: [typeIt, done], env });
  device.open('com.android.contacts');
  device.intercept(
    /^input text/,
    (_, real) => (channel) =>
      real(channel).then(() => (device.page().fields.search = device.page().fields.search.slice(0, 7))),
  );
  expect((await run('Type ${secret.WORD}')).run.timeline[0].result.code).toBe('TEXT_NOT_TYPED');
  expect(JSON.stringify(model.requests) + everythingIn(home)).not.toContain('hunter');
});

it('once a secret is typed, a screen with no tree to find it in gives no picture', async () => {
  const { run, device, model } = await rig({
    replies: [
      typeIt,
      () => (
        device.answer(/^uiautomator/, 'ERROR: could not get idle state.\n'),
        { action: 'wait', duration_ms: 0 }
      ),
      done,
    ],
    env,
  });
  device.open('com.android.contacts');
  const { run: saved } = await run('Type ${secret.WORD}', { vision: 'always' });
  expect([saved.lastFrame.image, model.requests[2].image]).toEqual([undefined, undefined]);
});

it('a secret that the goal does not name is risky to type', async () => {
  const { cli, device } = await rig({ replies: [typeIt], env });
  device.open('com.android.contacts');
  expect([await cli('run', 'Search'), device.inputs()]).toMatchObject([
    { code: 4, stdout: expect.stringContaining('does not name') },
    [],
  ]);
});

it.each([
  ['4111111111111111', 'Card 4111 1111-1111 1111.'],
  ['5550199123', 'Card 555) 019-9123.'],
  ['abc-123-x', 'Card ABC123X.'],
  ['p@ss word&1', 'Card p%40ss%20word%261.'],
])('%s is recognised in %j', (value, text) => {
  expect(concealerOf(value)(text)).toBe('Card ${secret.S}.');
});

it('any value is concealed wherever it stands, and concealing twice changes nothing', () => {
  fc.assert(
    fc.property(fc.string({ minLength: 1, unit: 'grapheme' }), (value) => {
      const mask = concealerOf(value);
      expect([mask(value), mask(mask(`\0${value}\0`))]).toEqual(['${secret.S}', mask(`\0${value}\0`)]);
    }),
    { seed: 24 },
  );
});

it.skipIf(lacks('secrets in a real keychain', 'dbus-run-session', 'gnome-keyring-daemon'))(
  'a secret saved by one command is typed by the next, from the keychain',
  async () => {
    const { env: base, device, home } = await rig();
    device.open('com.android.contacts');
    const script = `printf test | gnome-keyring-daemon --unlock --components=secrets >/dev/null
    printf '${VALUE}\\r\\n' | "$@" secrets set WORD; "$@" secrets list; "$@" type --id search '\${secret.WORD}'; "$@" snapshot
    "$@" secrets delete WORD; "$@" secrets list`;
    const own = { ...base, HOME: home, XDG_DATA_HOME: home, XDG_RUNTIME_DIR: home };
    const { stdout } = await start(
      'dbus-run-session',
      ['--', 'sh', '-c', script, 'sh', process.execPath, path.join(root, 'bin/tapwarden.js')],
      own,
    ).ended;
    expect(stdout).toMatch(/WORD {2}keychain\n[^]*= "\$\{secret.WORD\}"[^]*No secrets/);
    expect([device.page().fields.search, stdout + everythingIn(home)]).toEqual([
      VALUE,
      expect.not.stringContaining('hunter'),
    ]);
  },
);

it.skipIf(process.platform !== 'linux')(
  'without a keychain the command line says so, and names the variable',
  async () => {
    const { env: base } = await rig();
    expect(
      await startCli(
        ['secrets', 'set', 'WORD'],
        { ...base, DBUS_SESSION_BUS_ADDRESS: 'unix:path=/nowhere' },
        VALUE,
      ).ended,
    ).toMatchObject({
      code: 3,
      stderr: expect.stringMatching(/NO_KEYCHAIN.*TAPWARDEN_SECRET_WORD/),
    });
  },
);
