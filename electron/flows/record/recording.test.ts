import fc from 'fast-check';
import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, it } from 'vitest';
import { CONTACTS, flowRig, SHOP, writeFiles } from '../../../testing/flows';
import { SERIAL } from '../../../testing/test-phone';
import { RunManager } from '../../runner/run-manager';
import { acceptRepair, flowOfRun } from '../../services/saved-flows';
import { ScreenReader } from '../../session/screen/screen-reader';

const env = { TAPWARDEN_SECRET_PASSWORD: 'practice' };
const steps = (text) => text.split('---\n')[1].replace(/ +#.*/g, '');

it("replays an agent's run 20 times of 20 with no model, under random delays and on other screens", async () => {
  const replies = [
    { action: 'tap', text: 'Shop' },
    { action: 'tap', text: 'Not there' },
    { action: 'type', id: 'email', text: 'demo@' },
    { action: 'type', text: 'example.com' },
    { action: 'type', id: 'password', text: '${secret.PASSWORD}' },
    { action: 'tap', text: 'Sign in' },
    { action: 'tap', x: 900, y: 600 },
    { action: 'tap', id: 'cart' },
    { action: 'tap', text: 'Pay now' },
    { action: 'done' },
  ];
  const recorded = await flowRig({ replies, env });
  const { id, outcome } = await recorded.run('Order a lamp with ${secret.PASSWORD}', {
    expect: ['Order placed'],
  });
  expect(outcome).toBe('passed');
  const { text, warnings } = await flowOfRun(recorded.services, id, { name: 'Order', fresh: true });
  expect(warnings).toEqual([]);
  expect((await flowOfRun(recorded.services, id, {})).warnings).toEqual([
    expect.stringContaining('It signs in'),
  ]);
  expect(text).toMatchInlineSnapshot(`
    "appId: com.example.shop
    name: Order
    ---
    - launchApp:
        clearState: true
    - tapOn:
        id: email # field "Email" at 50%,41%
    - inputText: demo@example.com
    - scrollUntilVisible: {element: {id: password}}
    - tapOn:
        id: password # field "Password" at 50%,49%
    - inputText: \${secret.PASSWORD}
    - scrollUntilVisible: {element: {id: sign_in}}
    - tapOn:
        id: sign_in # button "Sign in" at 50%,57%
    - tapOn:
        id: add # button "Add" at 84%,25%
        childOf: {containsDescendants: [Desk Lamp]}
    - tapOn:
        id: cart # button "Cart (1)" at 83%,9%
    - scrollUntilVisible: {element: {id: pay}}
    - tapOn:
        id: pay # button "Pay now" at 50%,48%
    - assertVisible: Order placed
    "
  `);

  const delays = fc.sample(fc.nat(700), { seed: 5, numRuns: 400 });
  const sizes = ['1080x2400', '720x1280', '1200x2600', '1600x1300', '1080x1920'];
  const replays = [...sizes, ...sizes].map(async (size) => {
    const { device, home, playFile } = await flowRig({ env: { ...env, ...recorded.model.env } });
    expect((await device.shell(`wm size ${size}`)).exitCode).toBe(0);
    // The app answers a touch late, and the device is slow to say what it shows.
    const { touch } = device.phone;
    device.phone.touch = (...stroke) => void setTimeout(() => touch(...stroke), delays.pop() / 3);
    device.intercept(
      /uiautomator|^am /,
      (_, real) => (channel) =>
        sleep(delays[device.commands.length % delays.length] / 6).then(() => real(channel)),
    );
    const file = writeFiles(home, { 'order.yaml': text });
    const ends = [];
    for (let round = 0; round < 2; round++) {
      const { reason } = await playFile(file, { timeoutMs: 17_000 });
      ends.push([reason, device.phone.state.appData[SHOP].orders]);
    }
    return ends;
  });
  expect((await Promise.all(replays)).flat()).toEqual(
    Array(20).fill(['Every step ran and 1 check passed.', [['Desk Lamp']]]),
  );
  expect(recorded.model.requests).toHaveLength(replies.length);
}, 240_000);

it('records work by hand: keys merged, scrolling as a search, a picked check, and points flagged', async () => {
  const { services, device, home, playFile } = await flowRig();
  const { signal } = new AbortController();
  const manual = new RunManager(services, { signal }).manual;
  const reader = new ScreenReader(await services.devices.open(SERIAL, signal), services.secrets);
  device.open(CONTACTS);
  let seen = await reader.observe(signal);
  const byHand = async (...actions) => {
    for (const action of actions) ({ frame: seen } = await manual.act(SERIAL, { action, seen, host: {} }));
  };
  const typing = (...keys) =>
    keys.map((text) => (text ? { action: 'type', text } : { action: 'press', key: 'delete' }));
  await byHand(
    { action: 'scroll' },
    { action: 'tap', text: 'Garage' },
    { action: 'tap', text: 'Edit' },
    { action: 'tap', id: 'company' },
  );
  await byHand(
    ...typing('0', '0', '8', '', '7'),
    { action: 'back' },
    { action: 'tap', x: 540, y: 500 },
    { action: 'tap', text: 'Save' },
  );
  await manual.check(SERIAL, seen, seen.screen.elements.find(({ label }) => label.startsWith('007')).index);
  const { text, warnings } = await flowOfRun(services, await manual.end(SERIAL), { fresh: true });
  expect(steps(text)).toMatchInlineSnapshot(`
    "- launchApp:
        clearState: true
    - scrollUntilVisible: {element: Garage}
    - tapOn: Garage
    - tapOn:
        id: edit
    - tapOn:
        id: company
    - inputText: "007"
    - hideKeyboard
    - tapOn:
        point: 50%,21%
    - scrollUntilVisible: {element: {id: save}}
    - tapOn:
        id: save
    - assertVisible: "007"
    "
  `);
  expect(text).toContain('# FRAGILE');
  expect(warnings).toHaveLength(2);
  expect((await playFile(writeFiles(home, { 'a.yaml': text }), { timeoutMs: 17_000 })).outcome).toBe(
    'passed',
  );
  expect(device.phone.state.appData[CONTACTS].at(-1)).toMatchObject({ name: 'Garage', company: '007' });
});

it('replays a switch to the state that it was left in, from either state', async () => {
  const { run, services, device, home, playFile } = await flowRig();
  const { id } = await run('open Settings, tap Display, turn on Dark theme, check that "Dark theme" is on');
  const { text } = await flowOfRun(services, id, {});
  expect(steps(text)).toMatchInlineSnapshot(`
    "- launchApp
    - scrollUntilVisible: {element: Display}
    - tapOn: Display
    - runFlow:
        when:
          notVisible: {id: switch_widget, childOf: {containsDescendants: [Dark theme]}, checked: true}
        commands:
          - tapOn:
              id: switch_widget
              childOf: {containsDescendants: [Dark theme]}
    - assertVisible:
        id: switch_widget
        childOf: {containsDescendants: [Dark theme]}
        checked: true
    "
  `);
  for (const before of ['yes', 'no']) {
    await device.shell(`cmd uimode night ${before}`);
    const file = writeFiles(home, { 'dark.yaml': `${text}- assertDarkMode\n` });
    expect((await playFile(file)).outcome).toBe('passed');
    expect(device.phone.state.settings['secure/ui_night_mode']).toBe(before === 'yes' ? '2' : '1');
  }
});

const signIn = (step) =>
  `\ufeff# Ours\nappId: ${SHOP}\n---\n- launchApp: {clearState: true}\n- type: {id: email, text: demo@example.com}\n- type: {id: password, text: practice}\n\n${step}\n- assertVisible:   'Desk Lamp' # the list\n`.replaceAll(
    '\n',
    '\r\n',
  );

it('offers a repair for a renamed button, which does not make a broken app pass', async () => {
  const { services, device, home, playFile } = await flowRig();
  const step =
    '- scrollUntilVisible: {element: {id: sign_in}}\n- tapOn:\n    id: sign_in # button "Sign in" at 50%,56%';
  const file = writeFiles(home, { 'a.yaml': signIn(step) });
  await device.shell('settings put global shop_release renamed');
  const failed = await playFile(file);
  expect(failed).toMatchObject({
    outcome: 'failed',
    run: { repair: { line: 8, reason: expect.stringContaining('"Log in"') } },
  });
  expect(readFileSync(file, 'utf8')).toBe(signIn(step));

  await acceptRepair(services, failed.id);
  expect(readFileSync(file, 'utf8')).toBe(signIn(step.replaceAll('sign_in', 'log_in')));
  await expect(acceptRepair(services, failed.id)).rejects.toThrow('has changed at line 8');
  expect((await playFile(file)).outcome).toBe('passed');

  await device.shell('settings put global shop_release broken');
  const broken = await playFile(file);
  expect([broken.outcome, broken.run.repair]).toEqual(['failed', undefined]);
});

it('never repairs a check, and asks the model only when nothing is alike', async () => {
  const { play, model } = await flowRig({ replies: [{ control: '"Sign in"' }] });
  for (const check of [
    'assertVisible: Sign inn',
    'scrollUntilVisible: {element: Sign inn}',
    'extendedWaitUntil: {visible: Sign inn}',
  ])
    expect((await play(SHOP, `- ${check}`, { timeoutMs: 0 })).run.repair).toBeUndefined();
  expect((await play(SHOP, '- tapOn: "Sign inn"', { timeoutMs: 0 })).run.repair.after).toEqual([
    '- tapOn: Sign in',
  ]);
  expect(model.requests).toHaveLength(0);
  expect((await play(SHOP, '- tap: Continue # mine', { timeoutMs: 0 })).run.repair).toMatchObject({
    after: ['- tap: Sign in # mine'],
    reason: expect.stringContaining('The model chose'),
  });
});
