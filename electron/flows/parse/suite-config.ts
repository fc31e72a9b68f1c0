import path from 'node:path';
import { z } from 'zod';
import { newError } from '#shared/errors';
import { flag, isValues, listOf, text } from '#shared/flows/values';
import { readFlowText } from './flow-file';
import { formatDiagnostic, isFile, shownPath } from './paths';
import { FlowSyntaxError, Source } from './source';
import { issueAbout } from './validation';

export const CONFIGS = ['config.yaml', 'config.yml'];

const names = listOf(text).nullish();
const ignored = z.unknown().optional();

/** A misspelt key would change which flows run, so every unknown key is an error. */
const configSchema = z.strictObject({
  flows: names,
  includeTags: names,
  excludeTags: names,
  executionOrder: z.strictObject({ flowsOrder: names, continueOnFailure: flag }).nullish(),
  // Maestro's other keys, which are for its cloud and its own drivers.
  appId: ignored,
  baselineBranch: ignored,
  disableRetries: ignored,
  local: ignored,
  notifications: ignored,
  platform: ignored,
  targetBranch: ignored,
  testOutputDir: ignored,
});
export type Config = z.infer<typeof configSchema>;
const KEYS = Object.keys(configSchema.shape);

/** Throws a `FlowSyntaxError`. */
export function parseConfig(file: string, content: string): Config {
  const source: Source = new Source(file, content);
  const value = source.valueOf(source.documents[0]) ?? {};
  const issue = issueAbout(value, configSchema, 'The configuration', KEYS);
  if (issue) source.refuse(source.documents[0], issue.message, issue.path);
  return configSchema.parse(value);
}

export async function readConfig(file: string): Promise<Config> {
  if (!(await isFile(file))) throw newError.USAGE(`There is no file ${shownPath(file)}.`, 'Check the path.');
  try {
    return parseConfig(file, await readFlowText(file));
  } catch (error) {
    throw error instanceof FlowSyntaxError ? newError.INVALID_FLOW(formatDiagnostic(error.fault)) : error;
  }
}

export async function configFileOf(folder: string): Promise<string | undefined> {
  for (const file of CONFIGS.map((name) => path.join(folder, name))) if (await isFile(file)) return file;
  return undefined;
}

export async function configOf(folder: string): Promise<Config> {
  const file = await configFileOf(folder);
  return file === undefined ? {} : readConfig(file);
}

/** Whether a file is a further configuration, such as one for `--config`, and so no flow. */
export async function isConfig(file: string): Promise<boolean> {
  try {
    const content = await readFlowText(file);
    // Most files are flows, and need not be parsed twice.
    if (/^---[^]*^\s*- /m.test(content) && /^(appId|url):/m.test(content)) return false;
    const source = new Source(file, content);
    const value = source.documents.length === 1 ? source.valueOf(source.documents[0]) : undefined;
    const keys = isValues(value) ? Object.keys(value) : [];
    return keys.some((key) => key !== 'appId') && keys.every((key) => KEYS.includes(key));
  } catch {
    return false;
  }
}
