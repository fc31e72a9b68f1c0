import { mkdir } from 'node:fs/promises';
import path from 'node:path';
import { newError } from '#shared/errors';
import { type Screen, screenSchema } from '#shared/screen/model';
import { writeFileAtomic } from '../system/atomic-write';
import { readText } from '../system/files';
import { sha256 } from '../system/hash';

/** Each device's last `snapshot`, which gives `--index` its meaning in the next command. */
export class Snapshots {
  constructor(private readonly home: string) {}

  async keep(device: string, screen: Screen): Promise<void> {
    const file = this.fileOf(device);
    await mkdir(path.dirname(file), { recursive: true, mode: 0o700 });
    await writeFileAtomic(file, JSON.stringify(screen), { fsync: false });
  }

  async last(device: string): Promise<Screen> {
    try {
      return screenSchema.parse(JSON.parse(await readText(this.fileOf(device))));
    } catch {
      const message = `There is no snapshot of ${device} for the index to refer to.`;
      throw newError.NO_SNAPSHOT(message, 'Run "tapwarden snapshot" first.');
    }
  }

  private fileOf(device: string): string {
    return path.join(this.home, 'snapshots', `${sha256(device).slice(0, 24)}.json`);
  }
}
