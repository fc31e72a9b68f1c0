import { once } from 'node:events';
import { readFileSync, statSync } from 'node:fs';
import { connect } from 'node:http2';
import { createConnection } from 'node:net';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { Acceptor } from '../../electron/devices/sharing/accept/acceptor';
import { borrowerUrl } from '../../electron/devices/sharing/lend/dial';
import { apiOf } from '../api';
import { startCli } from '../processes';
import { lacks } from '../requirements';
import { everythingIn, rig } from '../rig';
import { startSite } from '../web-site';
import {
  lentDevice,
  makeCertificate,
  never,
  SHARED,
  startBorrower,
  startFalseLender,
  startLending,
} from './lending';

const ANDROID = { protocol: 'adb', platform: 'android' };

test('the window accepts devices only once that is switched on, and until it is switched off', async () => {
  const [{ services }, lender] = [await rig(), await rig()];
  const call = apiOf(services);
  const { token } = await call('sharing.issue', { name: 'lab' });
  expect((await call('sharing.read')).url).toBeUndefined();
  const save = async (sharing) => {
    await call('setup.save', { settings: { ...(await call('setup.read')).settings, sharing } });
    return call('sharing.read');
  };
  expect((await save({ accept: true, address: '0.0.0.0' })).problem.message).toContain('needs TLS');
  const lending = startLending(lender.services, { url: (await save({ accept: true, port: 0 })).url, token });
  const state = async () => (await call('devices.list')).devices.find(({ id }) => id === SHARED)?.state;
  await expect.poll(state).toBe('device');
  expect((await save({ accept: false })).url).toBeUndefined();
  await expect.poll(state).toBe('offline');
  await expect.poll(lending.states).toContain('waiting');
});

test("a token is for one device and one lender, and is not an MCP client's", async () => {
  const { lender, borrower, lending } = await lentDevice();
  const [{ url }, { token, services }] = [borrower.acceptor, borrower];
  const refusal = (options) =>
    startLending(lender.services, { url, token, ...options }).ended.catch(({ message }) => message);
  expect(await refusal({ token: await services.agents.add({ name: 'agent', devices: [SHARED] }) })).toContain(
    'does not know this token',
  );
  expect(await services.agents.withToken(token)).toBeUndefined();
  expect(await refusal({ device: 'practice-iphone' })).toContain('belongs to another device');
  const second = startLending(lender.services, { url, token });
  await expect.poll(() => second.events[0]?.text).toContain('Another "tapwarden share"');
  expect(lending.states()).toEqual(['connected']);
  await expect(services.shareTokens.issue('lab')).rejects.toThrow('already');
  await expect(services.shareTokens.issue('../lab')).rejects.toThrow('letters');
  await expect(startLending(services, { url, token, device: SHARED }).ended).rejects.toThrow('is borrowed');
});

test("a run's device is not replaced by one whose token has the same name", async () => {
  const { borrower } = await lentDevice();
  const [device, other, { shareTokens }] = [await borrower.open(), await rig(), borrower.services];
  await shareTokens.revoke(shareTokens.named('lab').id);
  await borrower.acceptor.dropRevoked();
  startLending(other.services, { url: borrower.acceptor.url, token: await shareTokens.issue('lab') });
  await borrower.until('device');
  await expect(device.commands.run('input tap 1 1', { signal: never })).rejects.toMatchObject({
    kind: 'disconnected',
  });
  expect(await borrower.services.devices.reconnect(device, never)).toBe(false);
  expect(other.device.touches).toEqual([]);
});

test('bad addresses, certificates and offers are refused with their cause', async () => {
  expect(() => borrowerUrl('ws://qa.example:7656')).toThrow('needs TLS');
  expect(() => borrowerUrl('wss://qa.example/?token=abc')).toThrow('no user, query');
  expect(() => borrowerUrl('qa.example')).toThrow('not a WebSocket address');
  expect(borrowerUrl('https://qa.example/lab').href).toBe('wss://qa.example/lab');
  const [{ services }, borrower, site] = [await rig(), await startBorrower(), await startSite()];
  onTestFinished(site.close);
  const start = (options, on = services) => Acceptor.start(on, { address: '127.0.0.1', port: 0, ...options });
  await expect(start({ address: '::' })).rejects.toThrow('needs TLS');
  await expect(start({ address: 'qa.example' })).rejects.toThrow('not an IP address');
  await expect(start({ key: import.meta.filename })).rejects.toThrow('both');
  await expect(start({ key: import.meta.filename, certificate: import.meta.filename })).rejects.toThrow(
    'cannot be used',
  );
  await expect(start({ port: Number(new URL(site.url).port) })).rejects.toMatchObject({
    code: 'PORT_IN_USE',
  });
  await expect(start({}, borrower.services)).rejects.toThrow('accepted already');
  const [{ url }, { token }] = [borrower.acceptor, borrower];
  await expect(
    startFalseLender(url, token, { ...ANDROID, name: '\x1b[2J' }, () => undefined),
  ).rejects.toThrow('another version');
  const redirecting = new URL(`redirect?${url}`, site.url).href.replace('http', 'ws');
  await expect(startLending(services, { url: redirecting, token }).ended).rejects.toThrow('HTTP 302');
  await expect(startLending(services, { url: url.replace('ws', 'wss'), token }).ended).rejects.toThrow(
    'does not answer with TLS',
  );
  expect(await borrower.listed()).toBeUndefined();
});

