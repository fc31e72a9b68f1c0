import { decode, encode } from '@msgpack/msgpack';
import { randomBytes, timingSafeEqual } from 'node:crypto';
import { createServer, type IncomingMessage } from 'node:http';
import sirv from 'sirv';
import { type WebSocket, WebSocketServer } from 'ws';
import { z } from 'zod';
import { MAX_REQUEST_BYTES } from '#shared/request-size';
import type { ApiServer } from '../api/server';
import { listenOnLoopback } from '../system/loopback';
import { securityHeaders } from './security-headers';

interface WebServer {
  /** Contains the token, so anybody who has it can control the devices. */
  url: string;
  close: () => Promise<void>;
}

/** Room for the id around a request. */
const MAX_MESSAGE_BYTES = MAX_REQUEST_BYTES + 64;
const callSchema = z.object({ id: z.int(), request: z.unknown() });

/** Serves the interface on loopback. The token leads every path, so no cookie can carry it to another port. */
export async function serve(api: ApiServer, rendererFolder: string, port: number): Promise<WebServer> {
  const prefix = Buffer.from(`/${randomBytes(24).toString('base64url')}/`);
  const files = sirv(rendererFolder, { dev: true });
  const sockets = new WebSocketServer({ noServer: true, maxPayload: MAX_MESSAGE_BYTES });
  const server = createServer();
  const bound = await listenOnLoopback(server, port);

  function admits({ headers: { host = '', origin }, url = '' }: IncomingMessage): boolean {
    const start = Buffer.from(url).subarray(0, prefix.length);
    return (
      // Another Host means that some site has pointed its own name at this machine.
      [`127.0.0.1:${bound}`, `localhost:${bound}`].includes(host) &&
      (origin === undefined || origin === `http://${host}`) &&
      start.length === prefix.length &&
      timingSafeEqual(start, prefix)
    );
  }

  server.on('request', (request, response) => {
    if (!admits(request)) {
      response.writeHead(403, { 'Content-Type': 'text/plain' });
      response.end('Open the whole address that "tapwarden serve" printed.\n');
      return;
    }
    for (const header of Object.entries(securityHeaders(`ws://${request.headers.host ?? ''}`)))
      response.setHeader(...header);
    request.url = request.url?.slice(prefix.length - 1);
    files(request, response);
  });
  server.on('upgrade', (request, socket, head) => {
    socket.on('error', () => undefined);
    // Browsers always send Origin with a WebSocket.
    if (!admits(request) || request.headers.origin === undefined)
      socket.end('HTTP/1.1 403 Forbidden\r\n\r\n');
    else sockets.handleUpgrade(request, socket, head, (client) => relay(client, api));
  });

  return {
    url: `http://127.0.0.1:${bound}${prefix.toString()}`,
    close: async () => {
      for (const client of sockets.clients) client.terminate();
      server.closeAllConnections();
      await new Promise((resolve) => server.close(resolve));
    },
  };
}

/** MessagePack carries screenshots as bytes. */
function relay(client: WebSocket, api: ApiServer): void {
  const send = (message: unknown): void => client.send(encode(message, { ignoreUndefined: true }));
  const unsubscribe = api.subscribe((notice) => send({ notice }));
  client.on('close', unsubscribe);
  client.on('error', () => client.terminate());
  client.on('message', (data: Buffer) => {
    try {
      const { id, request } = callSchema.parse(decode(data));
      void api.handle(request).then((reply) => send({ id, reply }));
    } catch {
      client.close(1007, 'Not a Tapwarden request');
    }
  });
}
