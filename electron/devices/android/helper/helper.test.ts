import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { CONTACTS, flowRig, SETTINGS, SHOP } from '../../../../testing/flows';
import { editSnapshots, helperWindow } from '../../../../testing/helper-screens';
import { enablePortal } from '../../../../testing/portals';
import { tempFolder } from '../../../../testing/rig';
import { node } from '../../../../testing/screens';
import { NO_DELAYS } from '../../../../testing/slow-phone';
import { tourOnSlowPhone } from '../../../../testing/slow-rig';
import { SERIAL } from '../../../../testing/test-phone';
import { profiles } from '../../../practice/profiles';
import { HELPER, helperApk } from './apk';

const signal = new AbortController().signal;
const sent = (device, pattern) => device.commands.filter((command) => pattern.test(command));

async function phoneLike(profile = 'plain', options = {}) {
  const world = await flowRig(options);
  world.device.phone.useProfile(profiles[profile]);
  return world;
}

describe('installing', () => {
  it('happens on first use and is said once; doctor installs nothing, and cleanup removes it', async () => {
    const { cli, device } = await phoneLike();
    const before = { ...device.phone.state.installed };
    expect((await cli('doctor')).stdout).toContain('not installed yet');
    expect(device.phone.state.installed).toEqual(before);
    expect((await cli('snapshot')).stderr).toMatch(/^Installed the snapshot helper.*\n$/);
    expect((await cli('snapshot')).stderr).toBe('');
    expect((await cli('doctor')).stdout).toContain('is installed, and runs in one-shot mode');
    expect((await cli('cleanup', '--json')).json()).toEqual({ removed: [HELPER.package] });
    expect(device.phone.state.installed).toEqual(before);
  });

  it.each([[{ settings: { androidHelper: false } }], [{ env: { TAPWARDEN_ANDROID_HELPER: 'off' } }]])(
    'is turned off by %j',
    async (options) => {
      const { cli, device } = await phoneLike('plain', options);
      expect(await cli('snapshot')).toMatchObject({ code: 0, stderr: '' });
      expect(sent(device, /install|instrument/)).toEqual([]);
    },
  );

  it('that is refused gives the advice once, and is tried again when the user asks', async () => {
    const { cli, device } = await phoneLike('xiaomi');
    expect(await cli('snapshot')).toMatchObject({
      code: 0,
      stderr: expect.stringContaining('Install via USB'),
    });
    expect(await cli('snapshot')).toMatchObject({ code: 0, stderr: '' });
    expect(sent(device, /package install/)).toHaveLength(1);
    expect((await cli('doctor')).stdout).toContain('Install via USB');
    device.phone.useProfile({});
    expect((await cli('helper-setup')).code).toBe(0);
    expect((await cli('doctor')).stdout).toContain('Tree: snapshot helper');
  });

  it('replaces an older helper, and leaves a newer one, which gets no port', async () => {
    const { cli, device } = await phoneLike('emulator');
    const { installed } = device.phone.state;
    installed[HELPER.package] = HELPER.versionCode + 1;
    await cli('snapshot');
    expect(sent(device, /package install|sessionPort|uiautomator/)).toEqual([]);
    installed[HELPER.package] = 1;
    await cli('snapshot');
    expect(installed[HELPER.package]).toBe(HELPER.versionCode);
  });

  it('is refused for a file with another hash', async () => {
    const file = path.join(tempFolder(), 'helper.apk');
    writeFileSync(file, 'PK');
    await expect(helperApk(file)).rejects.toThrow('was changed');
  });
});

