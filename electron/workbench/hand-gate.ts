import { Gate } from '../actions/gate';
import type { Observer } from '../actions/observer';
import { Policy } from '../actions/policy';
import type { Witness } from '../actions/witness';
import type { Journal } from '../runs/journal';
import type { Core } from './core';

/** The gate for what a person does outside a goal. Deny rules hold there too. */
export async function handGate(
  { preferences, devices }: Core,
  observer: Observer,
  journal: Journal,
  signal: AbortSignal,
  witness?: Witness,
): Promise<Gate> {
  // A model that is set up wrongly must not keep anybody from tapping.
  const choice = await preferences.planner().catch(() => undefined);
  const assistant = choice?.obstacle ? undefined : choice?.open(journal).assistant;
  return new Gate({
    observer,
    journal,
    signal,
    policy: new Policy(await preferences.settings()),
    tunnels: devices.tunnels,
    assistant,
    witness,
  });
}
