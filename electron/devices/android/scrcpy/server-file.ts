import { createReadStream } from 'node:fs';
import { mkdir, readFile, stat } from 'node:fs/promises';
import path from 'node:path';
import { Readable } from 'node:stream';
import { withDeadline } from '#shared/abort';
import { messageOf, newError, TapwardenError } from '#shared/errors';
import { writeFileAtomic } from '../../../system/atomic-write';
import { readText, unlessMissing } from '../../../system/files';
import { sha256 } from '../../../system/hash';
import { webFetch } from '../../../system/http';
import { resourcesFolder } from '../../../system/installation';
import type { Environment } from '../../../system/processes';
import { readUpTo } from '../../../system/streams';

export interface ServerFile {
  /** The server refuses to start unless it is told its own version. */
  version: string;
  bytes: Buffer;
}

/** From scrcpy's own release notes. Version 4 uses another protocol. */
const VERSIONS_BY_HASH = new Map([
  ['8588238c9a5a00aa542906b6ec7e6d5541d9ffb9b5d0f6e1bc0e365e2303079e', '3.3.4'],
  ['7e70323ba7f259649dd4acce97ac4fefbae8102b2c6d91e2e7be613fd5354be0', '3.3.3'],
]);
const RELEASE = 'https://github.com/Genymobile/scrcpy/releases/download/v3.3.4/scrcpy-server-v3.3.4';
export const MAX_FILE_BYTES = 4 * 1024 * 1024;
const DOWNLOAD_TIMEOUT_MS = 10_000;
const TRY_AGAIN_AFTER_MS = 10 * 60_000;

const versionOf = (bytes: Buffer): string | undefined => VERSIONS_BY_HASH.get(sha256(bytes));

const unavailable = (message: string): TapwardenError =>
  newError.SCRCPY_FAILED(
    message,
    'Get scrcpy-server-v3.3.4 from github.com/Genymobile/scrcpy/releases, and name it in SCRCPY_SERVER_PATH.',
  );

async function bounded(stream: AsyncIterable<Buffer>): Promise<Buffer> {
  const bytes = await readUpTo(stream, MAX_FILE_BYTES);
  if (!bytes) throw new Error('it is larger than 4 MB');
  return bytes;
}

/** The file that the user names, else the installed app's, else one that is downloaded on first use. */
export async function serverFile(env: Environment, home: string, signal: AbortSignal): Promise<ServerFile> {
  if (env.SCRCPY_SERVER_PATH) return namedFile(env.SCRCPY_SERVER_PATH, env.SCRCPY_SERVER_VERSION);
  const file = path.join(home, 'scrcpy-server');
  const shipped =
    resourcesFolder && (await officialFile(path.join(resourcesFolder, 'scrcpy', 'scrcpy-server')));
  return shipped || ((await officialFile(file)) ?? download(env.SCRCPY_SERVER_URL || RELEASE, file, signal));
}

async function officialFile(file: string): Promise<ServerFile | undefined> {
  const bytes = await unlessMissing(readFile(file));
  const version = bytes && versionOf(bytes);
  return version ? { version, bytes } : undefined;
}

async function namedFile(file: string, statedVersion: string | undefined): Promise<ServerFile> {
  const bytes = await bounded(createReadStream(file)).catch((error: unknown) => {
    throw unavailable(`SCRCPY_SERVER_PATH cannot be read (${messageOf(error)}).`);
  });
  const version = versionOf(bytes) ?? statedVersion;
  if (version?.startsWith('3.3')) return { version, bytes };
  throw unavailable(
    `${file} is not the official scrcpy server 3.3.3 or 3.3.4, and SCRCPY_SERVER_VERSION names no 3.3 build.`,
  );
}

async function download(url: string, file: string, outer: AbortSignal): Promise<ServerFile> {
  // Without this note, every command on a machine with no internet would wait for the download again.
  const note = `${file}.failed`;
  const failed = await unlessMissing(stat(note));
  const [triedUrl, cause = ''] =
    failed && Date.now() - failed.mtimeMs < TRY_AGAIN_AFTER_MS ? (await readText(note)).split('\n') : [];
  if (triedUrl === url) throw unavailable(cause);

  await mkdir(path.dirname(file), { recursive: true, mode: 0o700 });
  try {
    const deadline = { ms: DOWNLOAD_TIMEOUT_MS, signal: outer, onTimeout: () => new Error('it timed out') };
    const bytes = await withDeadline(deadline, async (signal) => {
      const { ok, status, body } = await webFetch(url, { signal });
      if (!ok) throw new Error(`${new URL(url).host} answered ${status}`);
      return bounded(Readable.from(body ?? []));
    });
    const version = versionOf(bytes);
    if (!version) throw new Error('its hash is not the official one');
    await writeFileAtomic(file, bytes);
    return { version, bytes };
  } catch (error) {
    outer.throwIfAborted();
    const message = `The scrcpy server could not be downloaded (${messageOf(error)}).`;
    await writeFileAtomic(note, `${url}\n${message}`);
    throw unavailable(message);
  }
}
