import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { buildBinary } from 'plist';
import { expect, it, onTestFinished } from 'vitest';
import { screenText } from '#shared/screen/text';
import { SHOP } from '../../../../testing/flows';
import { agentOnStdio } from '../../../../testing/mcp';
import { installPeer } from '../../../../testing/peers';
import { startCli } from '../../../../testing/processes';
import { everythingIn, rig } from '../../../../testing/rig';
import { iphoneRig, SHOP_SIGN_IN } from '../../../../testing/webdriver';
import { failure, IOS } from '../../../../testing/webdriver-servers';
import { writeFiles } from '../../../../testing/write-files';
import { shop } from '../../../practice/apps/shop';
import { ExplorationRun } from '../../../runner/explore/exploration-run';
import { RunManager } from '../../../runner/run-manager';
import { flowOfRun } from '../../../services/saved-flows';

const SETTINGS = 'com.apple.Preferences';
const { signal } = new AbortController();
const signedIn = (phone, cart = []) =>
  (phone.state.appData[SHOP] = { ...shop.freshData(), signedIn: true, cart });

it('runs one Maestro flow on an iPhone and on Android, with at most two reads of the source in a step', async () => {
  const { server, device, play } = await iphoneRig();
  const steps = `${SHOP_SIGN_IN}
- tapOn: Desk Lamp
- runFlow: {when: {platform: iOS}, commands: [back, {assertVisible: Add to cart}, {tapOn: Back}]}
- runFlow: {when: {platform: Android}, commands: [back]}
- tapOn: {id: add, index: 1}
- openLink: shop://cart
- assertVisible: Total \\$32.00`;
  const onIphone = await play(SHOP, steps);
  const onAndroid = await play(SHOP, steps, { device: 'test-phone' });
  expect([onIphone.reason, onAndroid.outcome]).toEqual([expect.stringContaining('Every step ran'), 'passed']);
  for (const { phone } of [server, device]) expect(phone.state.appData[SHOP].cart).toEqual(['Desk Lamp']);
  // The driver's own Back taps the first button of the bar, whatever that does.
  expect(server.sent('POST back')).toEqual([]);
  const isAction = ({ route, body }) =>
    /^POST (actions|element.*value)/.test(route) || /(launch|terminate|clear)App|deepLink/.test(body?.script);
  const reads = server.requests
    .map((each) => (isAction(each) ? '|' : each.route === 'GET source' ? 'r' : ''))
    .join('');
  expect(reads).not.toContain('rrr');
  expect(onIphone.run.system).toMatchObject({ os: 'iOS 18.0', density: 480 });
  expect(onIphone.run.apps).toEqual([{ app: SHOP, version: '2.4.1', build: '241' }]);
});

it("counts a flow's positions in points, and a tap's in the screenshot's pixels", async () => {
  const { server, play, hand, id } = await iphoneRig();
  await play(SETTINGS, '- tapOn: {point: "100,200"}');
  await (await hand(id)).act({ action: 'tap', x: 303, y: 603 });
  expect(server.sent('POST actions').map(({ body }) => body.actions[0].actions[0])).toMatchObject([
    { x: 100, y: 200 },
    { x: 101, y: 201 },
  ]);
});

it('types into fields, masks a secret, and sends no form by a new line or by hiding the keyboard', async () => {
  const { server, hand, id, run, home } = await iphoneRig({ env: { TAPWARDEN_SECRET_PW: 'hunter-2-é' } });
  const { outcome } = await run(
    'open Shop, type "Zoë 你好" into Email, type "${secret.PW}" into Password, check that "Zoë 你好" is visible',
    { device: id },
  );
  const page = () => server.phone.state.tasks[SHOP].at(-1);
  expect([outcome, page().fields]).toEqual(['passed', { email: 'Zoë 你好', password: 'hunter-2-é' }]);
  expect(everythingIn(home)).not.toContain('hunter-2');
  const { act } = await hand(id);
  await act({ action: 'type', id: 'email', text: '!' });
  for (const text of ['a\nb', 'a\uE007'])
    expect((await act({ action: 'type', text })).error.code).toBe('TEXT_UNSUPPORTED');
  await act({ action: 'clear', id: 'password' });
  const { frame } = await act({ action: 'hide_keyboard' });
  expect(screenText(frame.screen)).toContain('field "Password" empty password');
  expect(page()).toMatchObject({ fields: { email: 'Zoë 你好!', password: '' } });
  expect([page().error, server.phone.state.keyboardShown]).toEqual([undefined, false]);
  expect((await act({ action: 'back' })).error.code).toBe('NOT_SUPPORTED');
});

