import { newError } from '#shared/errors';
import { refOf } from '../../electron/agent/planners/explorer/controls';
import { seededRandom } from '../../electron/agent/planners/explorer/random';
import { AppStart, planStart } from '../../electron/runner/explore/app-start';
import { signatureOfCrash } from '../../electron/runner/explore/crashes';
import { Driver } from '../../electron/runner/explore/driver';
import { ExplorerRuns } from '../../electron/runner/explore/explorer-runs';
import { RunManager } from '../../electron/runner/run-manager';

/**
 * The baseline: it taps a random control, or Back. It has the explorer's gate, its skipping of risky actions, and its
 * way to start the app and to return to it. It starts again after a crash, a sign-out or 200 steps. Returns the crashes.
 */
export async function tapAtRandom(services, options) {
  const { signal } = new AbortController();
  const [id] = options.devices;
  const start = await planStart(services, options, [await services.devices.open(id, signal)], signal);
  const runs = new ExplorerRuns(new RunManager(services, { signal }), start, signal);
  const [appStart, random, crashes] = [
    new AppStart(services, start),
    seededRandom(options.seed),
    new Set<string>(),
  ];
  let steps = 0;
  const onAction = () => {
    if (steps === options.steps) throw newError.LIMIT_REACHED('No step is left.');
    steps++;
  };
  while (steps < options.steps) {
    const before = steps;
    const { crash, reason } = await runs.run(id, { goal: 'Random taps' }, async (session) => {
      session.evidence.countFailedRequests();
      await appStart.run(session);
      const driver = await Driver.open(session, start, { onAction });
      while (steps < before + 200 && !appStart.isSignedOut(driver.screen)) {
        const usable = driver.controls.filter(({ isDisabled }) => !isDisabled);
        const control = usable[Math.floor(random() * (usable.length + 1))];
        await driver.take(control ? { kind: 'tap', control: refOf(control) } : { kind: 'back' }, undefined);
      }
      return { outcome: 'unverified', reason: '' };
    });
    if (crash) crashes.add(signatureOfCrash(crash));
    if (steps === before) throw new Error(reason);
  }
  return [...crashes];
}
