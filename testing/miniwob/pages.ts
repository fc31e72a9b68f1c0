import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import os from 'node:os';
import path from 'node:path';
import { succeed } from '../bench/python-peer';

export const MINIWOB_VERSION = '1.1.0';

const TYPES: Record<string, string> = {
  '.html': 'text/html; charset=utf-8',
  '.js': 'text/javascript',
  '.css': 'text/css',
  '.svg': 'image/svg+xml',
};

/** Installs the package outside the project, once. Only its pages are used, so its dependencies are left out. */
async function install(): Promise<string> {
  const folder = path.join(os.tmpdir(), 'tapwarden-peers', `miniwob-${MINIWOB_VERSION}`);
  const pages = path.join(folder, 'miniwob', 'html');
  const pip = ['-m', 'pip', 'install', '--quiet', '--no-deps', '--target', folder];
  if (!existsSync(pages)) await succeed('python3', [...pip, `miniwob==${MINIWOB_VERSION}`]);
  return pages;
}

export interface Pages {
  urlOf(task: string): string;
  close(): Promise<void>;
}

/** Serves MiniWoB++ on loopback. */
export async function servePages(): Promise<Pages> {
  const root = await install();
  const server = createServer(async (request, response) => {
    // Parsing the address removes every `..` from its path.
    const file = path.join(root, new URL(request.url ?? '/', 'http://127.0.0.1').pathname);
    const body = await readFile(file).catch(() => undefined);
    const type = TYPES[path.extname(file)] ?? 'application/octet-stream';
    response.writeHead(body ? 200 : 404, { 'Content-Type': type }).end(body);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address() as AddressInfo;
  return {
    urlOf: (task) => `http://127.0.0.1:${port}/miniwob/${task}.html`,
    close: async () => {
      server.closeAllConnections();
      await once(server.close(), 'close');
    },
  };
}
