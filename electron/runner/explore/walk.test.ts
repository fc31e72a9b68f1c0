import { readFileSync } from 'node:fs';
import { describe, expect, it, onTestFinished } from 'vitest';
import { exploreRig, SHOP_SETUP } from '../../../testing/exploring';
import { CONTACTS, NOTES, SETTINGS, SHOP } from '../../../testing/flows';
import { startRecordedApp } from '../../../testing/recorded-app';
import { lacks } from '../../../testing/requirements';
import { SERIAL, startTestPhone } from '../../../testing/test-phone';
import { writeFiles } from '../../../testing/write-files';
import { coverageOf, saveExploredTest } from '../../services/explorations';

const titlesOf = ({ screens }) => screens.map(({ title }) => title);
const skippedIn = ({ screens }) =>
  screens.flatMap(({ skipped }) => skipped.map(({ words, reason }) => `${words}: ${reason}`));

/** Starts an exploration that a test steers. `words` has each action that was proposed. */
async function steered(world, request) {
  const words = [];
  const onEvent = (_run, _position, event) => event.type === 'proposed' && words.push(event.words);
  const { run, manager } = await world.open(request, { onEvent });
  const ended = run.run();
  await expect.poll(() => manager.active.length).toBe(1);
  return { words, ended, manager, run, session: manager.active[0] };
}

it('takes the same walk for the same seed, and erases and deletes nothing of an app in use', async () => {
  const worlds = [await exploreRig(), await exploreRig(), await exploreRig()];
  const [first] = await Promise.all(
    worlds.map((world, at) => world.explore({ app: 'Contacts', steps: 12, seed: at < 2 ? 7 : 8 })),
  );
  const [one, same, other] = worlds.map(({ device }) => device.touches);
  expect(same).toEqual(one);
  expect(other).not.toEqual(one);
  expect(first).toMatchObject({
    steps: 12,
    start: { erasesData: false },
    ending: { outcome: 'unverified' },
    notes: [expect.stringContaining('not erased')],
  });
  const { commands, phone } = worlds[0].device;
  expect(commands.filter((command) => command.startsWith('pm clear'))).toEqual([]);
  expect(phone.state.appData[CONTACTS].length).toBeGreaterThanOrEqual(41);
  // The list, the details of any contact, and the form.
  expect(first.screens.length).toBeLessThanOrEqual(3);
});

it("changes none of the phone's settings, even in the Settings app", async () => {
  const { explore, device } = await exploreRig();
  const before = { ...device.phone.state.settings };
  const changed = [];
  const onEvent = () =>
    Object.keys(before).forEach(
      (name) => device.phone.state.settings[name] !== before[name] && changed.push(name),
    );
  const exploration = await explore({ app: SETTINGS, steps: 14 }, { onEvent });
  expect(changed.filter((name) => !name.includes('rotation'))).toEqual([]);
  expect(device.phone.state.settings).toEqual(before);
  expect(skippedIn(exploration)).toContainEqual(expect.stringContaining("May change the phone's settings"));
});

it('can be paused and hinted, signs in again after a sign-out, and ends at Stop', async () => {
  const world = await exploreRig({ env: { TAPWARDEN_SECRET_PASSWORD: 'practice' } });
  const setup = writeFiles(world.home, { 'setup.yaml': SHOP_SETUP });
  const { words, ended, manager, session } = await steered(world, {
    app: SHOP,
    setup,
    durationMs: 3_600_000,
  });
  await expect.poll(() => words.at(-1)).toBe('Tap "Sign in"');
  await session.control.pause();
  await expect.poll(() => session.frame.screen.elements.some(({ label }) => label === 'Sign out')).toBe(true);
  await session.control.hint('Now tap Sign out');
  await session.control.resume();
  await expect.poll(() => words.filter((each) => each === 'Tap "Sign in"').length).toBe(2);
  expect(words.slice(words.indexOf('Tap "Sign in"') + 1)[0]).toBe('Tap "Sign out"');
  await expect.poll(() => world.device.phone.state.appData[SHOP].signedIn).toBe(true);
  await manager.stop(manager.active[0].id);
  expect((await ended).ending).toMatchObject({ outcome: 'stopped' });
  expect(manager.active).toEqual([]);
});

it('skips a risky control that a hint names, and takes it once a rule allows it', async () => {
  const riskyActions = async (rules) => {
    const world = await exploreRig({ settings: { rules } });
    const { session, ended } = await steered(world, { app: 'Trips', steps: 2 });
    for (const hint of ['Wallet', 'Pay balance']) await session.control.hint(hint);
    await ended;
    return world.device.phone.state.appData['com.example.trips'].riskyActions;
  };
  expect(
    await Promise.all([riskyActions([]), riskyActions([{ effect: 'allow', label: 'Pay balance' }])]),
  ).toEqual([[], ['Pay balance']]);
});

