import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { CONTACTS, flowRig, NOTES, SETTINGS, SHOP } from '../../../testing/flows';
import { enablePortal } from '../../../testing/portals';
import { corpus, lacks } from '../../../testing/requirements';
import { everythingIn } from '../../../testing/rig';
import { appById } from '../../practice/apps/installed';
import { profiles } from '../../practice/profiles';
import { Shell } from './adb/shell';
import { parseFrontActivity } from './features/activities';

const published = (name: string) => readFileSync(path.join(corpus, 'phones', `${name}.txt`), 'utf8');
const SWITCH = expect.stringContaining('Disable permission monitoring');

async function phoneLike(profile = 'plain', options = {}) {
  const world = await flowRig(options);
  world.device.phone.useProfile(profiles[profile]);
  return world;
}

describe.skipIf(lacks('output that real phones have published', '../shared'))('published output', () => {
  it('a second user does not hide the apps, and a failed list is an error', async () => {
    const { cli, device } = await phoneLike();
    const refusal = [published('pm-list-packages-secure-folder'), { exitCode: 255 }];
    device.answer(/^(pm|cmd package) (?!.*--user 0)/, ...refusal);
    expect((await cli('launch', SHOP)).code).toBe(0);
    expect((await cli('list-apps')).stdout).toContain(SHOP);
    device.answer(/^pm list/, ...refusal);
    expect(await cli('list-apps')).toMatchObject({ code: 3, stderr: expect.stringContaining('user 150') });
  });

  it.each(['with', 'without'])(
    "scrcpy's display is not taken for the screen, %s the helper",
    async (helper) => {
      const { play, device } = await phoneLike();
      if (helper === 'without') device.withoutHelper();
      Object.assign(device.phone.state.settings, {
        'system/accelerometer_rotation': '0',
        'system/user_rotation': '1',
      });
      device.answer(/^dumpsys window displays/, published('dumpsys-window-displays-scrcpy-first'));
      expect((await play(CONTACTS, '- assertNotVisible: Create contact')).outcome).toBe('failed');
    },
  );

  it('the Portal is not cut at the width of that display either', async () => {
    const { play, device } = await phoneLike();
    enablePortal(device);
    Object.assign(device.phone.state.settings, {
      'system/accelerometer_rotation': '0',
      'system/user_rotation': '1',
    });
    device.answer(/^dumpsys window displays/, published('dumpsys-window-displays-scrcpy-first'));
    expect((await play(CONTACTS, '- assertNotVisible: Create contact')).outcome).toBe('failed');
  });

  it('the focus from the last ANR does not hide a window that forbids screenshots', async () => {
    const { cli, device } = await phoneLike();
    const window = 'Window{4c5b6a u0 org.example.parcel/org.example.parcel.MainActivity}';
    device.answer(/^dumpsys window$/, published('dumpsys-window-after-anr'));
    device.answer(/^dumpsys window displays/, `  Display: mDisplayId=0\n  mCurrentFocus=${window}\n`);
    device.answer(/^dumpsys window windows/, `  Window #0 ${window}:\n    fl=SECURE\n    isVisible=true\n`);
    expect((await cli('screenshot')).stderr).toContain('SCREEN_SECURE');
  });

  it.each([
    [/^pm (grant|revoke)/, 'pm-grant-refused-oneplus', '- launchApp: {permissions: {all: allow}}'],
    [/^pm clear/, 'pm-clear-refused-realme', '- clearState: {optional: true}'],
    [/^settings put/, 'settings-put-refused-coloros', '- rotate: auto'],
  ])('a refused %s ends with an error that names the switch', async (pattern, output, step) => {
    const { play, device } = await phoneLike();
    device.answer(pattern, published(output));
    expect(await play(NOTES, step)).toMatchObject({ outcome: 'error', reason: SWITCH });
  });

  it("keeps the text of none of adbd's lines", async () => {
    const { play, device, home } = await phoneLike();
    device.intercept(/^input text/, (_, service) => (channel) => {
      device.phone.log('I', 'adbd', [
        published('logcat-adbd-in-shellservice')
          .trim()
          .replace(/^.*?adbd *: /, ''),
      ]);
      return service(channel);
    });
    expect((await play(CONTACTS, '- tapOn: Search contacts\n- inputText: a')).outcome).toBe('passed');
    expect(everythingIn(home)).toContain('adbd');
    expect(everythingIn(home)).not.toContain('horse');
  });

  it("gives Xiaomi's refusal its own advice", async () => {
    const { cli, device, home } = await phoneLike();
    writeFileSync(path.join(home, 'a.apk'), 'PK');
    device.answer(/^cmd package install/, published('install-refused-xiaomi'));
    const { stderr } = await cli('install', path.join(home, 'a.apk'));
    expect(stderr).toContain('Install via USB');
    expect(stderr).not.toContain('signed');
  });
});

