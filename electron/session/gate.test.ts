import { setTimeout } from 'node:timers/promises';
import { describe, expect, it } from 'vitest';
import { makeBare } from '../../testing/portals';
import { rig } from '../../testing/rig';
import { button, dumpOf, label, node } from '../../testing/screens';

async function atGate(app = 'com.android.contacts', arrange?) {
  const { hand, device } = await rig();
  arrange?.(device);
  device.open(app);
  return {
    device,
    ...(await hand()),
    page: () => device.phone.state.tasks[app].at(-1),
  };
}

describe('the keyboard', () => {
  it('is hidden first when it covers the target, and only then', async () => {
    const { act, device, page } = await atGate();
    await act({ action: 'tap', text: 'Create contact' });
    await act({ action: 'type', id: 'name', text: 'Cafe' });
    await act({ action: 'tap', text: 'Company' });
    expect(device.inputs()).not.toContain('input keyevent 4');
    await act({ action: 'tap', text: 'Save' });
    expect(device.inputs().slice(-2)).toEqual(['input keyevent 4', 'input tap 540 1855']);
    expect(page()).toMatchObject({ page: 'details', subject: 'Cafe' });
  });

  it('is not hidden with Back when it is not there', async () => {
    const { act, device } = await atGate();
    expect(await act({ action: 'hide_keyboard' })).toMatchObject({
      status: 'ok',
      message: 'The keyboard was not shown.',
    });
    expect(device.inputs()).toEqual([]);
  });

  it('stops the tap if it will not hide', async () => {
    const { act, device } = await atGate();
    await act({ action: 'tap', id: 'search' });
    device.answer(/keyevent 4/, '');
    expect(await act({ action: 'tap', text: 'Create contact' })).toMatchObject({
      error: { code: 'KEYBOARD_STUCK' },
    });
    expect(device.inputs().at(-1)).toBe('input keyevent 4');
  });
});

describe('typing', () => {
  it.each([
    '#general ~/notes $HOME `id`',
    `it's "50%s" & 100% \\ ; | *`,
    '-leading  two spaces ',
    'long '.repeat(70),
  ])('delivers %j exactly', async (text) => {
    const { act, page } = await atGate();
    expect(await act({ action: 'type', id: 'search', text })).toMatchObject({ status: 'ok' });
    expect(page().fields.search).toBe(text);
  });

  it('appends, replaces and clears', async () => {
    const { act, page } = await atGate();
    await act({ action: 'type', id: 'search', text: 'ba' });
    await act({ action: 'type', text: 'nk' });
    expect(page().fields.search).toBe('bank');
    await act({ action: 'type', text: 'zoo', clear: true });
    expect(page().fields.search).toBe('zoo');
    expect(await act({ action: 'clear' })).toMatchObject({ message: 'The field is empty.' });
    expect(page().fields.search).toBe('');
  });

  it.each([
    [{ id: 'search', text: 'café' }, 'TEXT_UNSUPPORTED'],
    [{ id: 'search', text: 'two\nlines' }, 'TEXT_UNSUPPORTED'],
    [{ id: 'search', text: '${secret.NONE}' }, 'SECRET_MISSING'],
    [{ text: 'nowhere' }, 'NO_FIELD'],
    [{ index: 5, text: 'a row' }, 'NO_FIELD'],
  ])('refuses %j before touching the phone', async (args, code) => {
    const { act, device } = await atGate('com.android.contacts', makeBare);
    expect(await act({ action: 'type', ...args })).toMatchObject({ error: { code } });
    expect(device.inputs()).toEqual([]);
  });

  it('reads the field back, and says so when text was lost', async () => {
    const { act } = await atGate();
    await act({ action: 'tap', text: 'Create contact' });
    expect(await act({ action: 'type', id: 'phone', text: '555-CAFE' })).toMatchObject({
      error: { code: 'TEXT_NOT_TYPED' },
      message: expect.stringContaining('"555-"'),
    });
  });

  it('does not type into the field that kept the focus, though its place in the tree has shifted', async () => {
    const { act, device } = await atGate();
    const field = (id, top, focused) =>
      node('EditText', [0, top, 900, top + 100], { 'resource-id': id, focused });
    const banner = () => (device.inputs().length > 0 ? label('Banner', 0) : '');
    device.answer(/^uiautomator/, () =>
      dumpOf(banner(), field('email', 200, true), field('password', 400, false)),
    );
    expect(await act({ action: 'type', id: 'password', text: 'x' })).toMatchObject({
      error: { code: 'NO_FIELD' },
    });
    expect(device.inputs()).toEqual(['input tap 450 450']);
  });

  it('does not call a field cleared when the keys did nothing', async () => {
    const { act, device } = await atGate();
    await act({ action: 'type', id: 'search', text: 'zoo' });
    device.answer(/keyevent/, '');
    expect(await act({ action: 'clear' })).toMatchObject({ error: { code: 'TEXT_NOT_TYPED' } });
  });
});

