import { mkdtemp, readFile, rm } from 'node:fs/promises';
import os from 'node:os';
import path from 'node:path';

export const hasCode = (error: unknown, code: string): boolean =>
  error instanceof Error && 'code' in error && error.code === code;

export async function unlessMissing<T>(access: Promise<T>): Promise<T | undefined> {
  try {
    return await access;
  } catch (error) {
    if (hasCode(error, 'ENOENT')) return undefined;
    throw error;
  }
}

export const readText = async (file: string): Promise<string> =>
  new TextDecoder().decode(await readFile(file));

/** Gives `work` a path in a temporary folder, which is removed afterwards. */
export async function withTempFile<T>(name: string, work: (file: string) => Promise<T>): Promise<T> {
  const folder = await mkdtemp(path.join(os.tmpdir(), 'tapwarden-'));
  return work(path.join(folder, name)).finally(() => rm(folder, { recursive: true, force: true }));
}
