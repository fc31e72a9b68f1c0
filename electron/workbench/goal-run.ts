import { abortable } from '../../shared/abort';
import type { GoalRequest } from '../../shared/contract';
import { TapwardenError } from '../../shared/errors';
import type { Check } from '../../shared/screen/checks';
import { quoted } from '../../shared/words';
import { type Device, partOf } from '../devices/device';
import type { Core } from './core';
import { type LiveRun, requireSecrets, type RunHooks, startRun } from './stage';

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
      throw new TapwardenError(
        'USAGE',
        `No installed package matches the allowed app ${quoted(name)}.`,
        'Give its package name.',
      );
    }
    for (const each of found) packages.add(each);
  }
  return [...packages];
}

/** Starts a goal on a device. Throws only if no run could begin. */
export async function startGoal(core: Core, request: GoalRequest, hooks: RunHooks): Promise<LiveRun> {
  const { ask, app, recording, series, video } = request;
  const { signal } = hooks;
  const [tuning, choice] = await Promise.all([core.preferences.tuning(), core.preferences.planner(request)]);
  if (choice.obstacle) throw choice.obstacle;
  await abortable(core.secrets.load({ again: true }), signal);
  await requireSecrets(core, request.goal, signal);
  const conceal = core.secrets.concealer();
  const expected = request.expect.map((text): Check => ({ text, is: 'visible' }));
  const checks = [...expected, ...(request.checks ?? [])].map((check) => ({
    ...check,
    text: conceal(check.text),
  }));
  const goal = { goal: conceal(request.goal), checks, app, maxSteps: request.maxSteps ?? tuning.maxSteps };
  const device = await core.devices.open(request.device, signal);
  if (app !== undefined) partOf(device, 'apps');
  // The app under test is reported missing by the run itself.
  const apps = app === undefined ? [] : await packagesOf(app.replace(/\/.*/, ''), device, signal);
  const allowedApps = [...new Set([...apps, ...(await allowedPackages(request, device, signal))])];
  const header = {
    kind: 'goal',
    ...goal,
    planner: choice.info,
    ask,
    allowedApps,
    recording,
    series,
  } as const;
  return startRun(core, { device, header, apps, video, choice, hooks }, (stage) => stage.pursue(goal));
}
