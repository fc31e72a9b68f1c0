import { decode, encode } from '@msgpack/msgpack';
import { once } from 'node:events';
import { WebSocket } from 'ws';
import { TapwardenError } from '#shared/errors';

export function resultOf({ result, problem }) {
  if (problem) throw TapwardenError.fromProblem(problem);
  return result;
}

/** Talks to a started `tapwarden serve --json` as the interface does. */
export async function callerOf(server, onNotice?) {
  const url = new URL(JSON.parse(await server.firstLine()).url);
  const socket = new WebSocket(`ws://${url.host}${url.pathname}`, { origin: url.origin });
  const waiting = [];
  socket.on('message', (data) => {
    const { id, reply, notice } = decode(data);
    if (notice) onNotice?.(notice);
    else waiting[id](reply);
  });
  const closed = new Promise((resolve) => socket.on('close', resolve).on('error', resolve)).then(() => ({
    problem: { code: 'DISCONNECTED', message: 'The server has gone.', next: '' },
  }));
  await once(socket, 'open');
  return (method: string, params: unknown = null) => {
    const reply = new Promise((resolve) =>
      socket.send(
        encode({ id: waiting.push(resolve) - 1, request: { method, params } }, { ignoreUndefined: true }),
      ),
    );
    return Promise.race([reply, closed]).then(resultOf);
  };
}
