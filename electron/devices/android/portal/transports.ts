import { once } from 'node:events';
import { type IncomingMessage, request } from 'node:http';
import { withDeadline } from '#shared/abort';
import { messageOf } from '#shared/errors';
import { chunksUpTo } from '#shared/streams';
import type { OutputLimit, Shell } from '../adb/shell';
import { PortalError } from './envelope';

export type Values = Record<string, string | boolean>;

/** One of the two ways to reach the Portal. */
export interface PortalTransport {
  /** Returns the reply's envelope. */
  get(path: string, signal: AbortSignal): Promise<string>;
  /** Returns the envelope, if this way has one. */
  post(path: string, values: Values, signal: AbortSignal): Promise<string | undefined>;
}

export const SERVER_IS_OFF = 'Its HTTP server is off';

const PORT = 8080;
const REPLY_TIMEOUT_MS = 10_000;
const limit: OutputLimit = {
  bytes: 32 * 1024 * 1024,
  refusal: () => new PortalError('Its reply is larger than 32 MB'),
};

export function providerTransport(shell: Shell, app: string): PortalTransport {
  const content = async (
    verb: string,
    path: string,
    rest: string[],
    signal: AbortSignal,
  ): Promise<string> => {
    const { output } = await shell.run(['content', verb, '--uri', `content://${app}/${path}`, ...rest], {
      signal,
      limit,
    });
    if (output.startsWith('Error while accessing provider'))
      throw new PortalError('Its content provider is not there');
    return output;
  };
  return {
    get: async (path, signal) => (await content('query', path, [], signal)).replace(/^Row: 0 result=/, ''),
    // An insert prints nothing whether it worked or not.
    post: async (path, values, signal) => {
      const bindings = Object.entries(values).flatMap(([name, value]) => [
        '--bind',
        `${name}:${typeof value === 'boolean' ? 'b' : 's'}:${String(value)}`,
      ]);
      await content('insert', path, bindings, signal);
      return undefined;
    },
  };
}

/** HTTP over an adb stream, so no port is forwarded on this machine. */
export function httpTransport(shell: Shell, token: string): PortalTransport {
  async function exchange(path: string, body: string | undefined, signal: AbortSignal): Promise<string> {
    const socket = await shell.openService(`tcp:${PORT}`, signal);
    try {
      const headers = {
        Authorization: `Bearer ${token}`,
        // The Portal reads a chunked body as an empty one.
        ...(body && { 'Content-Type': 'application/json', 'Content-Length': body.length }),
      };
      const sent = request({
        method: body ? 'POST' : 'GET',
        path: `/${path}`,
        headers,
        signal,
        createConnection: () => socket,
      });
      const [response] = (await once(sent.end(body), 'response')) as [IncomingMessage];
      sent.on('error', () => undefined);
      const chunks = await chunksUpTo<Buffer>(response, limit.bytes);
      if (!chunks) throw limit.refusal();
      return Buffer.concat(chunks).toString();
    } finally {
      socket.destroy();
    }
  }

  async function ask(path: string, body: string | undefined, outer: AbortSignal): Promise<string> {
    const onTimeout = (): Error => new Error('no answer');
    try {
      return await withDeadline({ ms: REPLY_TIMEOUT_MS, signal: outer, onTimeout }, (signal) =>
        exchange(path, body, signal),
      );
    } catch (error) {
      outer.throwIfAborted();
      if (error instanceof PortalError) throw error;
      await shell.assertAttached(outer);
      const refused = error instanceof Error && 'code' in error && error.code === 'ADB_OFFLINE';
      throw new PortalError(refused ? SERVER_IS_OFF : `Its HTTP server failed (${messageOf(error)})`);
    }
  }

  return {
    get: (path, signal) => ask(path, undefined, signal),
    post: (path, values, signal) => ask(path, JSON.stringify(values), signal),
  };
}
