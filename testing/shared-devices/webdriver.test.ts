import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { isAllowed } from '../../electron/devices/sharing/lend/allowed-commands';
import { iphoneApps } from '../../electron/practice/iphone/apps';
import { lacks } from '../requirements';
import { everythingIn, rig } from '../rig';
import { startSite } from '../web-site';
import { chromeCaps, iphoneRig, SHOP_SIGN_IN, startChromeDriver, webDriverRig } from '../webdriver';
import { failure } from '../webdriver-servers';
import { writeFiles } from '../write-files';
import { lentDevice, never, SHARED, SHOP, startBorrower, startFalseLender } from './lending';

const SECRET_CAPS = { 'appium:xcodeSigningId': 'lenders-own-value' };

async function lentIphone(options = {}) {
  const env = { TAPWARDEN_SECRET_KEY: 'lenders-own-key' };
  const lender = await iphoneRig({ caps: SECRET_CAPS, env, device: { user: 'lab', key: '${secret.KEY}' } });
  return { ...(await lentDevice(lender, { device: lender.id, ...options })), hub: lender.server };
}

const command = async (borrower, detail: string, body = {}) =>
  JSON.parse(
    await text((await borrower.send({ route: '/webdriver', detail, body: JSON.stringify(body) })).stream),
  ).value;

test("a flow runs on a shared iPhone, in a session that has the lender's capabilities and key", async () => {
  const { hub, borrower, lending } = await lentIphone();
  expect(await borrower.listed()).toMatchObject({ platform: 'ios', onDemand: true });
  expect(hub.sent('POST session')).toEqual([]);
  const flow = writeFiles(borrower.home, {
    'flow.yaml': `appId: ${SHOP}\n---${SHOP_SIGN_IN}\n- assertNotVisible: Password\n`,
  });
  expect(await borrower.playFile(flow, { device: SHARED })).toMatchObject({ outcome: 'passed' });
  expect(hub.phone.state.front).toBe(SHOP);
  const [{ body, headers }, ...others] = hub.sent('POST session');
  expect(body.capabilities.alwaysMatch).toMatchObject(SECRET_CAPS);
  expect([atob(headers.authorization.slice(6)), others]).toEqual(['lab:lenders-own-key', []]);
  await expect.poll(hub.open).toBe(0);
  expect(lending.states()).toEqual(['connected', 'in use']);
  expect(everythingIn(borrower.home)).not.toContain('lenders-own');
});

test('the practice iPhone can be lent, with live video, and its session outlasts a lost link', async () => {
  const { borrower, wire } = await lentDevice(await rig(), { device: 'practice-iphone' });
  const device = await borrower.open();
  await device.apps.launch(SHOP, {}, never);
  for await (const { type, data } of device.video.mirror(never)) {
    expect([type, data[0], data[1]]).toEqual(['jpeg', 0xff, 0xd8]);
    break;
  }
  const session = device.session.open;
  wire.cut();
  await expect(device.read(never)).rejects.toMatchObject({ kind: 'disconnected' });
  await expect.poll(() => borrower.services.devices.reconnect(device, never).catch(() => false)).toBe(true);
  expect((await device.read(never)).screen.app).toBe(SHOP);
  expect(device.session.open).toBe(session);
});

test('a tap that a lost link interrupts reaches the server once, and stopping ends the session', async () => {
  const { hub, borrower, wire, lending } = await lentIphone();
  hub.phone.launch(
    iphoneApps.find(({ id }) => id === SHOP),
    true,
  );
  hub.intercept = ({ route }) => void (route === 'POST actions' && wire.cut());
  const { events } = await borrower.run('tap "Sign in"', { device: SHARED });
  expect(events.find(({ type }) => type === 'action_finished').code).toBe('ACTION_INTERRUPTED');
  expect([hub.sent('POST actions').length, hub.sent('POST session').length]).toEqual([1, 1]);
  await (await borrower.open()).read(never);
  await lending.stop();
  expect(hub.open()).toBe(0);
});

test("the borrower cannot choose capabilities, reach another session, or name the lender's files", async () => {
  const { hub, borrower } = await lentIphone();
  const { sessionId, capabilities } = await command(borrower, 'POST /session', {
    capabilities: { alwaysMatch: { 'appium:app': '/chosen' } },
  });
  expect(Object.keys(capabilities).join()).not.toMatch(/mjpeg|Signing/);
  await command(borrower, `GET /session/${sessionId}/timeouts`);
  const [real, before] = [hub.requests.at(-1).session, hub.requests.length];
  expect(await command(borrower, `GET /session/${real}/source`)).toMatchObject({
    error: 'invalid session id',
  });
  await command(borrower, `DELETE /session/${real}`);
  const script = (name: string, args: object) => [
    `POST /session/${sessionId}/execute/sync`,
    { script: name, args: [args] },
  ];
  for (const [detail, body] of [
    ['GET /sessions'],
    ['GET /appium/sessions'],
    [`GET /session/${sessionId}`],
    [`GET /session/${sessionId}/../${real}/source`],
    [`GET /session/${sessionId}/element/../rect`],
    [`GET /session/${sessionId}/element/%2e%2e/rect`],
    [`POST /session/${sessionId}/se/log`, { type: 'server' }],
    [
      `POST /session/${sessionId}/appium/stop_recording_screen`,
      { options: { remotePath: 'http://127.0.0.1:1' } },
    ],
    [
      `POST /session/${sessionId}/appium/start_recording_screen`,
      { options: { videoScale: '1:1,movie=/file' } },
    ],
    script('mobile: installApp', { app: '/file' }),
    script('mobile: pullFile', { remotePath: '/file' }),
    script('mobile: launchApp', { bundleId: SHOP, environment: { DYLD_INSERT_LIBRARIES: '/file' } }),
    script('mobile: deepLink', { url: 'FILE:///file' }),
    script('constructor', {}),
  ])
    await expect(command(borrower, detail, body), detail).rejects.toMatchObject({ code: 'NOT_SUPPORTED' });
  expect([hub.requests.length, hub.open()]).toEqual([before, 1]);
  expect(JSON.stringify(hub.sent('POST session')[0].body)).not.toContain('/chosen');
});

