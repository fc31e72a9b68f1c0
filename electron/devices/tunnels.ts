import { setMaxListeners } from 'node:events';
import { createServer, type Server, type Socket } from 'node:net';
import type { Duplex } from 'node:stream';
import type { Tunnel } from '#shared/devices';
import { messageOf, newError, stopped } from '#shared/errors';
import { listenOnLoopback } from '../system/loopback';
import { type Device, requireFeature } from './device';

const MAX_TUNNELS = 32;
const MAX_CONNECTIONS = 64;
const SILENCE_AFTER_END_MS = 5000;
/** A client that never stops sending must still learn that the other side has closed. */
const CLOSE_TIMEOUT_MS = 5000;

interface Open {
  tunnel: Tunnel;
  server: Server;
  closing: AbortController;
}

/** The ports that this process forwards. They are its own sockets, so none outlives it, as adb's forwards would. */
export class Tunnels {
  onChange?: (tunnels: Tunnel[]) => void;
  private readonly open = new Map<number, Open>();

  get list(): Tunnel[] {
    return [...this.open.values()].map(({ tunnel }) => tunnel);
  }

  async add(device: Device, wanted: Omit<Tunnel, 'device'>, signal: AbortSignal): Promise<Tunnel> {
    if (this.open.size >= MAX_TUNNELS)
      throw newError.TUNNEL_FAILED(`${MAX_TUNNELS} tunnels are open already.`, 'Close one first.');
    const dial = await requireFeature(device, 'network').route(wanted.port, wanted.host, signal);
    const closing = new AbortController();
    // adb has no half-close, so a client that has said all it has to say must still get its answer.
    const server = createServer(
      { allowHalfOpen: true },
      (socket) => void relay(socket, dial, closing.signal),
    );
    server.maxConnections = MAX_CONNECTIONS;
    setMaxListeners(0, closing.signal);
    const localPort = await listenOnLoopback(server, wanted.localPort).catch((error: unknown) => {
      const next = 'Name another local port, or none.';
      throw newError.TUNNEL_FAILED(`The port cannot be used (${messageOf(error)}).`, next);
    });
    const tunnel = { ...wanted, device: device.id, localPort };
    this.open.set(localPort, { tunnel, server, closing });
    this.onChange?.(this.list);
    return tunnel;
  }

  /** Ends its connections too. Returns whether there was such a tunnel. */
  close(localPort: number, device?: string): boolean {
    const found = this.open.get(localPort);
    if (!found || (device ?? found.tunnel.device) !== found.tunnel.device) return false;
    this.open.delete(localPort);
    found.server.close();
    found.closing.abort(stopped('The tunnel was closed.'));
    this.onChange?.(this.list);
    return true;
  }

  closeAll(): void {
    for (const port of [...this.open.keys()]) this.close(port);
  }
}

async function relay(
  near: Socket,
  dial: (signal: AbortSignal) => Promise<Duplex>,
  signal: AbortSignal,
): Promise<void> {
  const hangUp = (): void => void near.destroy();
  signal.addEventListener('abort', hangUp);
  near.on('error', hangUp).on('close', () => signal.removeEventListener('abort', hangUp));
  const far = await dial(signal).catch(hangUp);
  if (!far) return;
  if (near.destroyed) return void far.destroy();
  near.on('close', () => far.destroy());
  // A client that has gone looks like one that has only finished speaking, until the silence lasts.
  near.on('end', () => near.setTimeout(SILENCE_AFTER_END_MS, hangUp));
  far.on('error', hangUp).on('end', () => {
    // Closing with unread input would reset the connection, and the client could lose the answer.
    near.unpipe(far).resume();
    near.end(() => setTimeout(hangUp, CLOSE_TIMEOUT_MS).unref());
  });
  near.pipe(far, { end: false });
  far.pipe(near, { end: false });
}
