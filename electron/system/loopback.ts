import { once } from 'node:events';
import type { AddressInfo, Server } from 'node:net';

/** Returns the port, which the system chooses if `port` is 0. */
export async function listenOnLoopback(server: Server, port: number): Promise<number> {
  await once(server.listen(port, '127.0.0.1'), 'listening');
  return (server.address() as AddressInfo).port;
}
