import envPaths from 'env-paths';
import { readFile } from 'node:fs/promises';
import path from 'node:path';

export type Environment = Record<string, string | undefined>;

/** The per-user folder that the window and the command line share. */
export function dataFolder(env: Environment): string {
  return path.resolve(env.TAPWARDEN_HOME || envPaths('tapwarden', { suffix: '' }).data);
}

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
