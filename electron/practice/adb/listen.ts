import { createServer, type Socket } from 'node:net';
import { listenOnLoopback } from '../../system/loopback';
import { ByteReader, type Channel } from './channel';

export interface Listener {
  port: number;
  close: () => Promise<void>;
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
    const input = new ByteReader((socket as AsyncIterable<Buffer>)[Symbol.asyncIterator]());
    serve({ input, write: (data) => socket.write(data), hangUp: hangUp.signal }).then(
      () => socket.end(() => socket.destroy()),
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