it("sets a switch and a picker wheel, and asks before it answers the system's alert with Allow", async () => {
  const replies = [
    { action: 'open_settings' },
    { action: 'tap', text: 'Dark Appearance' },
    { action: 'select_option', id: 'region', option: 'Atlantis' },
    { action: 'select_option', id: 'region', option: 'Japan' },
    { action: 'tap', text: 'Notifications' },
    { action: 'tap', text: 'Allow' },
    { action: 'done' },
  ];
  const { server, run, id } = await iphoneRig({ replies, env: { VISION_MODE: 'off' } });
  const asked = [];
  const ended = await run('Set it up', {
    device: id,
    ask: 'risky',
    decide: async ({ rule }) => ({ approved: asked.push(rule) > 0 }),
  });
  expect(asked).toEqual(['Granting permissions']);
  expect(ended.run.timeline[2].result.message).toContain('Brazil, France');
  expect(server.phone.state.appData[SETTINGS]).toEqual({ region: 'Japan', notifications: 'On' });
  expect(server.phone.state.settings['secure/ui_night_mode']).toBe('2');
});

it('records a run as a test that replays on another iPhone, and reports it', async () => {
  const replies = [
    { action: 'tap', text: 'Settings' },
    { action: 'tap', text: 'Dark Appearance' },
    { action: 'select_option', index: 7, option: 'Kenya' },
    { action: 'done' },
  ];
  const [{ run, id, services, cli, home }, other] = await Promise.all([
    iphoneRig({ replies, env: { VISION_MODE: 'off' } }),
    iphoneRig(),
  ]);
  const recorded = await run('Move to Kenya', { device: id, expect: ['Kenya'] });
  const { text } = await flowOfRun(services, recorded.id, {});
  expect(
    (await other.playFile(writeFiles(other.home, { 'saved.yaml': text }), { device: other.id })).outcome,
  ).toBe('passed');
  expect(other.server.phone.state.appData[SETTINGS].region).toBe('Kenya');
  expect(other.server.phone.scene().dark).toBe(true);
  await cli('runs', 'export', recorded.id, '--format', 'html', '--out', 'report.html');
  expect(readFileSync(path.join(home, 'report.html'), 'utf8')).toMatch(/iOS 18\.0[^]*Kenya/);
});

it('sets the conditions of a test, restores them, and refuses one that it cannot set', async () => {
  const { server, play } = await iphoneRig();
  const seen = [];
  server.intercept = ({ route }) => void (route === 'GET source' && seen.push(server.phone.scene()));
  const steps =
    '- launchApp\n- setOrientation: LANDSCAPE_LEFT\n- assertVisible: {text: Dark Appearance, checked: true}';
  expect((await play(SETTINGS, steps, { condition: { name: 'dark', dark: true } })).outcome).toBe('passed');
  expect([seen.at(-1), server.phone.scene()]).toMatchObject([
    { dark: true, display: { rotation: 1 } },
    { dark: false, display: { rotation: 0 } },
  ]);
  expect((await play(SETTINGS, steps, { condition: { name: 'offline', offline: true } })).problem.code).toBe(
    'NOT_SUPPORTED',
  );
});

it.each([
  [
    'its report',
    undefined,
    {
      headline: expect.stringContaining('EXC_BREAKPOINT (SIGTRAP), Fatal error'),
      stack: expect.stringMatching(/^\tat Shop PromoCode.parse/),
    },
  ],
  [
    'its end, where a cloud gives no logs',
    ({ route }) => (route === 'POST se/log' ? failure(405, 'unknown method') : undefined),
    { headline: expect.stringContaining('no crash report') },
  ],
])('fails a test whose last step crashes the app, by %s', async (_, intercept, crash) => {
  const { server, play } = await iphoneRig();
  signedIn(server.phone, ['Notebook']);
  server.intercept = intercept;
  const leaves =
    '- launchApp\n- pressKey: Home\n- launchApp\n- stopApp\n- openLink: shop://cart\n- assertVisible: Notebook';
  expect(await play(SHOP, `${leaves}\n- tapOn: Apply code`)).toMatchObject({
    outcome: 'failed',
    steps: 8,
    crash: { app: SHOP, ...crash },
  });
});

