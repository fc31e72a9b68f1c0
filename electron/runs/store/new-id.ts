import { randomBytes } from 'node:crypto';

/** For a run or a suite run. Ids sort by their time. */
export function newId(): string {
  const time = new Date().toISOString().slice(0, 19).replace(/[-:]/g, '').replace('T', '-');
  return `${time}-${randomBytes(3).toString('hex')}`;
}