describe('its port', () => {
  it('is opened only on a phone that is marked as dedicated', async () => {
    const { cli, device } = await phoneLike();
    const sessions = async (...args) => {
      if (args.length > 0) expect((await cli(...args)).code).toBe(0);
      device.commands.length = 0;
      await cli('snapshot');
      expect(device.phone.helper.isRunning).toBe(false);
      return sent(device, /sessionPort/).length;
    };
    expect(await sessions()).toBe(0);
    expect(await sessions('connect', SERIAL, '--dedicated')).toBe(1);
    device.phone.useProfile({ properties: { 'ro.serialno': 'ANOTHER' } });
    expect(await sessions()).toBe(0);
    device.phone.useProfile({});
    expect(await sessions('connect', '--no-dedicated')).toBe(0);
  });

  it('is closed when idle, and opened again by the next read', async () => {
    const { services, device } = await phoneLike('emulator');
    const android = await services.devices.open(SERIAL, signal);
    vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
    onTestFinished(() => vi.useRealTimers());
    await android.read(signal);
    expect((await device.shell('uiautomator dump')).stderr).toBe('Killed\n');
    vi.advanceTimersByTime(15_000);
    vi.useRealTimers();
    await expect.poll(() => device.phone.sockets.size).toBe(0);
    expect((await android.read(signal)).screen.elements).toHaveLength(8);
    expect(sent(device, /sessionPort/)).toHaveLength(2);
  });

  it("is shared with a command that only reads, which does not end a run's session", async () => {
    const { play, cli, device } = await phoneLike('emulator');
    const ended = play(CONTACTS, '- extendedWaitUntil: {visible: Display, timeout: 50000}');
    await expect.poll(() => device.phone.helper.isRunning).toBe(true);
    expect((await cli('snapshot')).stdout).toContain('Bakery');
    device.open(SETTINGS);
    expect((await ended).outcome).toBe('passed');
    expect(sent(device, /instrument/)).toHaveLength(1);
  });

  it('gives way to one-shot mode if the session does not start', async () => {
    const { play, device } = await phoneLike('emulator');
    device.answer(/sessionPort/, 'INSTRUMENTATION_RESULT: message=Address in use\nINSTRUMENTATION_CODE: 1\n');
    expect((await play(CONTACTS, '- tapOn: Bank')).outcome).toBe('passed');
    expect([device.page().subject, sent(device, /uiautomator/)]).toEqual(['Bank', []]);
  });

  it('never sends a tap again whose answer was lost', async () => {
    const { play, device } = await phoneLike('emulator');
    const touch = device.phone.touch;
    device.phone.touch = (...args) => (touch(...args), device.phone.helper.stop());
    expect(await play(CONTACTS, '- tapOn: Bank')).toMatchObject({
      outcome: 'error',
      problem: { code: 'ACTION_INTERRUPTED' },
    });
    expect(device.touches).toHaveLength(1);
  });
});

describe.each(['plain', 'emulator'])('on a %s phone', (profile) => {
  it('an app that it gives no window for is read by the next source, with advice once', async () => {
    const { play, services, device } = await phoneLike(profile);
    await (await services.devices.open(SERIAL, signal)).read(signal);
    const notices = [];
    services.devices.onNotice = (text) => notices.push(text);
    editSnapshots(device, ({ xml }) =>
      device.page().app === SHOP
        ? { xml: xml.replace(/<node [^>]*window-type="1"[^]*/, '</hierarchy>') }
        : {},
    );
    expect((await play(SHOP, '- assertNotVisible: Sign in', { timeoutMs: 300 })).outcome).toBe('failed');
    expect(notices).toEqual([expect.stringContaining('gave no app window')]);
    await play(CONTACTS, '- assertVisible: Bank');
    device.commands.length = 0;
    expect((await play(CONTACTS, '- tapOn: Bank')).outcome).toBe('passed');
    expect(sent(device, /uiautomator/)).toEqual([]);
  });

  it('the Portal comes before uiautomator when the helper fails', async () => {
    const { cli, device } = await phoneLike();
    enablePortal(device);
    device.phone.useProfile(profiles[profile]);
    device.answer(
      /^am instrument/,
      'INSTRUMENTATION_RESULT: shortMsg=Process crashed.\nINSTRUMENTATION_CODE: 0\n',
    );
    expect(await cli('snapshot')).toMatchObject({
      code: 0,
      stderr: expect.stringContaining('Process crashed'),
    });
    expect([sent(device, /state_full/).length > 0, sent(device, /uiautomator/)]).toEqual([true, []]);
  });

  it('two fingers pinch without scrcpy', async () => {
    const { hand, device } = await phoneLike(profile);
    const at = (action, pointer, x) => ({ action, pointer, x, y: 900 });
    const steps = [
      at('down', 0, 200),
      at('down', 1, 800),
      at('move', 0, 450),
      at('move', 1, 550),
      { action: 'up' },
      { action: 'up', pointer: 1 },
    ];
    expect((await (await hand()).act({ action: 'composite', steps })).status).toBe('ok');
    const spreads = device.fingers
      .filter(({ down }) => down[0] && down[1])
      .map(({ down }) => down[1].x - down[0].x);
    expect([spreads[0], spreads.at(-1), device.phone.fingers.down.size]).toEqual([600, 100, 0]);
  });

  it('a step asks the window manager nothing, and takes one screenshot', async () => {
    const marks = [];
    const phone = {
      helper: profile === 'plain' ? 'one-shot' : 'session',
      delays: NO_DELAYS,
    };
    const meddle = (device) => marks.push(device.commands.length);
    const { device, problems, expectFinalPictures } = await tourOnSlowPhone(phone, 3, { meddle });
    expect(problems).toEqual([]);
    await expectFinalPictures();
    const commands = device.commands.slice(marks[1], marks[3]);
    expect(sent({ commands }, /dumpsys|^wm /)).toEqual([]);
    if (profile === 'emulator') expect(sent({ commands }, /^screencap/)).toHaveLength(2);
  });
});

