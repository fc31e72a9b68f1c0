import { actionNames, definitionOf } from '#shared/actions/catalogue';
import { supports } from '#shared/actions/support';
import type { Check } from '#shared/screen/checks';
import { oneLine, shorten } from '#shared/text';
import type { RunSession } from '../session/run-session';
import type { Task, DeviceContext } from './planner';

export function taskOf(
  { device, policy, control, reconnector, signals }: RunSession,
  goal: string,
  checks: Check[],
): Task {
  const { description, capabilities } = device;
  const signal = signals.stop;
  async function deviceContext(): Promise<DeviceContext> {
    const [date = '', clipboard] = await Promise.all([
      device.date?.(signal),
      device.clipboard?.isAvailable(signal),
    ]);
    const has = { clipboard, person: control.isAttended, model: true };
    const actions = actionNames.filter(
      (name) =>
        definitionOf(name).notOffered !== true &&
        supports(name, capabilities) &&
        has[definitionOf(name).needs ?? 'model'] &&
        (name === 'done' || !policy.forbids(name)),
    );
    return { device: description, capabilities, date: shorten(oneLine(date), 60), actions };
  }
  return {
    goal,
    checks,
    allowedApps: [...(policy.scope?.apps ?? [])],
    findApps: (name) => reconnector.retry(async () => (await device.apps?.find(name, signal)) ?? []),
    deviceContext: () => reconnector.retry(deviceContext),
  };
}