it.each([
  [/^dumpsys power/, "Can't find service: power\n"],
  [/^dumpsys window displays/, "*** SERVICE 'window' DUMP TIMEOUT (10000ms) EXPIRED ***\n"],
  [/^dumpsys package/, 'Permission Denial: can not dump\n'],
  [/^cmd package resolve/, 'cmd: Failure calling service package: Broken pipe (32)\n'],
])('a failed %s is never an empty answer', async (pattern, output) => {
  const { play, device } = await phoneLike();
  device.answer(pattern, output);
  expect(await play(SHOP, '- launchApp')).toMatchObject({
    outcome: 'error',
    problem: { code: 'COMMAND_FAILED' },
  });
});

describe('on a OnePlus', () => {
  it('denying permissions is an error', async () => {
    const { play, device } = await phoneLike();
    await play(NOTES, '- launchApp');
    device.phone.useProfile(profiles.oneplus);
    expect(await play(NOTES, '- launchApp: {permissions: {all: deny}}')).toMatchObject({
      outcome: 'error',
      reason: SWITCH,
    });
  });

  it('a launch that asks for no permissions goes on, with a note', async () => {
    const { play } = await phoneLike('oneplus');
    expect(await play(NOTES, '- launchApp\n- assertInFront')).toMatchObject({
      outcome: 'passed',
      notes: [SWITCH],
    });
  });
});

describe.each(['with', 'without'])('%s the helper', (helper) => {
  async function phone(profile) {
    const world = await phoneLike(profile);
    if (helper === 'without') world.device.withoutHelper();
    return world;
  }

  it('nothing passes or fails on the lock screen, until it is unlocked', async () => {
    const { play, run } = await phone('pin-lock');
    const locked = { outcome: 'error', reason: expect.stringContaining('locked') };
    for (const step of [
      'launchApp',
      'assertNotVisible: Error',
      'tapOn: {text: Sign in, optional: true}',
      'openLink: shop://cart',
    ])
      expect(await play(SHOP, `- ${step}`, { timeoutMs: 200 }), step).not.toMatchObject({
        outcome: 'passed',
      });
    expect(await play(SHOP, '- launchApp\n- assertNotVisible: Error')).toMatchObject(locked);
    expect(await run('press back', { checks: [{ text: 'Error', is: 'not visible' }] })).toMatchObject(locked);
    expect(await run('tap Sign in')).toMatchObject(locked);
    expect((await play(SHOP, '- unlock: "1234"\n- launchApp\n- assertVisible: Sign in')).outcome).toBe(
      'passed',
    );
  });

  it.each([
    ['the exit record', () => undefined],
    ['the dialog', (device) => device.answer(/exit-info/, '')],
    [
      'the process',
      (device) => {
        device.answer(/exit-info/, 'Bad activity command, or no activities match: exit-info\n');
        Object.defineProperty(device.phone.state, 'crashed', { get: () => undefined, set: () => undefined });
      },
    ],
  ])('a crash under a silenced log is found by %s, once', async (_, arrange) => {
    const { play, device, services } = await phone('silenced-log');
    device.phone.state.appData[SHOP] = { ...appById(SHOP).freshData(), signedIn: true, cart: ['Notebook'] };
    arrange(device);
    const { outcome, reason, id } = await play(
      SHOP,
      '- tapOn: {id: cart}\n- tapOn: Apply code\n- assertNotVisible: Error',
    );
    expect([outcome, reason]).toEqual(['failed', expect.stringContaining(`${SHOP} crashed`)]);
    expect((await services.runs.read(id)).events.filter(({ type }) => type === 'crashed')).toHaveLength(1);
    expect((await play(SHOP, '- launchApp\n- stopApp\n- launchApp')).outcome).toBe('passed');
  });
});

it('a device from before Android 7, which gives no exit codes, is refused with the reason', async () => {
  const server = { features: async () => ['cmd'] };
  await expect(Shell.open(server, 'old', new AbortController().signal)).rejects.toMatchObject({
    next: expect.stringContaining('Android 7'),
  });
});

it('doctor finds a silenced log', async () => {
  const { cli } = await phoneLike('silenced-log');
  expect((await cli('doctor')).stdout).toContain('Log: The log is silenced');
});

