import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { mkdir, mkdtemp, rm } from 'node:fs/promises';
import {
  type ClientHttp2Session,
  createServer,
  type Http2Session,
  type IncomingHttpHeaders,
  type ServerHttp2Stream,
} from 'node:http2';
import os from 'node:os';
import path from 'node:path';
import pLimit from 'p-limit';
import { sharingFolder } from '../../../storage/share-tokens';
import { writeFileAtomic } from '../../../system/atomic-write';
import { sha256 } from '../../../system/hash';
import { ignore, onInputEnd, prepared, reset, sessionOptions } from '../http2';
import { DETAIL_HEADER, streamStatus } from '../protocol';
import { DEVICE_HEADER, KEY_HEADER, type RelayAddress, relayFile } from '../relay-file';

export interface Link {
  id: string;
  /** Names the lender's process. */
  lender: string;
  session: ClientHttp2Session;
}

export interface Relay {
  /** Tells the other processes which devices are connected now. */
  publish(): Promise<void>;
  close(): Promise<void>;
}

/**
 * Where the processes of one data folder reach the shared devices. It is no TCP port, which any user could open, but
 * a socket in a private folder. A Windows pipe has no folder, so a caller must also know a key from the data folder.
 */
export async function openRelay(home: string, links: ReadonlyMap<string, Link>): Promise<Relay> {
  await mkdir(sharingFolder(home), { recursive: true, mode: 0o700 });
  const [folder, key] = [
    await mkdtemp(path.join(os.tmpdir(), 'tapwarden-')),
    randomBytes(32).toString('hex'),
  ];
  const socket =
    process.platform === 'win32'
      ? `\\\\.\\pipe\\tapwarden-${randomBytes(16).toString('hex')}`
      : path.join(folder, 'devices');
  const callers = new Set<Http2Session>();
  const server = createServer(sessionOptions)
    .on('session', (caller) => callers.add(prepared(caller).on('close', () => callers.delete(caller))))
    .on('stream', (near, headers) => {
      near.on('error', ignore);
      if (sha256(String(headers[KEY_HEADER])) !== sha256(key)) return near.session?.destroy();
      const { session } = links.get(String(headers[DEVICE_HEADER])) ?? {};
      if (session && !session.closed && !session.destroyed) forward(near, headers, session);
      else if (!near.destroyed)
        near.resume().respond({ ':status': streamStatus.offline }, { endStream: true });
    });
  await once(server.listen(socket), 'listening');
  const mutex = pLimit(1);
  const write = async (): Promise<void> => {
    const ids = Object.fromEntries([...links].map(([token, { id }]) => [token, id]));
    const address: RelayAddress = { socket, key, links: ids };
    if (server.listening)
      await writeFileAtomic(relayFile(home), JSON.stringify(address), { mode: 0o600, fsync: false });
  };
  return {
    publish: () => mutex(write),
    close: async () => {
      server.close();
      for (const caller of callers) caller.destroy();
      await mutex(() => rm(relayFile(home), { force: true }));
      await rm(folder, { recursive: true, force: true });
    },
  };
}

const detailOf = (headers: IncomingHttpHeaders): IncomingHttpHeaders => ({
  [DETAIL_HEADER]: String(headers[DETAIL_HEADER] ?? ''),
});

/** Only the route, the status and the detail pass: the key must not reach the lender. */
function forward(near: ServerHttp2Stream, headers: IncomingHttpHeaders, lender: ClientHttp2Session): void {
  const far = lender
    .request({ ':method': 'POST', ':path': headers[':path'], ...detailOf(headers) })
    .on('error', ignore);
  let completed = 0;
  near.pipe(far, { end: false });
  onInputEnd(near, () => (completed++, far.end()), ignore);
  near.once('close', () => completed === 2 || reset(far));
  far.once('response', (answer) => {
    const status = answer[':status'] ?? 0;
    // Node throws for a status that a response cannot have.
    if (near.destroyed || near.closed || status < 200 || status > 599) return reset(far);
    near.respond({ ':status': status, ...detailOf(answer) });
    // For these, Node has ended the response already.
    if (near.writableEnded) return reset(far);
    far.pipe(near, { end: false });
  });
  onInputEnd(
    far,
    () => (completed++, near.headersSent ? near.end() : reset(near)),
    () => reset(near),
  );
  far.once('close', () => near.unpipe(far).resume());
}
