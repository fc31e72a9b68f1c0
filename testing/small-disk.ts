import { spawn, spawnSync } from 'node:child_process';
import { mkdtempSync, rmdirSync, rmSync, statSync, truncateSync, writeFileSync } from 'node:fs';
import { once } from 'node:events';
import os from 'node:os';
import path from 'node:path';

const [BYTES, PAGE] = [8 * 2 ** 20, 4096];
const mounting = (folder: string, then: string) => [
  ...['--map-root-user', '--mount', 'sh', '-c'],
  ...[`mount -t tmpfs -o size=${BYTES} small "$0" && ${then}`, folder],
];

export const canMountSmallDisk = () => spawnSync('unshare', mounting(os.tmpdir(), 'true')).status === 0;

/**
 * A real file system of a few megabytes, which needs no root. It is mounted in the namespace of a process that only
 * waits, is reached through that process's entry in /proc, and goes when it does.
 */
export async function mountSmallDisk() {
  const mountPoint = mkdtempSync(path.join(os.tmpdir(), 'tapwarden-disk-'));
  const keeper = spawn('unshare', mounting(mountPoint, 'echo && exec cat'));
  const closed = once(keeper, 'close');
  await Promise.race([
    once(keeper.stdout, 'data'),
    closed.then(() => Promise.reject(new Error('The small disk could not be mounted.'))),
  ]);
  const folder = `/proc/${keeper.pid}/root${mountPoint}`;
  const ballast = path.join(folder, 'ballast');
  return {
    folder,
    /** Writes until the kernel says ENOSPC, then gives back so many pages. */
    fill(pagesLeft = 0) {
      try {
        writeFileSync(ballast, Buffer.alloc(BYTES + 1));
      } catch (error) {
        if (error.code !== 'ENOSPC') throw error;
      }
      truncateSync(ballast, statSync(ballast).size - pagesLeft * PAGE);
    },
    free: () => rmSync(ballast, { force: true }),
    async close() {
      keeper.stdin.end();
      await closed;
      rmdirSync(mountPoint);
    },
  };
}
