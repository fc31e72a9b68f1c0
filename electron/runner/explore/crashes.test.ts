import { readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, it } from 'vitest';
import { exploreRig, SHOP_SETUP, TRIPS } from '../../../testing/exploring';
import { NOTES, SETTINGS, SHOP } from '../../../testing/flows';
import { startCli } from '../../../testing/processes';
import { everythingIn } from '../../../testing/rig';
import { SERIAL } from '../../../testing/test-phone';
import { writeFiles } from '../../../testing/write-files';
import { shop } from '../../practice/apps/shop';
import { playFlow, readFlow } from '../play-flow';
import { RunManager } from '../run-manager';
import { signatureOfCrash } from './crashes';
import { ExplorerRuns } from './explorer-runs';
import { guardOfTest } from './safety';

it(
  "finds the shop's crash behind its sign-in, and saves a test that fails on another phone",
  { timeout: 240_000 },
  async () => {
    const { cli, home, device } = await exploreRig({ env: { TAPWARDEN_SECRET_PASSWORD: 'practice' } });
    writeFiles(home, { 'sign in.yaml': SHOP_SETUP });
    const { code, json } = await cli(
      ...'explore --app Shop --steps 14 --seed 1 --out found --json --setup'.split(' '),
      'sign in.yaml',
    );
    const { crashes, skipped, ...rest } = json();
    expect({ code, ...rest }).toMatchObject({
      code: 1,
      outcome: 'failed',
      steps: 14,
      erasedData: true,
      screens: expect.any(Number),
    });
    expect(crashes).toMatchObject([
      { signature: expect.stringContaining('PromoCode.parse'), reproduced: 1, attempts: 3, minimised: true },
    ]);
    // Add, Cart and Apply are the fewest.
    expect(crashes[0].steps).toBeLessThanOrEqual(4);
    expect(skipped).toContainEqual({
      screen: 'Cart',
      action: 'Tap "Pay now"',
      reason: 'May pay for something ("pay")',
    });
    expect(device.phone.state.appData[SHOP]).toMatchObject({ orders: [] });
    expect(readFileSync(path.join(home, 'found/report.html'), 'utf8')).toMatch(
      /PromoCode\.parse[^]*Map of the app[^]*data:image\/webp/,
    );
    expect(everythingIn(path.join(home, 'explorations'))).not.toContain('practice');

    // The replays are gone. The walks and one run of the test, with its evidence, stay.
    const runs = (await cli('runs', 'list', '--json')).json();
    expect(runs.filter(({ goal }) => !goal.startsWith('Explore'))).toMatchObject([
      { id: crashes[0].run, crashed: true },
    ]);

    const other = await exploreRig({ env: { TAPWARDEN_SECRET_PASSWORD: 'practice' } });
    expect(await other.playFile(crashes[0].flow)).toMatchObject({
      outcome: 'failed',
      crash: { headline: crashes[0].crash.headline },
    });
  },
);

it('keeps its findings when it is killed, with a test for each', async () => {
  const { cli, env, services } = await exploreRig();
  const exploring = startCli(['explore', '--app', TRIPS, '--for', '8h', '--seed', '1'], env);
  await expect
    .poll(async () => (await services.explorations.list()).explorations[0]?.crashes, {
      timeout: 50_000,
      interval: 200,
    })
    .toBe(1);
  await exploring.stop('SIGKILL');
  const [{ id, isRunning }] = (await services.explorations.list()).explorations;
  const { outcome, reason, crashes, screens } = (await cli('explorations', 'show', id, '--json')).json();
  expect({ isRunning, outcome }).toEqual({ isRunning: false, outcome: null });
  expect(reason).toContain('quit before the exploration ended');
  expect(screens).toBeGreaterThan(1);
  expect(readFileSync(crashes[0].flow, 'utf8')).toContain('tapOn');
});

it('takes crashes that differ only in their input or in an id for one', () => {
  const java = (input) => ({
    kind: 'java',
    app: 'a',
    headline: `NumberFormatException: For input string: "${input}"`,
    stack: 'at a.B.c(B.kt:1)',
  });
  const script = (input) => ({ kind: 'script', app: 'a', headline: `Error: Bad name ${input}`, stack: '' });
  const http = (page) => ({ kind: 'http', app: 'a', headline: `HTTP 500 at ${page}`, stack: '' });
  const distinct = (crashes) => new Set(crashes.map(signatureOfCrash)).size;
  expect(distinct(['', '-1', 'مرحبا שלום'].map(java))).toBe(1);
  expect(distinct(['W'.repeat(280), 'Tapwarden test', ''].map(script))).toBe(1);
  expect(distinct(['/items/1', '/items/27', '/cart'].map(http))).toBe(2);
});

it('counts an ANR as a crash', async () => {
  const { open, device } = await exploreRig();
  const { run, manager } = await open({ app: NOTES, steps: 50 });
  const touch = device.phone.touch;
  device.phone.touch = (...args) => {
    touch(...args);
    device.phone.log('E', 'ActivityManager', [
      `ANR in ${NOTES} (${NOTES}/.MainActivity)`,
      'PID: 4001',
      'Reason: Input dispatching timed out',
    ]);
  };
  const ended = run.run();
  await expect.poll(() => run.state.crashes.length > 0 && manager.active.length > 0).toBe(true);
  await manager.stop(manager.active[0].id);
  expect(await ended).toMatchObject({ ending: { outcome: 'failed' }, crashes: [{ crash: { kind: 'anr' } }] });
});

it.each([
  [SETTINGS, '- tapOn: Display\n- tapOn: Dark theme', "May change the phone's settings"],
  [SHOP, '- tapOn: Sign out', 'Signs out'],
])('runs its own test of %s with the skips of a walk', async (app, steps, why) => {
  const { services, device, home } = await exploreRig();
  device.phone.state.appData[SHOP] = { ...shop.freshData(), signedIn: true };
  const file = writeFiles(home, { 'crash.yaml': `appId: ${app}\n---\n- launchApp\n${steps}\n` });
  const [flow, before] = [await readFlow(file), { ...device.phone.state.settings }];
  const { signal } = new AbortController();
  const start = { app, isSite: false, erasesData: false };
  const runs = new ExplorerRuns(new RunManager(services, { signal }), start, signal);
  const { reason } = await runs.run(SERIAL, { goal: 'Test', file }, async (session) => {
    const result = await playFlow(services, session, flow, {
      beforeAction: guardOfTest(session, start, file),
    });
    expect(device.phone.state.settings).toMatchObject(before);
    return result;
  });
  expect(reason).toContain(`The explorer skips this step. ${why}`);
  expect(device.phone.state.appData[SHOP].signedIn).toBe(true);
});
