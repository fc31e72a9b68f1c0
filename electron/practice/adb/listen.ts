import { createServer, type Socket } from 'node:net';
import { listenOnLoopback } from '../../system/loopback';
import { ByteReader, type Channel } from './channel';

export interface Listener {
  port: number;
  close: () => Promise<void>;
}

const CLOSE_TIMEOUT_MS = 10_000;

/** Closing with unread input would reset the connection, and the client could lose output. adb also reads to the end. */
async function discardInput(socket: Socket, chunks: AsyncIterator<Buffer>): Promise<void> {
  socket.setTimeout(CLOSE_TIMEOUT_MS, () => socket.destroy());
  while (!(await chunks.next().catch(() => ({ done: true }))).done);
  socket.destroy();
}

/** Serves each connection to a loopback port as a channel. A client that breaks the protocol is disconnected. */
export async function listen(port: number, serve: (channel: Channel) => Promise<void>): Promise<Listener> {
  const sockets = new Set<Socket>();
  const server = createServer({ noDelay: true }, (socket) => {
    const hangUp = new AbortController();
    sockets.add(socket);
    socket.on('error', () => undefined);
    socket.on('close', () => {
      sockets.delete(socket);
      hangUp.abort();
    });
    const chunks = (socket as AsyncIterable<Buffer>)[Symbol.asyncIterator]();
    // A service that has ended may have left a read or a write behind. Neither may have an effect.
    let hasEnded = false;
    const input = new ByteReader({
      next: () => chunks.next().then((next) => (hasEnded ? { done: true, value: undefined } : next)),
    });
    const write = (data: Buffer): void => {
      if (!hasEnded) socket.write(data);
    };
    serve({ input, write, hangUp: hangUp.signal }).then(
      () => {
        hasEnded = true;
        socket.end(() => void discardInput(socket, chunks));
      },
      () => socket.destroy(),
    );
  });
  return {
    port: await listenOnLoopback(server, port),
    close: async () => {
      for (const socket of sockets) socket.destroy();
      await new Promise((resolve) => server.close(resolve));
    },
  };
}
