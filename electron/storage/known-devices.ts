import pLimit from 'p-limit';
import { mkdir } from 'node:fs/promises';
import path from 'node:path';
import { z } from 'zod';
import { type Known, knownDevicesSchema } from '#shared/devices';
import { newError } from '#shared/errors';
import { writeFileAtomic } from '../system/atomic-write';
import { readText, unlessMissing } from '../system/files';
import type { Locks } from './locks';

const knownSchema = z.object({ version: z.literal(1).default(1), ...knownDevicesSchema.shape });

/** Remembered addresses and named profiles. Apart from the settings, which the window saves as a whole. */
export class KnownDevices {
  private readonly file: string;
  private readonly mutex = pLimit(1);

  constructor(
    private readonly home: string,
    private readonly locks: Locks,
  ) {
    this.file = path.join(home, 'devices.json');
  }

  async read(): Promise<Known> {
    const text = await unlessMissing(readText(this.file));
    try {
      return knownSchema.parse(JSON.parse(text?.trim() || '{}'));
    } catch {
      const message = `${this.file} is damaged, or was written by a newer Tapwarden.`;
      throw newError.INVALID_SETTINGS(message, 'Correct or delete it, or update Tapwarden.');
    }
  }

  /** Updates use a lock across processes, so that connecting to several devices at once loses none. */
  update(change: (known: Known) => Partial<Known>): Promise<void> {
    return this.mutex(() => this.locks.during('list of devices', () => this.write(change)));
  }

  private async write(change: (known: Known) => Partial<Known>): Promise<void> {
    const known = await this.read();
    const changed = knownSchema.parse({ ...known, ...change(known) });
    await mkdir(this.home, { recursive: true, mode: 0o700 });
    await writeFileAtomic(this.file, `${JSON.stringify(changed, null, 2)}\n`);
  }
}
