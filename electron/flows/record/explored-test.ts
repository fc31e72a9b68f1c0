import type { Start, WrittenStep } from '#shared/explore/exploration';
import type { Values } from '#shared/flows/values';
import { flowText, type Line } from '#shared/flows/yaml-writer';
import { asLiteral } from '#shared/selectors/literals';
import { relativePath } from '../edit/references';

/** It grants no permission, so that the app asks for them as it did in the exploration. */
export const launchLine = ({ isSite }: Start, options: Values = {}): Line => ({
  command: 'launchApp',
  value: isSite ? undefined : { ...options, permissions: {} },
});

/** Where the app's data stays, it may be signed in already. The setup then finds no page to sign in on. */
export function startLines(start: Start, folder: string): Line[] {
  const { setup, erasesData } = start;
  const launch = setup?.startsApp ? [] : [launchLine(start, erasesData ? { clearState: true } : {})];
  if (!setup) return launch;
  const file = asLiteral(relativePath(folder, setup.file));
  return [...launch, { command: 'runFlow', value: erasesData ? file : { file, optional: true } }];
}

export const headerOf = ({ app, isSite }: Start): Values =>
  isSite ? { url: asLiteral(app) } : { appId: app };

/** A test for `folder` that starts the app as the explorer did, and takes these steps. */
export const exploredTest = (
  start: Start,
  folder: string,
  header: Values,
  steps: Pick<WrittenStep, 'yaml'>[],
): string =>
  flowText({ ...headerOf(start), ...header }, startLines(start, folder)) +
  steps.map(({ yaml }) => yaml).join('');
