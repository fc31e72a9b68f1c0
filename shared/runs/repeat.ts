import type { Params } from '../contract';
import { newError } from '../errors';
import type { Annotations } from './annotations';
import type { EventOf } from './events';

type Repeat =
  | { method: 'runs.start'; params: Params<'runs.start'> }
  | { method: 'flows.run'; params: Params<'flows.run'> };

/** The request that runs a saved run again. */
export function repeatOf(start: EventOf<'run_started'>, { importedAt }: Annotations, device: string): Repeat {
  const { kind, file, goal, app, allowedApps, checks, maxSteps } = start;
  const imported = importedAt !== undefined;
  // How freely an agent may act on this device is not for the sender of a run to say.
  const ask = imported ? 'every' : (start.ask ?? 'every');
  const common = { device, ask, series: start.series ?? start.id };
  if (kind === 'goal')
    return {
      method: 'runs.start',
      params: { ...common, goal, app, allowedApps, checks, maxSteps, expect: [] },
    };
  if (kind === 'flow' && file !== undefined && !imported)
    return {
      method: 'flows.run',
      params: {
        ...common,
        path: file,
        repeat: 1,
        variables: {},
        allowedHosts: [],
        conditions: start.condition ? [start.condition] : undefined,
      },
    };
  if (kind === 'explore')
    throw newError.USAGE(
      'This run is one walk of an exploration.',
      'Explore the app again with the same seed.',
    );
  throw newError.USAGE(
    kind === 'manual' || kind === 'agent'
      ? `This run was ${kind === 'agent' ? 'done by an outside agent' : 'done manually'}, so it has no goal or flow to run again.`
      : "This run's flow is a file on the computer that it came from.",
    'Save the run as a test, and run that from the Tests view.',
  );
}
