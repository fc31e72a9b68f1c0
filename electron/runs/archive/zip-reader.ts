import crc32 from 'crc-32';
import { createHash } from 'node:crypto';
import { createWriteStream } from 'node:fs';
import path from 'node:path';
import { buffer } from 'node:stream/consumers';
import { pipeline } from 'node:stream/promises';
import type { Entry, ZipFile } from 'yauzl';
import { quoted } from '#shared/text';
import { LOG } from '../store/log-parser';
import { excessOf, MAX_IMAGE_SIDE, MAX_ENTRIES } from './contents';

/** What a file manager adds to a folder. */
const LITTER = /(^|\/)(__MACOSX\/|\._|(\.DS_Store|Thumbs\.db|desktop\.ini)$)/;
const [FILE_TYPE, PLAIN_FILE] = [0o170000, 0o100000];
const PNG_START = Buffer.from('\x89PNG\r\n\x1a\n\0\0\0\rIHDR', 'latin1');

/**
 * The files by their path from the log's folder. yauzl itself refuses a path that leads outside, and an
 * entry that unpacks to more than its header says.
 */
export async function filesOf(zip: ZipFile): Promise<Map<string, Entry>> {
  // A Mac packs a second entry for each file.
  if (zip.entryCount > 2 * MAX_ENTRIES) throw new Error(`it holds more than ${MAX_ENTRIES} files`);
  const files = new Map<string, Entry>();
  for await (const entry of zip.eachEntry()) {
    const name = entry.fileName;
    if (name.endsWith('/') || LITTER.test(name)) continue;
    const type = (entry.externalFileAttributes >>> 16) & FILE_TYPE;
    if (type !== 0 && type !== PLAIN_FILE) throw new Error(`${quoted(name)} is a link or a device`);
    if (files.has(name)) throw new Error(`it contains ${quoted(name)} twice`);
    if (entry.isEncrypted()) throw new Error('it has a password');
    files.set(name, entry);
  }
  const [log, ...others] = [...files.keys()].filter((name) => path.posix.basename(name) === LOG);
  if (log === undefined) throw new Error(`it contains no ${LOG}`);
  if (others.length > 0) throw new Error('it contains more than one run');
  const top = log.slice(0, -LOG.length);
  const found = [...files].map(
    ([name, entry]) => [name.startsWith(top) ? name.slice(top.length) : `../${name}`, entry] as const,
  );
  const excess = excessOf(found.map(([name, entry]) => ({ name, size: entry.uncompressedSize })));
  if (excess) throw new Error(excess);
  return new Map(found);
}

/** For a file that has no hash in its name. yauzl leaves the checksum to its caller. */
export async function textOf(zip: ZipFile, entry: Entry): Promise<string> {
  const bytes = await buffer(await zip.openReadStreamPromise(entry));
  if (crc32.buf(bytes) >>> 0 !== entry.crc32) throw new Error(`${quoted(entry.fileName)} is damaged`);
  return new TextDecoder().decode(bytes);
}

/** Unpacks to a new file, whose name must be the hash of its content. */
export async function extract(zip: ZipFile, entry: Entry, file: string, signal: AbortSignal): Promise<void> {
  const { name, base, ext } = path.parse(file);
  const hash = createHash('sha256');
  let head = Buffer.alloc(0);
  await pipeline(
    await zip.openReadStreamPromise(entry),
    async function* (chunks: AsyncIterable<Buffer>) {
      for await (const chunk of chunks) {
        hash.update(chunk);
        if (head.length < PNG_START.length + 8) head = Buffer.concat([head, chunk]);
        yield chunk;
      }
    },
    createWriteStream(file, { flags: 'wx' }),
    { signal },
  );
  if (hash.digest('hex') !== name) throw new Error(`${base} has been changed or damaged`);
  if (ext === '.png' && !isScreenshot(head))
    throw new Error(`${base} is not a PNG of at most ${MAX_IMAGE_SIDE} pixels a side`);
}

/** A small PNG can expand to gigabytes of pixels. */
const isScreenshot = (head: Buffer): boolean =>
  head.length >= PNG_START.length + 8 &&
  head.subarray(0, PNG_START.length).equals(PNG_START) &&
  [0, 4].every((at) => head.readUInt32BE(PNG_START.length + at) <= MAX_IMAGE_SIDE);
