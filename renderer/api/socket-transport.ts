import { decode, encode } from '@msgpack/msgpack';
import type { Transport } from '#shared/contract';
import { newError, TapwardenError } from '#shared/errors';

interface Incoming {
  id?: number;
  reply?: unknown;
  notice?: unknown;
}

/** The transport of `tapwarden serve`. The page's own path contains the token. */
export function socketTransport(onLost: (error: TapwardenError) => void): Transport {
  const socket = new WebSocket(`ws://${location.host}${location.pathname}`);
  socket.binaryType = 'arraybuffer';
  const waiting = new Map<number, (reply: unknown) => void>();
  const lost = newError.DISCONNECTED(
    'The connection to Tapwarden was lost.',
    'Reload this page, or run "tapwarden serve" again and open its new address.',
  );
  let onNotice: (notice: unknown) => void = () => undefined;
  let lastId = 0;

  const settled = new Promise((resolve) => {
    socket.addEventListener('open', resolve);
    socket.addEventListener('close', resolve);
  });
  socket.addEventListener('message', ({ data }: MessageEvent<ArrayBuffer>) => {
    const { id, reply, notice } = decode(data) as Incoming;
    if (id === undefined) return onNotice(notice);
    waiting.get(id)?.(reply);
    waiting.delete(id);
  });
  socket.addEventListener('close', () => {
    for (const answer of waiting.values()) answer({ problem: lost.problem });
    onLost(lost);
  });

  return {
    listen: (listener) => (onNotice = listener),
    request: async (request) => {
      await settled;
      if (socket.readyState !== WebSocket.OPEN) throw lost;
      const id = ++lastId;
      socket.send(encode({ id, request }, { ignoreUndefined: true }));
      return new Promise((resolve) => waiting.set(id, resolve));
    },
  };
}