test.for([
  ['mac', 'POST', 'execute/sync', { script: 'macos: appleScript', args: [{ command: 'beep' }] }],
  ['mac', 'POST', 'execute/sync', { script: 'macos: launchApp', args: [{ bundleId: 'a.b', path: '/file' }] }],
  ['windows', 'POST', 'execute/sync', { script: 'powerShell', args: [{ command: 'dir' }] }],
  ['android', 'POST', 'execute/sync', { script: 'mobile: shell', args: [{ command: 'ls' }] }],
  ['web', 'POST', 'url', { url: 'file:///file' }],
  ['web', 'POST', 'url', { url: 'view-source:file:///file' }],
  ['web', 'POST', 'element/1/value', { text: '/file' }],
  ['web', 'POST', 'goog/cdp/execute', {}],
  ['web', 'POST', 'execute/sync', { script: 'browserstack_executor: {}', args: [] }],
])('%s refuses %s %s with %j', ([platform, method, route, body]) => {
  expect(isAllowed(platform, method, route, body)).toBe(false);
});

test("an error about the lender's capabilities is shown only to the lender", async () => {
  const { hub, borrower, lending } = await lentIphone();
  hub.intercept = ({ route, bytes }) =>
    route === 'POST session' ? failure(500, 'session not created', String(bytes)) : undefined;
  const error = await (await borrower.open()).read(never).catch((thrown) => thrown);
  expect(error.code).toBe('SESSION_FAILED');
  expect(error.message).not.toContain('lenders-own');
  expect(lending.events.find(({ state }) => state === 'note').text).toContain('lenders-own-value');
});

test.for([true, false])(
  'a build is sent as bytes, and installed only if the borrower is trusted (%s)',
  async (isTrusted) => {
    const { hub, borrower } = await lentIphone({ isTrusted });
    const [build, installed] = [path.join(borrower.home, 'Shop.ipa'), []];
    writeFileSync(build, Buffer.alloc(3_000_000, 'build'));
    hub.intercept = ({ body }) => {
      if (body?.script !== 'mobile: installApp') return undefined;
      installed.push({
        file: body.args[0].app,
        isSame: readFileSync(body.args[0].app).equals(readFileSync(build)),
      });
      return {};
    };
    const error = await (await borrower.open()).apps.install([build], {}, never).catch((thrown) => thrown);
    expect(error?.message).toEqual(isTrusted ? undefined : expect.stringContaining('--trusted'));
    expect(installed.map(({ file, isSame }) => [isSame, existsSync(file)])).toEqual(
      isTrusted ? [[true, false]] : [],
    );
  },
);

test('a lender cannot make the borrower connect to an address, and can open no stream', async () => {
  const [site, borrower] = [await startSite(), await startBorrower()];
  const bait = new URL('tell', site.url);
  const capabilities = {
    webSocketUrl: bait.href.replace('http', 'ws'),
    mjpegScreenshotUrl: bait.href,
    mjpegServerPort: Number(bait.port),
  };
  for (const platform of ['web', 'ios']) {
    const [token, pushes] = [await borrower.services.shareTokens.issue(platform), []];
    await startFalseLender(
      borrower.acceptor.url,
      token,
      { protocol: 'webdriver', platform, hasLiveVideo: true },
      (stream, headers) => {
        pushes.push(stream.pushAllowed);
        const isNew = decodeURIComponent(headers['tapwarden-detail']) === 'POST /session';
        stream.respond(isNew ? { ':status': 200 } : { ':status': 307, location: bait.href });
        stream.resume().end(JSON.stringify({ value: { sessionId: crypto.randomUUID(), capabilities } }));
      },
    );
    const open = () => borrower.services.devices.open(`shared:${platform}`, never);
    await expect.poll(() => open().catch(() => undefined)).toBeDefined();
    const device = await open();
    await expect(device.read(never)).rejects.toMatchObject({ code: 'WEBDRIVER_FAILED' });
    if (device.video)
      await expect(device.video.mirror(never).next()).rejects.toMatchObject({ code: 'RECORDING_FAILED' });
    expect(device.session.open.caps).toEqual({});
    expect(new Set(pushes)).toEqual(new Set([false]));
  }
  expect(site.heard).toEqual([]);
  await site.close();
});

test.skipIf(lacks('a shared browser', 'Chromium', 'ChromeDriver'))(
  'a browser is lent only to a trusted borrower',
  async () => {
    const site = await startSite({
      '/': '<button onclick="tell(\'pressed\')">Press</button><iframe sandbox="allow-scripts" srcdoc="Other origin"></iframe>',
    });
    const lender = await webDriverRig(await startChromeDriver(), chromeCaps());
    await expect(lentDevice(lender, { device: lender.id })).rejects.toThrow('is not a phone');
    const { borrower } = await lentDevice(lender, { device: lender.id, isTrusted: true });
    const flow = writeFiles(borrower.home, {
      'flow.yaml': `url: ${site.url}\n---\n- launchApp\n- tapOn: Press\n- assertVisible: Other origin\n`,
    });
    expect(await borrower.playFile(flow, { device: SHARED })).toMatchObject({ outcome: 'passed' });
    expect(site.heard).toEqual(['pressed']);
    await site.close();
  },
);
