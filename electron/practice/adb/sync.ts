import { posix } from 'node:path';
import { slices } from '#shared/streams';
import { FileError, type Files, STORAGE_BYTES } from '../files';
import { type Channel, uint32s } from './channel';

const CHUNK = 64 * 1024;

const message = (id: string, numbers: number[], data: Buffer = Buffer.alloc(0)): Buffer =>
  Buffer.concat([Buffer.from(id), uint32s(...numbers), data]);

/** adb's file transfer protocol, first version. */
export async function serveSync(files: Files, { input, write }: Channel): Promise<void> {
  const header = async (): Promise<[id: string, value: number]> => {
    const bytes = await input.take(8);
    return [bytes.toString('latin1', 0, 4), bytes.readUInt32LE(4)];
  };
  const statOf = (path: string): number[] => {
    const entry = files.stat(path);
    return entry ? [entry.mode, entry.data?.length ?? 4096, entry.modified] : [0, 0, 0];
  };

  async function receive(request: string): Promise<void> {
    const comma = request.lastIndexOf(',');
    const [path, mode] = [request.slice(0, comma), Number(request.slice(comma + 1))];
    const chunks: Buffer[] = [];
    let size = 0;
    let [id, value] = await header();
    // A file that does not fit is still read to its end, so that the client receives the error.
    for (; id === 'DATA' && value <= CHUNK; [id, value] = await header()) {
      const chunk = await input.take(value);
      if ((size += value) <= STORAGE_BYTES) chunks.push(chunk);
    }
    if (id !== 'DONE') throw new FileError('invalid data message');
    if (size > STORAGE_BYTES) throw new FileError('No space left on device');
    files.makeFolders(posix.dirname(path));
    files.write(path, Buffer.concat(chunks), mode, value);
    write(message('OKAY', [0]));
  }

  function send(data: Buffer): void {
    for (const chunk of slices(data, CHUNK)) write(message('DATA', [chunk.length], chunk));
    write(message('DONE', [0]));
  }

  function list(folder: string): void {
    for (const name of files.list(folder)) {
      write(
        message('DENT', [...statOf(posix.join(folder, name)), Buffer.byteLength(name)], Buffer.from(name)),
      );
    }
    write(message('DONE', [0, 0, 0, 0]));
  }

  try {
    for (let [id, length] = await header(); id !== 'QUIT'; [id, length] = await header()) {
      if (length > 1024) throw new FileError('path too long');
      const path = (await input.take(length)).toString();
      if (id === 'STAT') write(message('STAT', statOf(path)));
      else if (id === 'LIST') list(path);
      else if (id === 'RECV') send(files.read(path));
      else if (id === 'SEND') await receive(path);
      else throw new FileError('unknown command');
    }
  } catch (error) {
    if (!(error instanceof FileError)) throw error;
    write(message('FAIL', [Buffer.byteLength(error.message)], Buffer.from(error.message)));
  }
}
