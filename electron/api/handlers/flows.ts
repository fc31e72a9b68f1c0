import { trySteps } from '../../runner/try-steps';
import { acceptRepair, flowOfRun, repairStateOf } from '../../services/saved-flows';
import type { ApiContext, AreaHandlers } from '../context';

export const flowHandlers = ({ services, runs, suites }: ApiContext): AreaHandlers<'flows'> => ({
  'flows.run': (request) => suites.start(request),
  'flows.stop': () => suites.stop(),
  'flows.suite': () => suites.state,
  'flows.try': ({ device, steps }) => trySteps(runs, device, steps),
  'flows.repair': ({ run }) => acceptRepair(services, run),
  'flows.repairState': ({ run }) => repairStateOf(services, run),
  'flows.fromRuns': ({ runs: ids, ...options }) => flowOfRun(services, ids, options),
});
