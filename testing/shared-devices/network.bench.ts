import { randomBytes } from 'node:crypto';
import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished, test } from 'vitest';
import { startAdbd } from '../../electron/practice/adb/adbd';
import { flowRig } from '../flows';
import { ownAdb } from '../own-adb';
import { startTestPhone } from '../test-phone';
import { iphoneRig, SHOP_SIGN_IN } from '../webdriver';
import { writeFiles } from '../write-files';
import { makeCertificate, never, SHARED, SHOP } from './lending';
import { BORROWER_ADDRESS, startNetwork } from './network';

// Needs root, iproute2, vde-switch, vde-wirefilter, openssl and adb.

/** In each direction. */
const DELAY_MS = 100;
const options = { timeout: 300_000 };

async function timed(label: string, work) {
  const begun = performance.now();
  const result = await work();
  process.stdout.write(`${label}: ${((performance.now() - begun) / 1000).toFixed(2)} s\n`);
  return result;
}

/** `accept` and `share` run in namespaces of their own. The test is another process of the borrower's data folder. */
async function share(network, device: string, env) {
  const [borrower, { certificate, key }] = [await flowRig(), makeCertificate(BORROWER_ADDRESS)];
  const token = await borrower.services.shareTokens.issue('lab');
  const flags = ['--json', '--address', BORROWER_ADDRESS, '--certificate', certificate, '--key', key];
  const { url } = JSON.parse(await network.borrower.cli(['accept', ...flags], borrower.env).firstLine());
  const lender = network.lender.cli(['share', '-d', device, '--to', url, '--ca', certificate], {
    ...env,
    TAPWARDEN_SHARE_TOKEN: token,
  });
  const state = async () =>
    (await borrower.services.devices.list(never)).devices.find(({ id }) => id === SHARED)?.state;
  const until = (wanted: string) => expect.poll(state, { timeout: 30_000 }).toBe(wanted);
  await until('device');
  onTestFinished(() => borrower.services.devices.close());
  const flow = writeFiles(borrower.home, {
    'flow.yaml': `appId: ${SHOP}\n---${SHOP_SIGN_IN}\n- assertNotVisible: Password\n`,
  });
  return {
    ...borrower,
    lender,
    until,
    open: () => borrower.services.devices.open(SHARED, never),
    signIn: async () =>
      expect(await borrower.playFile(flow, { device: SHARED })).toMatchObject({ outcome: 'passed' }),
    /** Keeps the link down until the borrower has given it up. */
    async drop() {
      network.setLink('down');
      await timed('  a dead link is noticed after', () => until('offline'));
      network.setLink('up');
      await timed('  the device is back after', () => until('device'));
    },
  };
}

const firstResult = ({ events }) => events.find(({ type }) => type === 'action_finished');

test('an Android phone behind a real adb server', options, async () => {
  const [network, phone, { env }] = [await startNetwork(DELAY_MS), await startTestPhone(), await ownAdb()];
  const adbd = await startAdbd(phone.services);
  onTestFinished(() => Promise.all([phone.close(), adbd.close()]));
  const serial = `127.0.0.1:${adbd.port}`;
  await network.lender.expose(adbd.port);
  const adb = (...args) => network.lender.run(['adb', ...args], env).ended;
  await adb('connect', serial);
  onTestFinished(() => network.lender.sh(`adb -P ${env.ANDROID_ADB_SERVER_PORT} kill-server`));
  phone.withScrcpy();
  const { SCRCPY_SERVER_PATH, SCRCPY_SERVER_VERSION } = phone.env;
  const borrower = await share(network, serial, { ...env, SCRCPY_SERVER_PATH, SCRCPY_SERVER_VERSION });
  const device = await borrower.open();
  await timed('One command', () => device.parts.shell.run(['true'], { signal: never }));
  await timed('Signing in to the shop', borrower.signIn);
  expect(device.backends.picture.name).toBe('scrcpy video');

  const [bytes, file] = [randomBytes(20_000_000), path.join(borrower.home, 'file')];
  writeFileSync(file, bytes);
  await timed('Pushing 20 MB', () => device.files.push(file, '/sdcard/file', { signal: never }));
  const watching = new AbortController();
  const video = device.video.mirror(watching.signal);
  expect((await timed('The first packet of video', () => video.next())).value.type).toBe('configuration');
  await timed('Pulling 20 MB', () => device.files.pull('/sdcard/file', `${file}.back`, { signal: never }));
  expect(readFileSync(`${file}.back`).equals(bytes)).toBe(true);
  watching.abort();

  /** Taps once, and calls `during` when the phone has the touch, before it can answer. */
  async function tap(during) {
    phone.open('com.android.settings');
    const [before, { touch }] = [phone.touches.length, phone.phone];
    let fault;
    phone.phone.touch = (...args) => ((fault ??= during()), touch(...args));
    const run = await borrower.run('tap "Display"', { device: SHARED });
    await fault;
    phone.phone.touch = touch;
    expect(phone.touches.length - before).toBe(1);
    return run;
  }
  const short = await tap(() => (network.setLink('down'), sleep(2000).then(() => network.setLink('up'))));
  expect(firstResult(short)).toMatchObject({ ok: true });
  const long = await tap(borrower.drop);
  expect(firstResult(long)).toMatchObject({ code: 'ACTION_INTERRUPTED' });
  expect(long.events.some(({ about }) => about === 'link_restored')).toBe(true);

  // A command that was sent into a dead link does not arrive when the link returns.
  const before = phone.touches.length;
  const dropping = borrower.drop();
  await expect(device.parts.shell.run(['input', 'tap', 5, 500], { signal: never })).rejects.toMatchObject({
    kind: 'disconnected',
  });
  await dropping;
  await sleep(15_000);
  expect(phone.touches.length).toBe(before);

  const stopping = borrower.lender.stop('SIGINT');
  await timed('After Ctrl+C, the device is offline after', () => borrower.until('offline'));
  const { code, stdout } = await stopping;
  expect([code, stdout.match(/is shared with/g).length]).toEqual([0, 3]);
});

test('an iPhone behind a WebDriver server', options, async () => {
  const [network, { server: hub, id, env }] = [await startNetwork(DELAY_MS), await iphoneRig()];
  await network.lender.expose(Number(new URL(hub.address).port));
  const borrower = await share(network, id, env);
  await timed('Signing in to the shop', borrower.signIn);
  const device = await borrower.open();
  await device.apps.clearData(SHOP, never);
  await device.apps.launch(SHOP, {}, never);
  const sent = () => [hub.sent('POST actions').length, hub.sent('POST session').length];
  const [actions, sessions] = sent();
  let dropping;
  hub.intercept = ({ route }) => void (route === 'POST actions' && (dropping ??= borrower.drop()));
  const run = await borrower.run('tap "Sign in"', { device: SHARED });
  await dropping;
  expect(firstResult(run)).toMatchObject({ code: 'ACTION_INTERRUPTED' });
  expect(run.events.some(({ about }) => about === 'link_restored')).toBe(true);
  expect(sent()).toEqual([actions + 1, sessions]);
  await (await borrower.open()).read(never);
  await borrower.lender.stop('SIGINT');
  expect(hub.open()).toBe(0);
});
