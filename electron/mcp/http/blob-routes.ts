import { createReadStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { pipeline } from 'node:stream/promises';
import { explain } from '#shared/errors';
import { unlessMissing } from '../../system/files';
import { type Blobs, MAX_BLOB_BYTES, tooLarge } from './blobs';
import { refuse, reply } from './replies';

export const ABOUT_BLOBS = ` To move a file, POST it to /blobs?name=NAME with your token and give "blob:ID" as the path on this \
computer; or give "blob:new" as the place to write, and GET /blobs/ID.`;

export async function serveBlobs(
  blobs: Blobs,
  url: URL,
  request: IncomingMessage,
  response: ServerResponse,
): Promise<void> {
  const { method, headers } = request;
  if (method === 'POST' && url.pathname === '/blobs') {
    if (Number(headers['content-length']) > MAX_BLOB_BYTES) return refuse(response, 413, explain(tooLarge()));
    return reply(response, 201, await blobs.store(url.searchParams.get('name') ?? 'blob', request));
  }
  const id = url.pathname.slice('/blobs/'.length);
  const file = blobs.fileOf(id);
  if (file !== undefined && method === 'DELETE')
    return blobs.remove(id).then(() => reply(response, 200, { id }));
  const found = file === undefined ? undefined : await unlessMissing(stat(file));
  if (file === undefined || !found?.isFile())
    return refuse(response, 404, 'You have no such blob, or it is a folder.');
  if (method !== 'GET') return refuse(response, 405, 'A blob takes GET and DELETE.');
  response.writeHead(200, { 'Content-Type': 'application/octet-stream', 'Content-Length': found.size });
  await pipeline(createReadStream(file), response);
}
