import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { createServer as createHttp2 } from 'node:http2';
import { connect, createServer } from 'node:net';
import path from 'node:path';
import { expect, onTestFinished } from 'vitest';
import { Acceptor } from '../../electron/devices/sharing/accept/acceptor';
import { RelayClient } from '../../electron/devices/sharing/borrow/relay-client';
import { dial } from '../../electron/devices/sharing/lend/dial';
import { lend } from '../../electron/devices/sharing/lend/lender';
import { linkOver } from '../../electron/devices/sharing/link';
import { flowRig } from '../flows';
import { rig, tempFolder } from '../rig';
import { SERIAL } from '../test-phone';

export const SHARED = 'shared:lab';
export const SHOP = 'com.example.shop';
export const { signal: never } = new AbortController();

/** A self-signed certificate for one address. */
export function makeCertificate(address = '127.0.0.1') {
  const folder = tempFolder();
  const [certificate, key] = ['certificate.pem', 'key.pem'].map((name) => path.join(folder, name));
  const options = `req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 1 -subj /CN=tapwarden -addext subjectAltName=IP:${address}`;
  execFileSync('openssl', [...options.split(' '), '-out', certificate, '-keyout', key], { stdio: 'ignore' });
  return { certificate, key };
}

/** A TCP relay to a port on loopback, whose connections can be cut or silenced. */
async function startWire(port: number) {
  const sockets = new Set();
  const server = createServer((near) => {
    const far = connect(port, '127.0.0.1');
    for (const [from, to] of [
      [near, far],
      [far, near],
    ]) {
      sockets.add(from.setNoDelay().on('error', () => undefined));
      from.on('close', () => sockets.delete(from) && to.destroy()).pipe(to);
    }
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const silenced = [];
  const cut = () => [...sockets, ...silenced].forEach((socket) => socket.destroy());
  onTestFinished(() => void (server.close(), cut()));
  return {
    port: server.address().port,
    cut,
    /** Neither side is told anything more, as when a cable is pulled. */
    silence() {
      for (const socket of sockets) silenced.push(socket.unpipe().resume());
      sockets.clear();
    },
  };
}

/** A Tapwarden that accepts devices on loopback, and has a token for `shared:lab`. */
export async function startBorrower(tls = {}) {
  const borrower = await flowRig();
  const acceptor = await Acceptor.start(borrower.services, { address: '127.0.0.1', port: 0, ...tls });
  onTestFinished(() => borrower.services.devices.close().then(() => acceptor.close()));
  const token = await borrower.services.shareTokens.issue('lab');
  const listed = async () =>
    (await borrower.services.devices.list(never)).devices.find(({ id }) => id === SHARED);
  const relay = new RelayClient(borrower.home, borrower.services.locks);
  onTestFinished(() => relay.close());
  return {
    ...borrower,
    acceptor,
    token,
    listed,
    until: (state: string) => expect.poll(async () => (await listed())?.state).toBe(state),
    open: () => borrower.services.devices.open(SHARED, never),
    /** Sends what Tapwarden's own drivers never would. */
    send: (request) => relay.senderFor(borrower.services.shareTokens.named('lab'))(request, never),
  };
}

export function startLending({ devices }, options) {
  const [events, control] = [[], new AbortController()];
  const onEvent = (event) => events.push(event);
  const ended = lend(
    devices,
    { device: SERIAL, onEvent, ...options, url: new URL(options.url) },
    control.signal,
  );
  ended.catch(() => undefined);
  const stop = () => (control.abort(), ended);
  onTestFinished(() => stop().catch(() => undefined));
  return { events, states: () => events.map(({ state }) => state), ended, stop };
}

/** Two Tapwardens, of which one lends a device to the other. */
export async function lentDevice(lender = undefined, options = {}) {
  lender ??= await rig();
  const borrower = await startBorrower();
  const wire = await startWire(Number(new URL(borrower.acceptor.url).port));
  const lending = startLending(lender.services, {
    url: `ws://127.0.0.1:${wire.port}`,
    token: borrower.token,
    ...options,
  });
  await Promise.race([borrower.until('device'), lending.ended]);
  return { lender, phone: lender.device, borrower, wire, lending };
}

/** Connects as a lender does, and answers each request as the test says. */
export function startFalseLender(url: string, token: string, offer: object, onStream) {
  const [control, server] = [new AbortController(), createHttp2()];
  server.on('stream', (stream, headers) =>
    onStream(
      stream.on('error', () => undefined),
      headers,
    ),
  );
  onTestFinished(() => control.abort());
  const hello = {
    offer: { name: 'False', simulated: true, fingerprint: '0'.repeat(64), ...offer },
    lender: 'false',
  };
  return new Promise((resolve, reject) => {
    const onOpen = (socket) => resolve(server.emit('connection', linkOver(socket)));
    dial({ url: new URL(url), token }, hello, onOpen, control.signal).catch(reject);
  });
}
