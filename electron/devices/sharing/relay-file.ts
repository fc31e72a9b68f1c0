import path from 'node:path';
import { z } from 'zod';
import { sharingFolder } from '../../storage/share-tokens';

/** Held by the one process of a data folder that accepts devices. */
export const ACCEPTING_LOCK = 'accepting devices';

/** How other processes reach the accepting one, and which devices it has. */
export const relaySchema = z.object({
  socket: z.string(),
  key: z.string(),
  /** By a token's id: a value that is new for each connection of its device. */
  links: z.record(z.string(), z.string()),
});
export type RelayAddress = z.infer<typeof relaySchema>;

export const relayFile = (home: string): string => path.join(sharingFolder(home), 'relay.json');

/** Headers of a request to the accepting process: its key, and the id of the device's token. */
export const [KEY_HEADER, DEVICE_HEADER] = ['tapwarden-key', 'tapwarden-device'];
