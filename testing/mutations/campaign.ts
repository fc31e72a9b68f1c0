import { rmSync } from 'node:fs';
import path from 'node:path';
import { onTestFinished } from 'vitest';
import { flowRig } from '../flows';
import { writeFiles } from '../write-files';
import { breakablePhone } from './broken-phone';
import { breakableSite, installSite } from './broken-site';
import { flowOf, mutations, tasks } from './tasks';

const WAYS = Object.entries(mutations).flatMap(([mutation, tests]) =>
  tests.map((asserts) => ({ mutation, asserts })),
);
const UNBROKEN = ['result', 'no error'].map((asserts) => ({ mutation: 'none', asserts }));

/** Every way to break each app, and the unbroken app. The round decides which letter is wrong and how late an error is. */
export const trialsOf = (round: number, apps = Object.keys(tasks)) =>
  [...WAYS, ...UNBROKEN].flatMap((way) =>
    apps.map((app) => {
      const { result } = tasks[app];
      const at = round % result.length;
      return {
        ...way,
        app,
        round,
        wrong: `${result.slice(0, at)}z${result.slice(at + 1)}`,
        lateMs: 500 + ((2500 + round * 700) % 4000),
      };
    }),
  );

/** Plays each trial, on several workers that each have their own phone, browser and sites. */
export async function runTrials(trials, workers: number, timeoutMs: number) {
  const sites = [...new Set(trials.map(({ app }) => app))].filter((app) => app !== 'phone');
  for (const app of sites) await installSite(app);
  const [waiting, results] = [[...trials], []];
  async function work() {
    const { device, home, playFile } = await flowRig();
    const targets = { phone: { set: breakablePhone(device) } };
    for (const app of sites) onTestFinished((targets[app] = await breakableSite(app)).close);
    for (let trial; (trial = waiting.shift());) {
      const { set, url } = targets[trial.app];
      set(trial);
      const file = writeFiles(home, { 'flow.yaml': flowOf(trial.app, trial.asserts) });
      const { outcome, reason, id } = await playFile(file, {
        timeoutMs,
        ...(url && { device: 'browser', variables: { SITE: url } }),
      });
      rmSync(path.join(home, 'runs', id), { recursive: true });
      // A run that ends before the broken step proves nothing about it.
      const line = Number(/flow\.yaml:(\d+)/.exec(reason)?.[1] ?? Infinity);
      const isEarly = line < tasks[trial.app].before.length + 3 && trial.mutation !== 'lost character';
      if (results.push({ ...trial, outcome, reason, isEarly }) % 100 === 0)
        console.log(`${results.length} of ${trials.length}`);
    }
  }
  await Promise.all(Array.from({ length: workers }, work));
  const format = ({ app, mutation, asserts, round, reason }) =>
    `${app}, ${mutation}, asserts ${asserts}, round ${round}: ${reason}`;
  return {
    results,
    faults: {
      falsePasses: results
        .filter(({ mutation, outcome }) => mutation !== 'none' && outcome === 'passed')
        .map(format),
      falseFailures: results
        .filter(({ mutation, outcome, isEarly }) => isEarly || (mutation === 'none' && outcome !== 'passed'))
        .map(format),
    },
  };
}