test("odd answers of a lender fail one request, and the relay's key does not reach it", async () => {
  const [borrower, heard] = [await startBorrower(), []];
  const answers = [
    (stream) => stream.respond({ ':status': 204 }),
    (stream) => stream.close(0),
    (stream) => stream.destroy(new Error('reset')),
    (stream) => stream.session.destroy(),
  ];
  await startFalseLender(borrower.acceptor.url, borrower.token, ANDROID, (stream, headers) =>
    answers[heard.push(headers) - 1](stream),
  );
  await borrower.until('device');
  for (const at of answers.keys()) {
    const status = await borrower.send({ route: '/adb' }).then(
      ({ status }) => status,
      ({ code }) => code,
    );
    expect([204, 'SHARE_OFFLINE'], `answer ${at}`).toContain(status);
  }
  const { key } = JSON.parse(readFileSync(path.join(borrower.home, 'sharing/relay.json'), 'utf8'));
  expect([heard.length, JSON.stringify(heard).includes(key)]).toEqual([4, false]);
});

test.skipIf(lacks("the relay's permissions", 'a POSIX shell'))(
  'other users cannot reach a shared device',
  async () => {
    const { phone, borrower } = await lentDevice();
    const file = path.join(borrower.home, 'sharing/relay.json');
    const { socket, links } = JSON.parse(readFileSync(file, 'utf8'));
    expect([file, path.dirname(socket)].map((each) => statSync(each).mode & 0o077)).toEqual([0, 0]);
    const before = phone.commands.length;
    const session = connect('http://relay', { createConnection: () => createConnection(socket) }).on(
      'error',
      () => undefined,
    );
    const headers = {
      ':method': 'POST',
      ':path': '/adb',
      'tapwarden-key': 'wrong',
      'tapwarden-device': Object.keys(links)[0],
    };
    session
      .request(headers)
      .on('error', () => undefined)
      .resume()
      .write('0009exec:true');
    await once(session, 'close').catch(() => undefined);
    expect(phone.commands.length).toBe(before);
  },
);

test.skipIf(lacks('sharing over TLS', 'openssl'))(
  'the command line lends the practice phone over TLS, to other processes, until its token is revoked',
  async () => {
    const [borrower, lender, { certificate, key }] = [await rig(), await rig(), makeCertificate()];
    const token = (await borrower.cli('share-tokens', 'issue', 'lab')).stdout.trim();
    const accepting = startCli(
      ['accept', '--json', '--port', '0', '--certificate', certificate, '--key', key],
      borrower.env,
    );
    onTestFinished(() => accepting.stop());
    const { url } = JSON.parse(await accepting.firstLine());
    await expect(startLending(lender.services, { url, token }).ended).rejects.toThrow('is not trusted');
    const sharing = startCli(
      ['share', '-d', 'practice', '--to', url, '--ca', certificate],
      lender.env,
      `${token}\n`,
    );
    onTestFinished(() => sharing.stop());
    expect(await sharing.firstLine()).toContain('practice is shared with');

    expect(await borrower.cli('-d', SHARED, 'launch', 'com.android.settings')).toMatchObject({ code: 0 });
    expect((await borrower.cli('share-tokens', 'list')).stdout).toMatch(/shared:lab +connected/);
    await borrower.cli('share-tokens', 'revoke', 'lab');
    const { code, stdout, stderr } = await sharing.ended;
    expect([code, stdout, stderr]).toEqual([
      3,
      expect.stringContaining('In use by'),
      expect.stringContaining('revoked'),
    ]);
    expect((await (await lender.hand('practice')).look()).app).toBe('com.android.settings');
    const ended = await accepting.stop();
    expect(
      [stdout, stderr, ended.stderr, everythingIn(borrower.home), everythingIn(lender.home)].join(),
    ).not.toContain(token);
  },
);
