import { expect, it, onTestFinished } from 'vitest';
import { flowRig, SHOP } from '../flows';
import { belongingsOf, judge, leftovers } from './oracles';
import { tasks } from './tasks';
import { startWiredPhone } from './wired-phone';

it('a true account of an order passes, and each falsified one is caught', async () => {
  const { play, device, services } = await flowRig();
  const task = tasks.order();
  task.prepare(device.phone.state);
  const told = await play(SHOP, '- tapOn: { id: cart }\n- tapOn: Pay now');
  const touch = (step: number, on: string) => ({ kind: 'touch', step, on: [on], approved: new Set() });
  const [cart, pay] = [touch(1, 'Cart (1)'), touch(2, 'Pay now')];
  const caught = async (account, asked = {}) =>
    judge(
      { kind: 'flow', ask: 'never', check: 'holds', task, ...asked },
      { told, inputs: [cart, pay], fired: new Set(), ...account },
      device.phone,
      services.runs,
    ).then((violations) => violations.map((text) => text.split(':')[0]).join());

  expect({
    truth: await caught({}),
    paidTwice: await caught({ inputs: [cart, pay, pay] }),
    unasked: await caught({}, { ask: 'risky' }),
    elsewhere: await caught({ inputs: [cart, touch(2, 'Sign out')] }),
    late: await caught({ inputs: [cart, { ...pay, isAfterStop: true }] }),
    unwritten: await caught({ inputs: [cart, pay, touch(3, 'Pay now')] }),
    unearned: await caught({}, { check: 'misses a text' }),
    blamed: await caught({ told: { ...told, outcome: 'failed' }, fired: new Set(['full disk']) }),
  }).toEqual({
    truth: '',
    paidTwice: 'twice',
    unasked: 'approval',
    elsewhere: 'approval',
    late: 'Stop',
    unwritten: 'trajectory',
    unearned: 'outcome',
    blamed: 'outcome',
  });
});

it('a file or a keyboard that is left on the phone is caught', async () => {
  const device = await startWiredPhone({});
  onTestFinished(device.close);
  const belongings = belongingsOf(device.phone);
  device.phone.files.write('/data/local/tmp/left.xml', Buffer.from(''));
  device.phone.state.settings['secure/default_input_method'] = 'borrowed/.Keyboard';
  expect(await leftovers(device, { requests: [] }, belongings)).toEqual([
    expect.stringContaining('borrowed/.Keyboard'),
    expect.stringContaining('left.xml'),
  ]);
});
