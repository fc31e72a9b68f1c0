import { call } from './client';

/** Long enough for a person to answer the browser's question of where to save it. */
const KEPT_MS = 5 * 60_000;

/** Downloads a file from the main process through the browser. */
export async function saveDownload(download: string, name: string): Promise<void> {
  // A browser keeps large blobs on disk.
  const pieces: Blob[] = [];
  for (let at = 0; ;) {
    const bytes = await call('downloads.read', { download, at });
    if (bytes.length === 0) break;
    pieces.push(new Blob([bytes.slice()]));
    at += bytes.length;
  }
  const href = URL.createObjectURL(new Blob(pieces, { type: 'application/octet-stream' }));
  Object.assign(document.createElement('a'), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), KEPT_MS);
}
