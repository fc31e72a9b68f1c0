import pLimit from 'p-limit';
import { TapwardenError } from '#shared/errors';
import type { McpEndpoints } from '../api/context';
import type { RunManager } from '../runner/run-manager';
import type { HttpEndpoint } from './http/server';
import { openWindowSocket } from './window-socket';

/** The MCP endpoints of the running app: always the socket for `tapwarden mcp`, and HTTP if it is on. */
export function openEndpoints(runs: RunManager): McpEndpoints {
  const mutex = pLimit(1);
  const closingSocket = openWindowSocket(runs).catch((error: unknown) =>
    runs.services.log.fault('The socket for agents', error),
  );
  let http: { port: number; endpoint: HttpEndpoint } | undefined;
  let isClosed = false;

  async function serveOn(port: number | undefined): Promise<void> {
    if (http?.port === port) return;
    await http?.endpoint.close();
    http = undefined;
    // Most people never switch it on, and need not load it.
    if (port !== undefined)
      http = { port, endpoint: await (await import('./http/server')).openHttpEndpoint(runs, port) };
  }

  const sync: McpEndpoints['sync'] = () =>
    mutex(async () => {
      try {
        const { agents } = await runs.services.preferences.settings();
        await serveOn(agents.http && !isClosed ? agents.port : undefined);
        return { url: http?.endpoint.url };
      } catch (thrown) {
        const { problem } = TapwardenError.from(thrown);
        return {
          problem: problem.code === 'PORT_IN_USE' ? { ...problem, next: 'Choose another port.' } : problem,
        };
      }
    });
  void sync();

  return {
    sync,
    evict: async (client) => http?.endpoint.evict(client),
    close: async () => {
      isClosed = true;
      await Promise.all([mutex(() => serveOn(undefined)), closingSocket.then((close) => close?.())]);
    },
  };
}
