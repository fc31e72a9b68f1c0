import type { Duplex } from 'node:stream';
import { createWebSocketStream, type WebSocket } from 'ws';
import { ignore, SESSION_WINDOW } from './http2';

const PING_INTERVAL_MS = 1000;
/** Counted in pings and not in time, so that a pause of this process is not taken for the other side's silence. */
const MAX_SILENT_PINGS = 8;

/** A message is at most one frame of HTTP/2. */
export const socketOptions = { maxPayload: 2 ** 20, perMessageDeflate: false };

/** The WebSocket as a byte stream, which is destroyed when the other side has been silent for 8 s. */
export function linkOver(socket: WebSocket): Duplex {
  // HTTP/2 does not read while it waits to write. If the socket did not either, both sides could wait for each other.
  const link = createWebSocketStream(socket, { readableHighWaterMark: SESSION_WINDOW }).on('error', ignore);
  let silentPings = 0;
  for (const event of ['message', 'ping', 'pong']) socket.on(event, () => (silentPings = 0));
  const heartbeat = setInterval(() => {
    // A side that sends and never reads would otherwise fill the memory with answers to its pings.
    if (++silentPings > MAX_SILENT_PINGS || socket.bufferedAmount > SESSION_WINDOW) socket.terminate();
    else socket.ping();
  }, PING_INTERVAL_MS);
  socket.once('close', () => {
    clearInterval(heartbeat);
    // What has arrived and was not read yet is dropped: an action must not begin after its link has ended.
    link.destroy();
  });
  return link;
}