it.each([[{ truncated: true }], [{ missingRootWindowTypes: '3,1' }]])(
  'a tree with %j proves no absence',
  async (headers) => {
    const { play, run, device } = await phoneLike();
    editSnapshots(device, () => ({ headers }));
    const unproven = { outcome: 'error', problem: { code: 'UI_TRUNCATED' } };
    for (const step of [
      'assertNotVisible: Error',
      'assertVisible: Error',
      'tapOn: {text: Error, optional: true}',
      'runFlow: {when: {visible: Error}, commands: [back]}',
      'runFlow: {when: {notVisible: Error}, commands: [back]}',
    ])
      expect(await play(SHOP, `- ${step}`, { timeoutMs: 100 }), step).toMatchObject(unproven);
    expect(await run('tap Email', { checks: [{ text: 'Error', is: 'not visible' }] })).toMatchObject(
      unproven,
    );
    expect((await play(SHOP, '- assertVisible: Sign in')).outcome).toBe('passed');
    expect((await play(SHOP, '- assertNotVisible: Sign in', { timeoutMs: 100 })).outcome).toBe('failed');
  },
);

it('a pop-up without the focus is seen, and covers what lies under it', async () => {
  const { play, hand, device } = await phoneLike();
  const popUp = node('Button', [0, 500, 1080, 1000], {
    text: 'Suggestion',
    clickable: true,
    package: CONTACTS,
  });
  const window = helperWindow(popUp, { layer: 9, focused: false });
  editSnapshots(device, ({ xml }) => ({ xml: xml.replace(/(?=<node)/, window) }));
  expect(
    (await play(CONTACTS, '- assertVisible: Suggestion\n- assertVisible: Search contacts')).outcome,
  ).toBe('passed');
  expect((await (await hand()).act({ action: 'tap', text: 'Animal Shelter' })).error.code).toBe(
    'TARGET_COVERED',
  );
});

it('a screen that never stops moving is read', async () => {
  const { play, device } = await phoneLike();
  let frame = 0;
  editSnapshots(device, ({ xml }) => ({ xml: xml.replace('text="Bakery"', `text="Frame ${frame++}"`) }));
  expect((await play(CONTACTS, '- assertVisible: Frame.*')).outcome).toBe('passed');
});

it('in session mode a secret in any script is typed by the helper, with no clipboard and no other keyboard', async () => {
  const { play, device } = await phoneLike('emulator', { env: { TAPWARDEN_SECRET_WORD: 'пароль-é' } });
  expect((await play(SHOP, '- tapOn: Password\n- inputText: ${secret.WORD}')).outcome).toBe('passed');
  expect([device.page().fields.password, sent(device, /^(ime set|am broadcast)/)]).toEqual(['пароль-é', []]);
});

it('a black screenshot of a window that blocks screenshots is marked as such', async () => {
  const { play, device, services } = await phoneLike();
  const scene = device.phone.scene.bind(device.phone);
  device.phone.scene = () => ({ ...scene(), windows: [] });
  device.answer(/^dumpsys window windows/, async (command) =>
    (await device.shell(command)).stdout.replace(/isVisible=true/, 'fl=SECURE\n    $&'),
  );
  const { id, run } = await play(SHOP, '- tapOn: Sign in');
  const { tree } = run.timeline.find(({ after }) => after).after;
  expect(JSON.parse(readFileSync(path.join(services.home, 'runs', id, tree), 'utf8')).secure).toBe(true);
});

it('a splash screen with no window is waited out, with no fallback', async () => {
  const { cli, device } = await phoneLike('emulator');
  let reads = 0;
  editSnapshots(device, () => (++reads <= 4 ? { xml: '<hierarchy rotation="0"></hierarchy>' } : {}));
  expect((await cli('snapshot')).stdout).toContain('Contacts');
  expect(sent(device, /uiautomator/)).toEqual([]);
});

it('no screenshot is kept of a truncated tree once a secret has been typed', async () => {
  const { play, device } = await phoneLike('plain', { env: { TAPWARDEN_SECRET_WORD: 'opensesame' } });
  editSnapshots(device, () => ({ headers: { truncated: device.page().fields.email !== undefined } }));
  const { run } = await play(SHOP, '- tapOn: Email\n- inputText: ${secret.WORD}');
  expect(run.timeline.flatMap(({ after }) => (after ? [after.image !== undefined] : []))).toEqual([
    true,
    false,
  ]);
});
