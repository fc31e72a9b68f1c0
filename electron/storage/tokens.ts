import { randomBytes, randomUUID } from 'node:crypto';
import { sha256 } from '../system/hash';

/** A new token, and what is stored in its place. It is 256 random bits, so a slow hash would add nothing. */
export function newToken(prefix: string): { token: string; stored: { id: string; sha256: string } } {
  const token = `${prefix}_${randomBytes(32).toString('base64url')}`;
  return { token, stored: { id: randomUUID(), sha256: sha256(token) } };
}

export function ownerOf<Entry extends { sha256: string }>(
  token: string,
  entries: Entry[],
): Entry | undefined {
  const hash = sha256(token);
  return entries.find((entry) => entry.sha256 === hash);
}
