import envPaths from 'env-paths';
import path from 'node:path';
import type { Environment } from '../system/processes';

/** The per-user folder that the window and the command line share. */
export function dataFolder(env: Environment): string {
  return path.resolve(env.TAPWARDEN_HOME || envPaths('tapwarden', { suffix: '' }).data);
}