it(
  'explores an app in one session, and saves a test that reproduces its crash',
  { timeout: 180_000 },
  async () => {
    const { server, services, id } = await iphoneRig();
    signedIn(server.phone, ['Notebook']);
    const run = await ExplorationRun.open(
      new RunManager(services, { signal }),
      { app: 'Shop', devices: [id], steps: 7, seed: 1 },
      signal,
    );
    const { crashes } = await run.run();
    expect(crashes).toMatchObject([
      { signature: expect.stringContaining('PromoCode.parse'), reproductions: 3 },
    ]);
    expect(server.phone.state.appData[SHOP].orders).toEqual([]);
    expect([server.sent('POST session').length, server.open()]).toEqual([1, 0]);
  },
);

it('gives live video only while a session is open, and records one', async () => {
  const { server, services, id, home } = await iphoneRig();
  const device = await services.devices.open(id, signal);
  await expect(device.video.mirror(signal).next()).rejects.toMatchObject({ code: 'NO_SESSION' });
  const { path: file } = await device.video.record(200, path.join(home, 'a.mp4'), { signal });
  expect(readFileSync(file).toString('latin1', 4, 8)).toBe('ftyp');
  const packets = device.video.mirror(signal);
  const first = (await packets.next()).value;
  server.phone.launch(shop);
  const second = (await packets.next()).value;
  expect([first, second].map(({ type, data }) => [type, data.toString('hex', 0, 2)])).toEqual(
    Array(2).fill(['jpeg', 'ffd8']),
  );
  expect(second.data.equals(first.data)).toBe(false);
  await device.rental.release();
  await expect(packets.next()).rejects.toMatchObject({ code: 'NO_SESSION' });
});

it("installs a simulator's build for a suite run, and notices if the device has another version afterwards", async () => {
  const { server, home, cli } = await iphoneRig();
  server.intercept = ({ body }) => (body?.script === 'mobile: installApp' ? {} : undefined);
  writeFiles(home, { 'flow.yaml': `appId: ${SHOP}\n---\n- launchApp\n- assertVisible: Sign in\n` });
  mkdirSync(path.join(home, 'Shop.app'));
  const test = async (CFBundleVersion) => {
    writeFileSync(
      path.join(home, 'Shop.app/Info.plist'),
      buildBinary({ CFBundleIdentifier: SHOP, CFBundleShortVersionString: '2.4.1', CFBundleVersion }),
    );
    return cli('test', 'flow.yaml', '-p', 'lab', '--install', 'Shop.app');
  };
  expect(await test('241')).toMatchObject({
    code: 0,
    stderr: expect.stringContaining('Installing com.example.shop 2.4.1 (241)'),
  });
  expect(server.requests.find(({ body }) => body?.script === 'mobile: installApp').body.args[0].app).toMatch(
    /^.+Shop\.app$/,
  );
  expect(await test('242')).toMatchObject({ code: 3, stdout: expect.stringContaining('still has') });
});

it('is offered to an outside agent with the tools that an iPhone has', async () => {
  const { env, home } = await rig();
  const agent = await agentOnStdio(env, '-d', 'practice-iphone');
  onTestFinished(agent.close);
  const names = (await agent.tools()).map(({ name }) => name);
  expect(['select_option', 'back', 'shell'].map((name) => names.includes(name))).toEqual([
    true,
    false,
    false,
  ]);
  expect((await agent.call('launch', { package: 'Shop' })).text).toContain('Welcome to Shop');
  expect(JSON.parse(readFileSync(path.join(home, 'practice-iphone.json'), 'utf8')).front).toBe(SHOP);
});

it("is driven by WebdriverIO's own client", { timeout: 180_000 }, async () => {
  const [folder, { env }] = await Promise.all([installPeer('webdriver', '9.33.1'), rig()]);
  const serving = startCli(['practice', '--ios', '--port', '0', '--json'], env);
  onTestFinished(() => serving.stop());
  const { default: WebDriver } = await import(pathToFileURL(path.join(folder, 'build/node.js')).href);
  const { port } = JSON.parse(await serving.firstLine());
  const client = await WebDriver.newSession({
    hostname: '127.0.0.1',
    port,
    logLevel: 'silent',
    capabilities: { ...IOS, 'appium:bundleId': SHOP },
  });
  const named = async (name) => (await client.findElement('accessibility id', name)).ELEMENT;
  await client.elementSendKeys(await named('email'), 'demo@example.com');
  await client.elementSendKeys(await named('password'), 'practice\n');
  await client.elementClick(await named('add'));
  expect(await client.getElementText(await named('cart'))).toBe('Cart (1)');
  expect(await client.getPageSource()).toContain('name="Desk Lamp"');
  expect(await client.getWindowRect()).toMatchObject({ width: 390, height: 844 });
  await client.deleteSession();
});
