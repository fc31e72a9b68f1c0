import { once } from 'node:events';
import { createServer as createHttp, type RequestListener, type Server } from 'node:http';
import { createServer as createHttps } from 'node:https';
import { type AddressInfo, isIP, isIPv6, type Socket } from 'node:net';
import { messageOf, newError } from '#shared/errors';
import type { SharingSettings } from '#shared/sharing';
import { quoted } from '#shared/text';
import { isLoopback } from '../../../system/http';
import { readInput } from '../../../system/input-file';

export type ListenOptions = Omit<SharingSettings, 'accept'>;

export interface Listener {
  server: Server;
  url: string;
  close(): void;
}

const MAX_PEM_BYTES = 1024 * 1024;
const MAX_CONNECTIONS = 512;
/** Until a connection has shown a token. */
const MAX_SILENCE_MS = 10_000;

const answerPlainRequest: RequestListener = (_, response) =>
  void response.writeHead(426, { connection: 'close' }).end('This address is for "tapwarden share".\n');

/** The port to which lenders connect. It has TLS, unless it is on loopback. */
export async function listen({ address: given, port, certificate, key }: ListenOptions): Promise<Listener> {
  const address = given === 'localhost' ? '127.0.0.1' : given;
  const host = isIPv6(address) ? `[${address}]` : address;
  if (isIP(address) === 0 || !URL.canParse(`ws://${host}`))
    throw newError.USAGE(
      `${quoted(given)} is not an IP address.`,
      "Give one of this computer's, or 0.0.0.0 for all of them.",
    );
  const hasTls = (certificate ?? key) !== undefined;
  if (!hasTls && !isLoopback(new URL(`ws://${host}`)))
    throw newError.USAGE(
      `Accepting devices on ${address} needs TLS.`,
      'Give a certificate and its key, or use 127.0.0.1.',
    );
  const server = hasTls ? await secureServer(certificate, key) : createHttp(answerPlainRequest);
  Object.assign(server, {
    maxConnections: MAX_CONNECTIONS,
    timeout: MAX_SILENCE_MS,
    headersTimeout: MAX_SILENCE_MS,
  });
  const sockets = new Set<Socket>();
  server.on('connection', (socket) => sockets.add(socket.on('close', () => sockets.delete(socket))));
  await once(server.listen(port, address), 'listening').catch((error: unknown) => {
    throw newError.PORT_IN_USE(
      `Devices cannot be accepted at ${host}:${port} (${messageOf(error)}).`,
      "Choose another port, or check that the address is this computer's.",
    );
  });
  return {
    server,
    url: `${hasTls ? 'wss' : 'ws'}://${host}:${(server.address() as AddressInfo).port}`,
    close: () => {
      server.close();
      for (const socket of sockets) socket.destroy();
    },
  };
}

async function secureServer(certificateFile?: string, keyFile?: string): Promise<Server> {
  if (certificateFile === undefined || keyFile === undefined)
    throw newError.USAGE('TLS needs both a certificate and its key.', 'Name both files.');
  const [cert, key] = [
    await readInput(certificateFile, MAX_PEM_BYTES),
    await readInput(keyFile, MAX_PEM_BYTES),
  ];
  try {
    if (cert.length === 0 || key.length === 0) throw new Error('a file is empty');
    return createHttps({ cert, key, handshakeTimeout: MAX_SILENCE_MS }, answerPlainRequest);
  } catch (error) {
    throw newError.USAGE(
      `The certificate and the key cannot be used (${messageOf(error)}).`,
      'Give two PEM files that belong together. The key must have no passphrase.',
    );
  }
}
