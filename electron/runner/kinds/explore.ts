import type { RunKind, RunPlan } from '../run-kind';

export type ExploreSpec = Required<Pick<RunPlan, 'header' | 'run' | 'approver'>> &
  Pick<RunPlan, 'apps' | 'screenshots'>;

/** One of the runs of an exploration: a walk, or the replay of a crash. As after a test, settings are restored. */
export const exploreRun: RunKind<ExploreSpec> = ({ header, run, approver, apps, screenshots }) => ({
  ...{ header, run, approver, apps, screenshots },
  video: header.recording === 'none' ? false : undefined,
  deviceOptions: { isTest: true, isIsolated: true },
});