describe('targets', () => {
  it.each([{ index: 4 }, { text: 'Animal Shelter' }, { x: 500, y: 750 }])(
    '%j is refused once the list has changed under it',
    async (target) => {
      const { act, look, device } = await atGate();
      const seen = await look();
      await device.shell('input swipe 500 2000 500 600');
      expect(await act({ action: 'tap', ...target }, seen)).toMatchObject({
        error: { code: 'TARGET_STALE' },
      });
      expect(device.inputs()).toEqual([]);
    },
  );

  it('an index follows its element when that has only moved', async () => {
    const { act, look, device, page } = await atGate();
    const seen = await look();
    await device.shell('input swipe 500 2000 500 1500');
    await act({ action: 'tap', index: seen.elements.find(({ label }) => label === 'Cinema').index }, seen);
    expect(page().subject).toBe('Cinema');
  });

  it.each([
    [{ index: 99 }, 'TARGET_NOT_FOUND'],
    [{ text: 'Nothing' }, 'TARGET_NOT_FOUND'],
    [{ index: 1, text: 'Save' }, 'TARGET_NOT_FOUND'],
    [{ text: 'Add' }, 'TARGET_AMBIGUOUS'],
    [{ text: 'Send' }, 'TARGET_DISABLED'],
    [{ x: 1080, y: 5 }, 'TARGET_OFF_SCREEN'],
  ])('%j is refused with %s', async (target, code) => {
    const { act, device } = await atGate();
    device.answer(
      /^uiautomator/,
      dumpOf(button('Add', 0), button('Add', 200), button('Send', 400, { enabled: false })),
    );
    expect(await act({ action: 'tap', ...target })).toMatchObject({ error: { code } });
    expect(device.inputs()).toEqual([]);
  });

  it('keys and points still work on a screen that gives no tree', async () => {
    const { act, device, page } = await atGate();
    device.answer(/^uiautomator/, 'ERROR: could not get idle state.\n');
    await expect(act({ action: 'tap', text: 'Bank' })).rejects.toMatchObject({ code: 'UI_NOT_IDLE' });
    await act({ action: 'tap', x: 500, y: 1100 });
    expect(page().subject).toBe('Bank');
    await act({ action: 'back' });
    expect(page().page).toBe('main');
  });

  it('a screen that went dark meanwhile is woken, but not for the power key', async () => {
    const { act, look, device, page } = await atGate();
    const seen = await look();
    await device.shell('input keyevent SLEEP');
    await act({ action: 'tap', text: 'Bank' }, seen);
    expect(page().subject).toBe('Bank');
    await device.shell('input keyevent SLEEP');
    await act({ action: 'press', key: 'power' });
    expect(device.phone.state.awake).toBe(true);
  });
});

it('long press, scroll, swipe, back and home reach the phone', async () => {
  const { act, device, page } = await atGate();
  await act({ action: 'long_press', text: 'Bank' });
  expect(page().dialog).toBe('Bank');
  await act({ action: 'back' });
  expect((await act({ action: 'scroll', direction: 'up' })).message).toContain('Nothing moved');
  await act({ action: 'scroll', direction: 'down' });
  expect(page().scroll).toBe(1020);
  await act({ action: 'swipe', x1: 500, y1: 1000, x2: 500, y2: 1400 });
  expect(page().scroll).toBe(620);
  await act({ action: 'home' });
  expect(device.phone.state.front).toBe('com.android.launcher3');
});

it("trusts a dump that took as long as uiautomator's own wait, and does not dump twice", async () => {
  const { look, device } = await atGate();
  device.intercept(/^uiautomator/, (_, real) => (channel) => setTimeout(1100).then(() => real(channel)));
  await look();
  expect(device.commands.filter((command) => command.startsWith('uiautomator'))).toHaveLength(1);
});

it('waits out a transition, and gives the screen that it ends on', async () => {
  const { act, look, device } = await atGate();
  const seen = await look();
  let frame = 0;
  device.intercept(/^input tap/, (_, real) => {
    device.answer(/^uiautomator/, () => dumpOf(label('Sliding', frame++ * 10)), { times: 6 });
    return real;
  });
  expect(
    (await act({ action: 'tap', text: 'Bank' }, seen)).frame.screen.elements.map(({ label }) => label),
  ).toContain('Edit');
});
