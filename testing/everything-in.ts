import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';

/** Every byte under a folder, for proving that something is in none of its files. */
export const everythingIn = (folder: string) =>
  readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => readFileSync(path.join(entry.parentPath, entry.name), 'latin1'))
    .join('\n');
