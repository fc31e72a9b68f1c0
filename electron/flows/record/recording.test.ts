import fc from 'fast-check';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, it, onTestFinished } from 'vitest';
import { examples } from '../../../renderer/components/goal/examples';
import { CONTACTS, flowRig, SETTINGS, SHOP } from '../../../testing/flows';
import { breakableSite } from '../../../testing/mutations/broken-site';
import { lacks } from '../../../testing/requirements';
import { SERIAL } from '../../../testing/test-phone';
import { writeFiles } from '../../../testing/write-files';
import { RunManager } from '../../runner/run-manager';
import { flowOfRun } from '../../services/saved-flows';
import { ScreenReader } from '../../session/screen/screen-reader';

const env = { TAPWARDEN_SECRET_PASSWORD: 'practice' };
const steps = (text) => text.split('---\n')[1].replace(/ +#.*/g, '');

async function manualRig(app, id = SERIAL) {
  const world = await flowRig();
  const { services, device } = world;
  const { signal } = new AbortController();
  const { manual } = new RunManager(services, { signal });
  if (app) device.open(app);
  let seen = await new ScreenReader(await services.devices.open(id, signal), services.secrets).observe(
    signal,
  );
  return {
    ...world,
    screen: () => seen.screen,
    byHand: async (...actions) => {
      for (const action of actions) {
        const result = await manual.act(id, { action, seen, host: {} });
        expect(result.status, result.message).toBe('ok');
        seen = result.frame;
      }
    },
    check: (text) =>
      manual.check(id, seen, seen.screen.elements.find(({ label }) => label.startsWith(text)).index),
    end: () => manual.end(id),
  };
}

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
  const { text, warnings } = await flowOfRun(recorded.services, id, {
    name: 'Order',
    fresh: true,
    smallerScreens: true,
  });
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
  const { services, device, home, playFile, byHand, check, end } = await manualRig(CONTACTS);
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
  await check('007');
  const { text, warnings } = await flowOfRun(services, await end(), { fresh: true });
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

it('saves "if it appears" as optional, whether it appeared or not, so that the test reaches the crash', async () => {
  const { run, services, home, playFile } = await flowRig({ env });
  const texts = [];
  // The first run finds the app signed out, and leaves it signed in for the second.
  for (let round = 0; round < 2; round++)
    texts.push((await flowOfRun(services, (await run(examples['A crash'])).id, {})).text);
  expect(texts.map((text) => steps(text).split('- tapOn:\n    id: email')[0])).toEqual([
    '- launchApp\n- tapOn:\n    text: Sign out\n    optional: true\n',
    '- launchApp\n- tapOn:\n    id: sign_out\n    optional: true\n',
  ]);
  for (const text of [texts[0], texts[1].replace('- launchApp', '- launchApp: {clearState: true}')])
    expect((await playFile(writeFiles(home, { 'a.yaml': text }))).crash?.headline).toContain('StringIndex');
}, 120_000);

it('drops scrolls that no step needs', async () => {
  const { services, byHand, check, end } = await manualRig(CONTACTS);
  const scroll = (direction) => ({ action: 'scroll', direction });
  await byHand(scroll('up'), scroll('down'), scroll('up'), scroll('down'));
  await check('Contacts');
  await byHand({ action: 'tap', text: 'Garage' }, { action: 'back' }, scroll('up'));
  expect(steps((await flowOfRun(services, await end(), {})).text)).toBe(
    '- launchApp\n- assertVisible: Contacts\n- scrollUntilVisible: {element: Garage}\n- tapOn: Garage\n- back\n',
  );
});

it('leads to the inner page that a recording began on, or says what it lacks, and names the field of its typing', async () => {
  const { services, device, home, playFile, byHand, end } = await manualRig();
  await byHand(
    { action: 'tap', text: 'Contacts' },
    { action: 'tap', text: 'Create contact' },
    { action: 'tap', id: 'name' },
  );
  const earlier = await end();
  await byHand({ action: 'type', text: 'Corner Cafe' }, { action: 'tap', text: 'Save' });
  const id = await end();

  const alone = await flowOfRun(services, id, {});
  expect(steps(alone.text)).toContain('- launchApp\n- tapOn:\n    id: name\n- inputText: Corner Cafe');
  expect(alone.warnings[0]).toMatch(/It lacks the steps that lead to the page "\w+ contact"/);
  const { text } = await flowOfRun(services, id, { earlier, fresh: true });
  expect((await playFile(writeFiles(home, { 'a.yaml': text }))).outcome).toBe('passed');
  expect(device.phone.state.appData[CONTACTS].filter(({ name }) => name === 'Corner Cafe')).toHaveLength(1);

  // An icon resumes the app on the page where it was left.
  await byHand(
    { action: 'launch', package: SETTINGS },
    { action: 'tap', text: 'Display' },
    { action: 'home' },
  );
  await end();
  await byHand({ action: 'tap', text: 'Settings' });
  expect((await flowOfRun(services, await end(), {})).warnings[0]).toContain('lead to the page "Display"');
});

it.skipIf(lacks('the browser device', 'Chromium'))(
  "names TodoMVC's checkbox by its row, wherever that row is",
  async () => {
    const site = await breakableSite('todomvc');
    onTestFinished(site.close);
    const { services, home, playFile, byHand, screen, end } = await manualRig(undefined, 'browser');
    const add = (text) => [{ action: 'type', text }, { action: 'enter' }];
    await byHand(
      { action: 'open_url', url: `${site.url}examples/react/` },
      { action: 'tap', text: 'What needs to be done?' },
    );
    await byHand(...add('Call the bank'), ...add('Buy milk'));
    const { index } = screen().elements.findLast(({ role }) => role === 'checkbox');
    await byHand({ action: 'tap', index });
    const { text } = await flowOfRun(services, await end(), { fresh: true });
    expect(text).not.toContain('point');
    // In the replay its row is the first.
    const reordered = text
      .replace('inputText: Buy milk', 'inputText: Walk')
      .replace('inputText: Call the bank', 'inputText: Buy milk');
    const flow = `${reordered}- tapOn: Completed\n- assertVisible: Buy milk\n- assertNotVisible: Walk\n`;
    expect((await playFile(writeFiles(home, { 'a.yaml': flow }), { device: 'browser' })).reason).toMatch(
      /^Every step ran/,
    );
  },
);
