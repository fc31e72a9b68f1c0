import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import { explain, TapwardenError } from '#shared/errors';
import type { RunManager } from '../../runner/run-manager';
import { listenOnLoopback } from '../../system/loopback';
import { serveBlobs } from './blob-routes';
import { Blobs } from './blobs';
import { HttpClient } from './client';
import { refuse } from './replies';

export interface HttpEndpoint {
  url: string;
  evict: (client: string) => Promise<void>;
  close: () => Promise<void>;
}

export async function openHttpEndpoint(runs: RunManager, port: number): Promise<HttpEndpoint> {
  const clients = new Map<string, HttpClient>();
  const transfers = new Map<ServerResponse, string>();
  await Blobs.sweep(runs.services.home);
  const server = createServer();
  const bound = await listenOnLoopback(server, port);

  async function serve(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const { host = '', origin, authorization = '' } = request.headers;
    // Another Host means that some site has pointed its own name at this machine.
    if (![`127.0.0.1:${bound}`, `localhost:${bound}`].includes(host))
      return refuse(response, 403, 'Only 127.0.0.1 and localhost are served.');
    if (origin !== undefined && origin !== `http://${host}`)
      return refuse(response, 403, 'Web pages may not call this server.');
    const token = /^Bearer +(\S+)$/i.exec(authorization)?.[1];
    const known = token === undefined ? undefined : await runs.services.agents.withToken(token);
    if (!known) {
      response.setHeader('WWW-Authenticate', 'Bearer');
      return refuse(
        response,
        401,
        'The token is missing, wrong or revoked. Make one under Settings → Agents.',
      );
    }
    const client = clients.get(known.id) ?? new HttpClient(known, runs);
    clients.set(known.id, client);
    const url = new URL(request.url ?? '/', `http://${host}`);
    if (url.pathname === '/mcp') return client.serve(request, response);
    if (!/^\/blobs(\/|$)/.test(url.pathname))
      return refuse(response, 404, 'Only /mcp and /blobs are served.');
    transfers.set(response, known.id);
    await serveBlobs(client.blobs, url, request, response).finally(() => transfers.delete(response));
  }

  async function evict(id: string, why: string): Promise<void> {
    const client = clients.get(id);
    clients.delete(id);
    for (const [response, owner] of transfers) if (owner === id) response.destroy();
    await client?.close(why);
  }

  server.on('request', (request, response) => {
    serve(request, response).catch((thrown: unknown) => {
      const error = TapwardenError.from(thrown);
      refuse(response, error.kind === 'refused' ? 400 : 500, explain(error));
    });
  });
  return {
    url: `http://127.0.0.1:${bound}/mcp`,
    evict: (id) => evict(id, "The agent's token was revoked."),
    close: async () => {
      server.close();
      await Promise.all([...clients.keys()].map((id) => evict(id, 'HTTP for agents was switched off.')));
      server.closeAllConnections();
    },
  };
}