describe('a launch', () => {
  it('fails if the app does not come to the front', async () => {
    const { play, device } = await phoneLike();
    device.answer(/^am start/, 'Status: ok\n');
    expect(await play(SHOP, '- launchApp\n- assertNotVisible: Error')).toMatchObject({
      outcome: 'failed',
      reason: expect.stringContaining('com.android.launcher3 is in front'),
    });
  });

  it('is an error if the screen cannot be read', async () => {
    const { play, device } = await phoneLike();
    device.answer(/^am start/, () => (device.answer(/^uiautomator/, 'Killed\n'), 'Status: ok\n'));
    expect((await play(SHOP, '- launchApp')).outcome).toBe('error');
  });

  it("succeeds if the app has opened another app's page", async () => {
    const { play, device } = await phoneLike();
    const activities = `  * Hist  #0: ActivityRecord{b2 u0 ${SETTINGS}/.Settings t7}
      launchedFromUid=10100 launchedFromPackage=${SHOP} userId=0
  * Hist  #0: ActivityRecord{c3 u0 ${CONTACTS}/.People t6}
      launchedFromUid=2000 launchedFromPackage=com.android.shell userId=0
  topResumedActivity=ActivityRecord{b2 u0 ${SETTINGS}/.Settings t7}\n`;
    expect(parseFrontActivity(activities).apps).not.toContain(CONTACTS);
    device.answer(/^am start/, () => (device.open(SETTINGS), 'Status: ok\n'));
    device.answer(/^dumpsys activity activities/, activities);
    expect((await play(SHOP, '- launchApp')).outcome).toBe('passed');
  });

  it('succeeds once the app is in front, although am hangs', async () => {
    const { play, device } = await phoneLike();
    device.intercept(
      /^am start/,
      () =>
        ({ hangUp }) => (device.open(SHOP), once(hangUp, 'abort')),
    );
    expect((await play(SHOP, '- launchApp\n- assertVisible: Sign in')).outcome).toBe('passed');
  });
});

describe('typed text', () => {
  it('that lost characters is refused', async () => {
    const { hand, device } = await phoneLike();
    device.open(CONTACTS);
    const { act } = await hand();
    await act({ action: 'tap', text: 'Create contact' });
    expect((await act({ action: 'type', id: 'phone', text: '-12.50' })).error.code).toBe('TEXT_NOT_TYPED');
  });

  it.each([
    ['with the hint attribute', (xml) => xml],
    ['without it', (xml) => xml.replace(/ hint="[^"]*"/g, '')],
  ])('is not taken from the hint of an empty password field, %s', async (_, compat) => {
    const { hand, device } = await phoneLike();
    device.open(SHOP);
    device.answer(/^uiautomator/, async () => {
      await device.shell('uiautomator dump /sdcard/a.xml');
      return compat(String(device.phone.files.read('/sdcard/a.xml')));
    });
    device.answer(/^input text/, '');
    const { error } = await (await hand()).act({ action: 'type', id: 'password', text: 'abc', clear: true });
    expect(error.code).toBe('TEXT_NOT_TYPED');
  });

  it('goes by the next method if scrcpy cannot set the clipboard', async () => {
    const { play, device } = await phoneLike();
    device.withScrcpy();
    Object.defineProperty(device.phone.state, 'clipboard', { get: () => 'mine', set: () => undefined });
    expect((await play(CONTACTS, '- tapOn: Search contacts\n- inputText: Café')).outcome).toBe('passed');
    expect(device.page().fields.search).toBe('Café');
  });
});

it('an id that the Portal leaves out is still found, and is not taken for absent', async () => {
  const { play, device } = await phoneLike();
  enablePortal(device);
  const pageView = device.phone.pageView.bind(device.phone);
  device.phone.pageView = () => {
    const view = pageView();
    const banner = {
      className: 'android.view.View',
      id: `${SHOP}:id/banner`,
      bounds: [0, 0, 500, 90],
      unimportant: true,
    };
    return { ...view, children: [...view.children, banner] };
  };
  expect((await play(SHOP, '- assertVisible: {id: banner}')).outcome).toBe('passed');
  expect((await play(SHOP, '- assertNotVisible: {id: banner}')).outcome).toBe('failed');
  device.commands.length = 0;
  expect((await play(SHOP, '- assertVisible: {id: sign_in}')).outcome).toBe('passed');
  expect(device.commands.join()).not.toContain('uiautomator');
});
