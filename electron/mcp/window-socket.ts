import { createHash, randomBytes, timingSafeEqual } from 'node:crypto';
import { once } from 'node:events';
import { mkdir, mkdtemp, rm } from 'node:fs/promises';
import { createServer, type Socket } from 'node:net';
import os from 'node:os';
import path from 'node:path';
import type { RunManager } from '../runner/run-manager';
import { writeFileAtomic } from '../system/atomic-write';
import { McpSession } from './session';
import { addressFile, type Hello, helloSchema, readAddress } from './window-address';

const MAX_HELLO_LENGTH = 16 * 1024;
const HELLO_TIMEOUT_MS = 10_000;

const digest = (text: string): Buffer => createHash('sha256').update(text).digest();

/**
 * Where `tapwarden mcp` reaches the running app. The socket is in a folder that only this user can enter. A Windows
 * pipe has no such folder, so a caller must also know a key from the data folder. Returns the way to close it.
 */
export async function openWindowSocket(runs: RunManager): Promise<() => Promise<void>> {
  const folder = await mkdtemp(path.join(os.tmpdir(), 'tapwarden-'));
  const key = randomBytes(32).toString('hex');
  const socket =
    process.platform === 'win32'
      ? `\\\\.\\pipe\\${path.basename(folder)}-${randomBytes(8).toString('hex')}`
      : path.join(folder, 'mcp');
  const callers = new Map<Socket, Promise<void>>();
  const server = createServer((caller) => {
    caller.on('error', () => undefined);
    const served = receive(caller, key)
      .then((hello) => attend(caller, hello, runs))
      .catch(() => void caller.destroy())
      .finally(() => callers.delete(caller));
    callers.set(caller, served);
  });
  await once(server.listen(socket), 'listening');
  await mkdir(runs.services.home, { recursive: true, mode: 0o700 });
  await writeFileAtomic(addressFile(runs.services.home), JSON.stringify({ socket, key }), {
    mode: 0o600,
    fsync: false,
  });

  return async () => {
    server.close();
    for (const caller of callers.keys()) caller.destroySoon();
    await Promise.all(callers.values());
    // A second app on this data folder may have put its own address there since.
    if ((await readAddress(runs.services.home))?.key === key)
      await rm(addressFile(runs.services.home), { force: true });
    await rm(folder, { recursive: true, force: true });
  };
}

/** The caller sends nothing more until it is answered. */
async function receive(caller: Socket, key: string): Promise<Hello> {
  let line = Buffer.alloc(0);
  const signal = AbortSignal.timeout(HELLO_TIMEOUT_MS);
  while (!line.includes('\n') && line.length < MAX_HELLO_LENGTH) {
    await once(caller, 'readable', { signal });
    line = Buffer.concat([line, (caller.read() as Buffer | null) ?? Buffer.from('\n')]);
  }
  const hello = helloSchema.parse(JSON.parse(String(line)));
  if (!timingSafeEqual(digest(hello.key), digest(key))) throw new Error('The key is wrong.');
  return hello;
}

async function attend(caller: Socket, { device, folder }: Hello, runs: RunManager): Promise<void> {
  const closed = new Promise((resolve) => caller.once('close', resolve));
  const [{ StdioServerTransport }, { clientNameOf, createServer: createMcp }, { toolHandlerOf }] =
    await Promise.all([
      import('@modelcontextprotocol/sdk/server/stdio.js'),
      import('./server'),
      import('./tool-handler'),
    ]);
  const session = new McpSession(runs, {
    name: () => clientNameOf(server),
    devices: device === undefined ? undefined : [device],
    folder,
    onStopped: (why) => void server.sendLoggingMessage({ level: 'alert', data: why }).catch(() => undefined),
  });
  const server: ReturnType<typeof createMcp> = createMcp(toolHandlerOf(session));
  await server.connect(new StdioServerTransport(caller, caller));
  caller.resume().write('\n');
  await closed;
  await session.close('The agent disconnected.');
  await server.close();
}
