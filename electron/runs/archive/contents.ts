import path from 'node:path';
import type { RunEvent } from '#shared/runs/events';
import { megabytes } from '#shared/text';
import { ANNOTATIONS } from '../store/annotations';

export const MAX_ENTRIES = 50_000;
export const MAX_LOG_LINES = 200_000;
export const MAX_EVENT_DEPTH = 32;
export const MAX_IMAGE_SIDE = 8192;
const MAX_TOTAL_BYTES = 4e9;

const largestOf = (name: string): number =>
  name === ANNOTATIONS ? 8e6 : path.extname(name) === '.mp4' ? 1e9 : 32e6;

/** Why files of these unpacked sizes are too much to import, if they are. */
export function excessOf(files: { name: string; size: number }[]): string | undefined {
  if (files.length > MAX_ENTRIES) return `it contains more than ${MAX_ENTRIES} files`;
  const large = files.find(({ name, size }) => size > largestOf(name));
  if (large) return `${large.name} unpacks to more than ${megabytes(largestOf(large.name))}`;
  const total = files.reduce((sum, { size }) => sum + size, 0);
  return total > MAX_TOTAL_BYTES ? `it unpacks to more than ${megabytes(MAX_TOTAL_BYTES)}` : undefined;
}

export function filesNamedBy(event: RunEvent): string[] {
  switch (event.type) {
    case 'observed':
      return [event.frame.tree, event.frame.image ?? []].flat();
    case 'model_replied':
      return [event.prompt ?? [], event.image ?? []].flat();
    case 'logged':
    case 'filmed':
      return [event.file];
    default:
      return [];
  }
}

export const logText = (events: RunEvent[]): string =>
  events.map((event) => `${JSON.stringify(event)}\n`).join('');
