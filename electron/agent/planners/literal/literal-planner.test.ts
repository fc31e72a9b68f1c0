import { describe, expect, it } from 'vitest';
import { rig } from '../../../../testing/rig';
import { button, dumpOf } from '../../../../testing/screens';
import { parseGoal } from './instructions';

const SIGN_IN = 'open Shop, type demo@example.com into Email, type practice into Password, press enter';

describe('reading a goal', () => {
  it.each([
    [
      'Open Settings and then tap Network & internet.',
      [{ kind: 'open' }, { kind: 'tap', target: { label: 'Network & internet' } }],
    ],
    [
      'tap Sound and vibration and turn Touch sounds off',
      [{ target: { label: 'Sound and vibration' } }, { kind: 'toggle', on: false }],
    ],
    [
      'type “one, then two. In it” into the Notes field',
      [{ text: 'one, then two. In it', target: { label: 'Notes' } }],
    ],
    [
      "tap Don't allow; set Name to 'O'Neil, Inc'",
      [{ target: { label: "Don't allow" } }, { text: "O'Neil, Inc", clear: true }],
    ],
    [
      '1. go back\r\n2. wait 1.5 seconds\r\n- press the tab key',
      [{ action: { action: 'back' } }, { action: { duration_ms: 1500 } }, { action: { key: 'tab' } }],
    ],
    [
      'tap the second "Add" next to Tea if it appears',
      [{ optional: true, target: { label: 'Add', position: 1, near: 'Tea' } }],
    ],
    [
      'check Remember me, verify that "It is on" is not visible',
      [{ kind: 'toggle', on: true }, { check: { text: 'It is on', is: 'not visible' } }],
    ],
    ['tap Sign in, tap Back', [{ target: { label: 'Sign in' } }, { kind: 'tap' }]],
  ])('%j', (goal, instructions) => {
    expect(parseGoal(goal)).toMatchObject({ instructions, notUnderstood: [] });
  });

  it.each(['make it pretty', 'check that it looks right', 'check the total is correct', 'wait 5 minutes'])(
    'does not guess at %j',
    (words) => {
      expect(parseGoal(`go home, ${words}`).notUnderstood).toEqual([words]);
    },
  );
});

describe('following a goal', () => {
  it('fills in a form, and scrolls to find what is out of sight', async () => {
    const { run, device } = await rig();
    const goal =
      'open Contacts, tap Create contact, type "Cafe #1" into Name, set Notes to "late, mostly", tap Save, go back, tap Gym, check that "555-0116" is visible';
    expect(await run(goal)).toMatchObject({ outcome: 'passed' });
    expect(device.phone.state.appData['com.android.contacts']).toContainEqual(
      expect.objectContaining({ name: 'Cafe #1', notes: 'late, mostly' }),
    );
  });

  it('leaves a switch alone that is already as wanted, and fails a check that does not hold', async () => {
    const { run, device } = await rig();
    const ended = await run('open Settings, tap Network, turn on Wi-Fi, check that Wi-Fi is off');
    expect(ended).toMatchObject({ outcome: 'failed', reason: 'A check failed: "Wi-Fi" is on.' });
    expect(device.inputs()).toHaveLength(2);
  });

  it("gets past the shop's occasional pop-up, and pays", async () => {
    const { run, device } = await rig();
    const buy = ', tap Notebook, tap Not now if it appears, tap Add to cart';
    const { outcome } = await run(`${SIGN_IN}${buy.repeat(3)}, tap Cart, tap Pay now`);
    expect(outcome).toBe('unverified');
    expect(device.phone.state.appData['com.example.shop'].orders).toEqual([
      ['Notebook', 'Notebook', 'Notebook'],
    ]);
    expect(device.inputs().filter((command) => command.startsWith('input tap'))).toHaveLength(2 + 6 + 1 + 2);
  });

  it("finds the shop's crash", async () => {
    const { run, device } = await rig();
    const { outcome, reason } = await run(`${SIGN_IN}, tap Add next to Desk Lamp, tap Cart, tap Apply code`);
    expect([outcome, reason]).toEqual([
      'failed',
      expect.stringMatching(/^com.example.shop crashed: java.lang/),
    ]);
    expect((await device.shell('logcat -d')).stdout).toMatch(
      /E AndroidRuntime: FATAL EXCEPTION: main\n.*Process: com.example.shop, PID: \d+/,
    );
  });

  it('says which words it could not follow, before it does anything', async () => {
    const { run, device } = await rig();
    const ended = await run('open Settings, make it feel cosy');
    expect(ended).toMatchObject({
      outcome: 'error',
      reason: expect.stringContaining('not a model and could not follow "make it feel cosy"'),
    });
    expect(device.inputs()).toEqual([]);
  });

  it('says which label it could not find, after looking both ways', async () => {
    const { run } = await rig();
    expect((await run('open Settings, tap Teleport')).reason).toBe(
      'Could not follow "tap Teleport": no element on this page is labelled "Teleport".',
    );
  });

  it('works on an app that it has never seen, and does not choose between equals', async () => {
    const { run, device } = await rig();
    device.answer(/^uiautomator/, dumpOf(button('Weiter', 100), button('Mehr', 300), button('Mehr', 500)));
    expect((await run('tap weiter, tap the last "Mehr", tap Mehr')).reason).toContain('2 elements match');
    expect(device.inputs()).toEqual(['input tap 270 150', 'input tap 270 550']);
  });

  it.each([
    ['skip', 'unverified', ['input keyevent 3']],
    ['wrong app, go back instead', 'unverified', ['input keyevent 4', 'input keyevent 3']],
    ['I do not like it', 'failed', []],
  ])('takes the rejection %j', async (reason, outcome, inputs) => {
    const { run, device } = await rig();
    const decide = async ({ step }) => ({ approved: step > 1, reason });
    expect(await run('open Shop, go home', { ask: 'every', decide })).toMatchObject({ outcome });
    expect(device.inputs()).toEqual(inputs);
  });
});
