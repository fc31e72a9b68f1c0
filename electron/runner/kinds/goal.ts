import { abortable } from '#shared/abort';
import type { GoalRequest } from '#shared/contract';
import { newError } from '#shared/errors';
import type { Check } from '#shared/screen/checks';
import { quoted } from '#shared/text';
import { runGoal } from '../../agent/loop';
import { type Device, requireFeature } from '../../devices/device';
import { rewriteTexts } from '../../masking/texts';
import { requireSecrets, type RunKind } from '../run-kind';

const packagesOf = async (name: string, device: Device, signal: AbortSignal): Promise<string[]> =>
  name.includes('*') || !device.apps ? [name] : device.apps.find(name, signal);

/** An everyday name is turned into its package. */
async function allowedPackages(
  { allowedApps = [] }: GoalRequest,
  device: Device,
  signal: AbortSignal,
): Promise<string[]> {
  const packages = new Set<string>();
  for (const name of allowedApps) {
    const found = await packagesOf(name, device, signal);
    if (found.length === 0) {
      throw newError.USAGE(
        `No installed package matches the allowed app ${quoted(name)}.`,
        'Give its package name.',
      );
    }
    for (const each of found) packages.add(each);
  }
  return [...packages];
}

export const goalRun: RunKind<GoalRequest> = async (request, { services, signal, openDevice, openAgent }) => {
  const { preferences, secrets } = services;
  const { ask, app, recording, series, video } = request;
  const [agentConfig, planner] = await Promise.all([preferences.agentConfig(), preferences.planner(request)]);
  if (planner.configError) throw planner.configError;
  await abortable(secrets.load({ again: true }), signal);
  await requireSecrets(services, request.goal, signal);
  const expected = request.expect.map((text): Check => ({ text, is: 'visible' }));
  // A model is told the checks.
  const checks = rewriteTexts([...expected, ...(request.checks ?? [])], secrets.mask);
  const goal = { goal: request.goal, checks, app, maxSteps: request.maxSteps ?? agentConfig.maxSteps };
  const device = await openDevice();
  if (app !== undefined) requireFeature(device, 'apps');
  // The app under test is reported missing by the run itself.
  const apps = app === undefined ? [] : await packagesOf(app.replace(/\/.*/, ''), device, signal);
  const allowedApps = [...new Set([...apps, ...(await allowedPackages(request, device, signal))])];
  return {
    header: { kind: 'goal', ...goal, planner: planner.info, ask, allowedApps, recording, series },
    apps,
    video,
    run: (session) => runGoal(session, openAgent(session, planner, agentConfig), goal),
  };
};