it('shares the steps among devices, saves the way to a screen as a test, and knows what the tests visit', async () => {
  const world = await exploreRig();
  const second = await startTestPhone();
  onTestFinished(second.close);
  world.device.deviceTable.replace(
    [world.device, second].map(({ services }, at) => ({
      serial: at ? 'second' : SERIAL,
      state: 'device',
      services,
    })),
  );
  const exploration = await world.explore({ app: NOTES, steps: 8, devices: [SERIAL, 'second'] });
  expect(exploration.steps).toBe(8);
  expect([world.device, second].map(({ touches }) => touches.length > 0)).toEqual([true, true]);
  const editor = exploration.screens[1];
  expect(await coverageOf(world.services, exploration)).toMatchObject({ tests: 0 });

  const file = await saveExploredTest(world.services, {
    exploration: exploration.id,
    of: { screen: editor.id },
    name: 'Editor',
  });
  expect(readFileSync(file, 'utf8')).toContain('assertVisible');
  expect(await world.cli('test', file, '-d', SERIAL)).toMatchObject({ code: 0 });
  const { tests, unvisited } = await coverageOf(world.services, exploration);
  expect([tests, unvisited.includes(0), unvisited.includes(editor.id)]).toEqual([1, false, false]);
});

describe('on a form that accepts nothing', () => {
  const indexOf = (prompt, name) => Number(new RegExp(`\\[(\\d+)] \\w+ "${name}`).exec(prompt)[1]);
  const signIn = (prompt) => ({
    inputs: [
      { index: indexOf(prompt, 'Email'), text: 'demo@example.com' },
      { index: indexOf(prompt, 'Password'), text: 'practice' },
    ],
    tap: indexOf(prompt, 'Sign in'),
  });

  it('a model is asked once, and not beyond the cap or when it is turned off', async () => {
    const worlds = await Promise.all(
      [{}, { maxTokens: 200 }, {}].map((settings) => exploreRig({ replies: [signIn], settings })),
    );
    const [helped, capped] = await Promise.all(
      worlds.map((world, at) => world.explore({ app: SHOP, steps: 24, model: at < 2 })),
    );
    expect(worlds.map(({ model }) => model.requests.length)).toEqual([1, 0, 0]);
    expect(titlesOf(helped)).toContain('Shop');
    expect(titlesOf(capped)).not.toContain('Shop');
    expect(capped.notes).toEqual([expect.stringContaining('could exceed its cap')]);
  });
});

it.skipIf(lacks('exploring a recorded app', '../shared'))(
  'denies a real permission prompt, and returns to the app',
  async () => {
    const device = await startRecordedApp('onelist');
    const { moves, screens } = device.app;
    device.app.start = moves.find(({ to }) => screens[to]?.xml.includes('permission_deny_button')).from;
    const world = await exploreRig({ device });
    const { words, session, ended } = await steered(world, { app: device.app.package, steps: 6 });
    await session.control.hint('Import');
    const exploration = await ended;
    expect(words).toContain('Tap "DENY"');
    expect(words).not.toContain('Tap "ALLOW"');
    expect(skippedIn(exploration)).toContain('Tap "ALLOW": May grant a permission ("allow")');
    expect(exploration.ending).toMatchObject({ outcome: 'unverified' });
  },
);

it('does not report success for an app that it cannot operate, or whose setup fails', async () => {
  const [dice, shop] = [await exploreRig(), await exploreRig()];
  const setup = writeFiles(shop.home, {
    'setup.yaml': `appId: ${SHOP}\n---\n- launchApp\n- tapOn: Sign in\n`,
  });
  const [canvas, signedOut] = await Promise.all([
    dice.explore({ app: 'Dice', steps: 1 }),
    shop.explore({ app: SHOP, setup }),
  ]);
  expect(canvas).toMatchObject({
    ending: { outcome: 'error', problem: { code: 'UI_EMPTY' } },
    screens: [{ isBlank: false }],
  });
  expect(signedOut.ending).toMatchObject({
    outcome: 'error',
    reason: expect.stringContaining('still asks for the password'),
  });
});

it('refuses a request that it cannot follow before it touches the phone', async () => {
  const { open, home, device } = await exploreRig();
  const broken = writeFiles(home, { 'broken.yaml': `appId: ${SHOP}\n---\n- tapOnn: x\n` });
  const refusals = [
    [{ app: 'Nothing' }, 'No app on test-phone matches "Nothing"'],
    [{ app: SHOP, setup: broken }, 'broken.yaml:3'],
    [{ app: SHOP, out: broken }, 'EEXIST'],
  ];
  for (const [request, message] of refusals) await expect(open(request)).rejects.toThrow(message);
  expect(device.inputs()).toEqual([]);
});
