import { agentRun } from './kinds/agent';
import { exploreRun } from './kinds/explore';
import { flowRun } from './kinds/flow';
import { goalRun } from './kinds/goal';
import { manualRun } from './kinds/manual';

export const runKinds = {
  goal: goalRun,
  flow: flowRun,
  agent: agentRun,
  manual: manualRun,
  explore: exploreRun,
};

export type RunSpec = {
  [Kind in keyof typeof runKinds]: { kind: Kind; device: string } & Parameters<(typeof runKinds)[Kind]>[0];
}[keyof typeof runKinds];
