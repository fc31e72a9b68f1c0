import { decode, encode } from '@msgpack/msgpack';
import { once } from 'node:events';
import { get } from 'node:http';
import { expect, it, onTestFinished } from 'vitest';
import { WebSocket } from 'ws';
import { startCli } from '../../testing/processes';
import { rig } from '../../testing/rig';

async function served() {
  const server = startCli(['serve', '--json'], (await rig()).env);
  onTestFinished(() => server.stop());
  return new URL(JSON.parse(await server.firstLine()).url);
}

const fetchWith = async (url, options = {}) => (await once(get(url, options), 'response'))[0].resume();

it('serves the page only with the token, its own Host and its own Origin', async () => {
  const url = await served();
  expect(url.hostname).toBe('127.0.0.1');
  expect(await fetchWith(url)).toMatchObject({
    statusCode: 200,
    headers: { 'content-security-policy': expect.stringContaining("default-src 'none'") },
  });
  const refused = [
    await fetchWith(url.origin),
    await fetchWith(`${url.origin}/${'x'.repeat(32)}/`),
    await fetchWith(url, { headers: { Host: `site.example:${url.port}` } }),
    await fetchWith(url, { headers: { Origin: 'http://site.example' } }),
    await fetchWith(url, { path: `${url.pathname}../../package.json` }),
    await fetchWith(url, { path: `${url.pathname}..%2f..%2fpackage.json` }),
    await fetchWith(url, { path: `${url.pathname}%00%` }),
  ];
  expect(refused.map(({ statusCode }) => statusCode)).toEqual([403, 403, 403, 403, 404, 404, 404]);
  expect((await served()).pathname).not.toBe(url.pathname);
});

it('opens the socket on the same terms, and validates what comes over it', async () => {
  const url = await served();
  const open = async (pathname, origin) => {
    const socket = new WebSocket(`ws://${url.host}${pathname}`, { origin });
    await once(socket, 'open');
    return socket;
  };
  await expect(open('/', url.origin)).rejects.toThrow('403');
  await expect(open(url.pathname, 'http://site.example')).rejects.toThrow('403');
  await expect(open(url.pathname, undefined)).rejects.toThrow('403');

  const socket = await open(url.pathname, url.origin);
  const replies = new Map();
  socket.on('message', (data) => replies.set(decode(data).id, decode(data).reply));
  const requests = [
    { method: 'constructor', params: null },
    { method: 'runs.frame', params: { run: 'a', files: { tree: '../../settings.json' } } },
    { method: 'devices.observe', params: { device: 'practice' } },
  ];
  requests.forEach((request, id) => socket.send(encode({ id, request })));
  await expect.poll(() => replies.has(2)).toBe(true);
  expect([0, 1].map((id) => replies.get(id).problem.code)).toEqual(['USAGE', 'USAGE']);
  expect(replies.get(2).result.image).toBeInstanceOf(Uint8Array);

  socket.send('not a request');
  expect((await once(socket, 'close'))[0]).toBe(1007);
  expect((await fetchWith(url)).statusCode).toBe(200);
});
