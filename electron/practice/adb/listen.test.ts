import { once } from 'node:events';
import { connect } from 'node:net';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { listen } from './listen';

test('a service that ends before it has read its input does not reset the connection', async () => {
  const listener = await listen(0, async ({ write }) => write(Buffer.from('early')));
  onTestFinished(listener.close);
  const socket = connect({ port: listener.port, host: '127.0.0.1', allowHalfOpen: true });
  socket.on('error', () => undefined);
  // More than the system's buffers hold, so the write ends only if the other side reads.
  const failure = await new Promise((resolve) => socket.write(Buffer.alloc(32_000_000), resolve));
  expect(failure).toBeFalsy();
  expect(await text(socket)).toBe('early');
});

test('a service that has ended gets no more input, also for a read that it had begun', async () => {
  let read;
  const listener = await listen(
    0,
    async ({ input }) => void (read = input.take(4).then(String, () => 'nothing')),
  );
  onTestFinished(listener.close);
  const socket = connect({ port: listener.port, host: '127.0.0.1', allowHalfOpen: true });
  await once(socket.resume(), 'end');
  socket.end('late');
  expect(await read).toBe('nothing');
});
