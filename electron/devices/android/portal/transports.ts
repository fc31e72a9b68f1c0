import { once } from 'node:events';
import { type IncomingMessage, request } from 'node:http';
import { withDeadline } from '#shared/abort';
import { messageOf } from '#shared/errors';
import { hasCode } from '../../../system/files';
import { readUpTo } from '../../../system/streams';
import type { OutputLimit, Shell } from '../adb/shell';
import { PortalError } from './envelope';

type Values = Record<string, string | boolean>;

/** One of the two ways to reach the Portal. It writes if there are values, and returns the reply's envelope. */
export type PortalTransport = (path: string, signal: AbortSignal, values?: Values) => Promise<string>;

export const SERVER_IS_OFF = 'Its HTTP server is off';

const PORT = 8080;
const REPLY_TIMEOUT_MS = 10_000;
const limit: OutputLimit = {
  bytes: 32 * 1024 * 1024,
  refusal: () => new PortalError('Its reply is larger than 32 MB'),
};

export function providerTransport(shell: Shell, app: string): PortalTransport {
  return async (path, signal, values) => {
    const bindings = Object.entries(values ?? {}).flatMap(([name, value]) => [
      '--bind',
      `${name}:${typeof value === 'boolean' ? 'b' : 's'}:${String(value)}`,
    ]);
    const words = ['content', values ? 'insert' : 'query', '--uri', `content://${app}/${path}`, ...bindings];
    const { output } = await shell.run(words, { signal, limit });
    if (output.startsWith('Error while accessing provider'))
      throw new PortalError('Its content provider is not there');
    // An insert prints nothing whether it worked or not.
    return values ? '{"status": "success", "result": null}' : output.replace(/^Row: 0 result=/, '');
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
      const bytes = await readUpTo(response, limit.bytes);
      if (!bytes) throw limit.refusal();
      return bytes.toString();
    } finally {
      socket.destroy();
    }
  }

  return async (path, outer, values) => {
    const onTimeout = (): Error => new Error('no answer');
    try {
      return await withDeadline({ ms: REPLY_TIMEOUT_MS, signal: outer, onTimeout }, (signal) =>
        exchange(path, values && JSON.stringify(values), signal),
      );
    } catch (error) {
      outer.throwIfAborted();
      if (error instanceof PortalError) throw error;
      await shell.assertAttached(outer);
      throw new PortalError(
        hasCode(error, 'ADB_OFFLINE') ? SERVER_IS_OFF : `Its HTTP server failed (${messageOf(error)})`,
      );
    }
  };
}
