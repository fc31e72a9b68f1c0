import { MAX_UPLOAD_BYTES, UPLOAD_PIECE } from '#shared/contract';
import { newError } from '#shared/errors';
import { call } from './client';

/** Uploads a file to the main process, and calls `work` with a temporary path to it. */
export async function withUpload<T>(
  file: File,
  work: (path: string) => Promise<T>,
  onProgress?: (bytes: number) => void,
): Promise<T> {
  if (file.size > MAX_UPLOAD_BYTES)
    throw newError.USAGE(`${file.name} is larger than 2 GB.`, 'Name it by its path instead.');
  const [upload, name] = [crypto.randomUUID(), file.name.slice(-60)];
  try {
    let path = '';
    for (let at = 0; at === 0 || at < file.size; at += UPLOAD_PIECE) {
      const bytes = new Uint8Array(await file.slice(at, at + UPLOAD_PIECE).arrayBuffer());
      path = await call('uploads.append', { upload, name, bytes });
      onProgress?.(at + bytes.length);
    }
    return await work(path);
  } finally {
    await call('uploads.discard', { upload });
  }
}
