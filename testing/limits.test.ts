import { decode, encode } from '@msgpack/msgpack';
import { once } from 'node:events';
import { setImmediate } from 'node:timers/promises';
import { describe, expect, it, onTestFinished } from 'vitest';
import { WebSocket } from 'ws';
import { ApiServer } from '../electron/api/server';
import { uint32s } from '../electron/practice/adb/channel';
import { serve } from '../electron/web/server';
import { enablePortal, withoutServer } from './portals';
import { rig } from './rig';
import { chunk } from './scripted-model';
import { SERIAL } from './test-phone';

const MB = 1024 * 1024;
const { signal } = new AbortController();

/**
 * Answers with a little more than the limit, and then keeps the stream open. A client that waited for the end, or
 * for a larger limit, would time out. Gives how many streams are open.
 */
function flood(device, pattern, megabytes, head = '') {
  const streams = { opened: 0, open: 0 };
  const piece = Buffer.alloc(MB, 'a');
  device.intercept(pattern, (name) => async ({ write, input }) => {
    streams.opened++;
    streams.open++;
    write(Buffer.from(head));
    for (let sent = 0; sent <= megabytes; sent++) {
      if (name.startsWith('shell,v2')) write(Buffer.concat([Buffer.of(1), uint32s(MB)]));
      write(piece);
      await setImmediate();
    }
    await input.take(Infinity).catch(() => streams.open--);
  });
  return streams;
}

async function expectHungUp(streams) {
  expect(streams.opened).toBeGreaterThan(0);
  await expect.poll(() => streams.open).toBe(0);
}

describe('a device that sends too much is hung up on', () => {
  it.each([
    ['the terminal', /^uiautomator/],
    ['a file', /^cat .*\.xml/],
  ])('in a dump through %s', async (_, pattern) => {
    const { device, services } = await rig();
    const streams = flood(device, pattern, 16);
    device.answer(/^uiautomator/, 'UI hierchary dumped to: somewhere');
    const { screen } = await (await services.devices.open(SERIAL, signal)).read(signal);
    expect(screen.unreadable).toMatchObject({
      code: 'UI_DUMP_FAILED',
      message: expect.stringContaining('larger than 16 MB'),
    });
    await expectHungUp(streams);
  });

  it.each([
    ['over HTTP', enablePortal, /^8080$/, 'HTTP/1.1 200 OK\r\n\r\n', 'Portal content provider'],
    ['from its provider', withoutServer, /state_full/, '', 'uiautomator'],
  ])("in the Portal's reply %s", async (_, arrange, pattern, head, nextRoute) => {
    const { device, services } = await rig();
    arrange(device);
    const streams = flood(device, pattern, 32, head);
    const android = await services.devices.open(SERIAL, signal);
    const { screen } = await android.read(signal);
    expect(screen.elements.map(({ label }) => label)).toContain('Settings');
    expect((await android.connect(signal)).tree).toMatchObject({
      name: nextRoute,
      fallback: expect.stringContaining('larger than 32 MB'),
    });
    await expectHungUp(streams);
  });

  it("in a command's output", async () => {
    const { device, services } = await rig();
    const streams = flood(device, /chatter/, 64);
    await expect(
      (await services.devices.open(SERIAL, signal)).runCommand('chatter', { signal }),
    ).rejects.toMatchObject({
      code: 'COMMAND_FAILED',
      message: expect.stringContaining('more than 64 MB'),
    });
    await expectHungUp(streams);
  });
});

it.each([
  ['more than 100000 characters', 'text/event-stream', chunk('a'.repeat(1000)), 101],
  ['more than 1 MB in one piece', 'text/event-stream', 'a'.repeat(MB), 2],
  ['more than 4 MB in one piece', 'application/json', ' '.repeat(MB), 5],
  ['more than 32 MB for one request', 'text/event-stream', `: ${'a'.repeat(16_384)}\n\n`, 2049],
])('a model that sends %s as %s is hung up on, and not asked again', async (issue, type, piece, times) => {
  const endless = (_, response) =>
    void response.writeHead(200, { 'Content-Type': type }).write(piece.repeat(times));
  const { run, model } = await rig({
    replies: [endless],
    env: { STREAMING_ENABLED: String(type === 'text/event-stream') },
  });
  expect(await run('Go')).toMatchObject({
    outcome: 'error',
    problem: { code: 'MODEL_BAD_REPLY', message: expect.stringContaining(issue) },
  });
  await expect.poll(() => model.requests.map(({ closed }) => closed)).toEqual([true]);
});

it("a page's request that is too large or too deep is refused, and the next one is answered", async () => {
  const { services, home } = await rig();
  const api = new ApiServer(services);
  const request = (params) => ({ method: 'connections.known', params });
  const deep = JSON.parse('['.repeat(20_000) + ']'.repeat(20_000));
  expect([await api.handle(request('a'.repeat(4 * MB))), await api.handle(request(deep))]).toMatchObject([
    { problem: { code: 'USAGE', message: expect.stringContaining('larger than 4 MB') } },
    { problem: { code: 'USAGE', message: expect.stringContaining('32 deep') } },
  ]);

  const server = await serve(api, home, 0);
  onTestFinished(server.close);
  async function connected() {
    const socket = new WebSocket(server.url.replace('http', 'ws'), { origin: new URL(server.url).origin });
    await once(socket, 'open');
    return socket.on('error', () => undefined);
  }
  const [greedy, other] = [await connected(), await connected()];
  // The message is never finished.
  greedy.send(Buffer.alloc(5 * MB), { fin: false });
  await new Promise((resolve) => greedy.on('close', resolve));
  const answers = [];
  other.on('message', (data) => answers.push(decode(data)));
  other.send(encode({ id: 1, request: request(null) }));
  await expect.poll(() => answers).toContainEqual({ id: 1, reply: { result: expect.anything() } });
});
