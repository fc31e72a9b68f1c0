import { describe, expect, it } from 'vitest';
import { screenText } from '#shared/screen/text';
import { hidePackages, makeBare, oldPortal, withoutServer, withServer } from '../../../testing/portals';
import { rig } from '../../../testing/rig';
import { PORTAL } from '../../practice/portal/presence';
import { profiles } from '../../practice/profiles';
import { STOCK_KEYBOARD } from '../../practice/state';

const UNICODE = `Café 你好 😀 it's\n${'второй '.repeat(40)}ряд`;

const phones = [
  ['bare', makeBare, 'uiautomator', 'input text'],
  ['Portal by provider', withoutServer, 'Portal content provider', 'Portal keyboard'],
  ['Portal by TCP', withServer, 'Portal over TCP', 'Portal keyboard'],
];
const like = (profile) => (device) => device.phone.useProfile(profiles[profile]);
const [SESSION, ONE_SHOT] = ['snapshot helper (session)', 'snapshot helper (one-shot)'];
/** Name, set-up, tree, text, and whether it has scrcpy. */
const helperPhones = [
  ['helper', like('plain'), ONE_SHOT, 'ADBKeyBoard', false],
  ['emulator', like('emulator'), SESSION, 'snapshot helper', false],
  ['emulator, with scrcpy', like('emulator'), SESSION, 'snapshot helper', true],
  ['Samsung with Secure Folder', like('samsung'), ONE_SHOT, 'scrcpy paste', true],
  ['OnePlus', like('oneplus'), ONE_SHOT, 'scrcpy paste', true],
  ['Xiaomi', like('xiaomi'), 'uiautomator', 'scrcpy paste', true],
  ['silenced log', like('silenced-log'), ONE_SHOT, 'scrcpy paste', true],
  ['PIN lock', like('pin-lock'), ONE_SHOT, 'scrcpy paste', true],
];
const olderPhones = [
  ['ADBKeyBoard', (device) => hidePackages(device, PORTAL), 'uiautomator', 'ADBKeyBoard'],
  ['Portal 0.4.8', (device) => oldPortal(device, '0.4.8'), 'Portal content provider', 'Portal keyboard'],
  ['Portal 0.4.2', (device) => oldPortal(device, '0.4.2'), 'uiautomator', 'ADBKeyBoard'],
];

async function opened(arrange, scrcpy = false) {
  const setup = await rig();
  arrange(setup.device);
  if (scrcpy) setup.device.withScrcpy();
  const hand = await setup.hand();
  const { pin } = setup.device.phone.profile;
  if (pin) await hand.act({ action: 'unlock', pin });
  return { ...setup, ...hand };
}

describe.each([
  ...helperPhones,
  ...[...phones, ...olderPhones].map((phone) => [...phone, false]),
  ...phones.map(([name, arrange, tree]) => [`${name}, with scrcpy`, arrange, tree, 'scrcpy paste', true]),
])('%s', (_, arrange, tree, text, scrcpy) => {
  it('reads a screen as every other route does, and says why it is not on a better one', async () => {
    const [ours, bare] = [await opened(arrange, scrcpy), await opened(makeBare)];
    for (const { device } of [ours, bare])
      await device.shell(
        'am start -n com.android.contacts/.activities.PeopleActivity; input swipe 9 900 9 870; input tap 500 380',
      );
    const [screen, reference] = await Promise.all([ours.look(), bare.look()]);
    expect(screen.elements).toEqual(reference.elements);
    expect(screenText(screen)).toBe(screenText(reference));

    const { routes: backends } = (await ours.act({ action: 'ping' })).output.data;
    const names = [
      tree,
      scrcpy ? 'scrcpy' : tree === SESSION ? 'snapshot helper' : 'input',
      text,
      scrcpy ? 'scrcpy video' : 'screenshots',
    ];
    expect(Object.values(backends).map(({ name, fallback }) => [name, fallback === undefined])).toEqual(
      names.map((name, at) => [
        name,
        /^scrcpy/.test(name) || (name.startsWith('snapshot helper') && at !== 1),
      ]),
    );
  });

  it('carries a goal through, types what it can, and leaves the keyboard and the clipboard as they were', async () => {
    const { run, device } = await opened(arrange, scrcpy);
    device.phone.state.clipboard = 'mine';
    const { outcome, reason } = await run(
      `open Contacts, tap Create contact, type "#1 50%s " into Name, type "${UNICODE}" into Name, tap Save`,
    );
    const { fields, subject } = device.page();
    if (text === 'input text')
      expect([outcome, fields.name, reason]).toEqual([
        'error',
        '#1 50%s ',
        expect.stringContaining('Nothing was typed'),
      ]);
    else expect([outcome, subject]).toEqual(['unverified', `#1 50%s ${UNICODE}`]);
    const { settings, clipboard } = device.phone.state;
    expect([settings['secure/default_input_method'], clipboard]).toEqual([STOCK_KEYBOARD, 'mine']);
    expect((await device.shell('ime list -s; ls /data/local/tmp')).stdout).toBe(`${STOCK_KEYBOARD}\n`);
    const used = (program) => device.commands.some((command) => command.startsWith(program));
    expect([used('uiautomator'), used('input ')]).toEqual([tree === 'uiautomator', !scrcpy]);
  });

  it('holds, scrolls, selects, pastes, and taps the right row when turned', async () => {
    const { act, device } = await opened(arrange, scrcpy);
    device.open('com.android.contacts');
    await act({ action: 'long_press', text: 'Bank' });
    expect(device.page().dialog).toBe('Bank');
    await act({ action: 'back' });
    await act({ action: 'drag', x1: 500, y1: 1500, x2: 500, y2: 1400, duration_ms: 700 });
    expect(device.page().scroll).toBe(100);

    device.phone.state.clipboard = 'ba';
    await act({ action: 'type', id: 'search', text: 'zoo' });
    await act({ action: 'select_all' });
    await act({ action: 'paste' });
    expect(device.page().fields.search).toBe('ba');
    if (device.phone.profile.monitorsPermissions) {
      await expect(act({ action: 'rotate' })).rejects.toMatchObject({ code: 'COMMAND_REFUSED' });
      Object.assign(device.phone.state.settings, {
        'system/accelerometer_rotation': '0',
        'system/user_rotation': '1',
      });
    } else await act({ action: 'rotate' });
    await act({ action: 'tap', text: 'Barber' });
    expect([device.page().subject, device.touches.at(-1).x]).toEqual(['Barber', 1200]);
  });
});
