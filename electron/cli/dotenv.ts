import { parse } from 'dotenv';
import { existsSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { newError } from '#shared/errors';
import { providerNames, providers } from '#shared/providers';
import { agentVariables } from '../agent/config';
import { dataFolder } from '../storage/data-folder';
import { SettingsFile } from '../storage/settings-file';
import { readInput } from '../system/input-file';
import type { Environment } from '../system/processes';

const MAX_FILE_BYTES = 1024 * 1024;
const modelVariables = providerNames.flatMap((name) => [
  providers[name].keyVariable,
  `${name.toUpperCase()}_MODEL`,
  `${name.toUpperCase()}_BASE_URL`,
]);
const HARMLESS = new Set(['LLM_PROVIDER', 'AWS_REGION', ...modelVariables, ...agentVariables]);

/**
 * The environment, over what a `.env` file adds. The one in the current folder may be another project's, so it
 * counts only if it names a provider and the settings name no model, and it cannot choose a program to run or an address for a key of yours.
 */
export async function withDotenv(
  env: Environment,
  args: string[],
): Promise<{ env: Environment; file?: string }> {
  const { dotenv: named } = parseArgs({
    args,
    strict: false,
    options: { dotenv: { type: 'string' } },
  }).values;
  const isNamed = typeof named === 'string';
  const file = isNamed ? named : '.env';
  if (!isNamed && !existsSync(file)) return { env };
  const bytes = await readInput(file, MAX_FILE_BYTES).catch((error: unknown) => {
    if (isNamed) throw error;
    return Buffer.alloc(0);
  });
  if (isNamed && bytes.includes(0))
    throw newError.USAGE(`${file} is not UTF-8 text.`, 'Save it again as UTF-8.');
  const given = parse(new TextDecoder().decode(bytes));
  if (isNamed) return { env: { ...given, ...env }, file };
  if (!given.LLM_PROVIDER) return { env };

  // Settings that cannot be read may name a model too.
  const hasModel = await new SettingsFile(dataFolder(env)).read().then(
    ({ model }) => model !== undefined,
    () => true,
  );
  if (hasModel) return { env };

  const redirected = providerNames.find((name) => {
    const address = `${name.toUpperCase()}_BASE_URL`;
    return given[address] && env[address] === undefined && env[providers[name].keyVariable];
  });
  if (redirected) {
    const message = `.env names an address for ${redirected}, and the key for it is in your environment.`;
    throw newError.USAGE(message, 'If that key may go there, pass --dotenv .env.');
  }
  const taken = Object.entries(given).filter(
    ([name]) => HARMLESS.has(name) || name.startsWith('TAPWARDEN_SECRET_'),
  );
  return { env: { ...Object.fromEntries(taken), ...env }, file };
}
