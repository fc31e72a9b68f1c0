import path from 'node:path';
import { z } from 'zod';
import { type Known, knownDevicesSchema } from '#shared/devices';
import { JsonFile } from './json-file';
import type { Locks } from './locks';

const knownSchema = z.object({ version: z.literal(1).default(1), ...knownDevicesSchema.shape });

/** Remembered addresses and named profiles. Apart from the settings, which the window saves as a whole. */
export class KnownDevices extends JsonFile<Known> {
  constructor(home: string, locks: Locks) {
    super(path.join(home, 'devices.json'), knownSchema, locks, 'list of devices');
  }
}
