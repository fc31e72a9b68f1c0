// Runs the benchmarks of docs/dev/benchmarks.md one after another, so that each has the machine to itself.
// Names on the command line choose among them.
import { spawnSync } from 'node:child_process';
import { onDisplay, root } from './project.js';

await import('./build.js');

const vitest = [process.execPath, 'node_modules/vitest/vitest.mjs', 'run', '--mode', 'bench'];
const playwright = [
  ...(await onDisplay()),
  process.execPath,
  'node_modules/@playwright/test/cli.js',
  'test',
  '--project=bench',
];
const runners = {
  step: vitest,
  settling: vitest,
  tokens: vitest,
  prompt: vitest,
  trees: vitest,
  transfer: vitest,
  suites: vitest,
  miniwob: vitest,
  'explore-phones': vitest,
  'explore-django': vitest,
  'explore-scale': vitest,
  history: playwright,
  window: playwright,
  phones: playwright,
};

const asked = process.argv.slice(2);
const unknown = asked.find((name) => !Object.hasOwn(runners, name));
if (unknown !== undefined) {
  console.error(`There is no benchmark "${unknown}". Choose from: ${Object.keys(runners).join(', ')}.`);
  process.exit(2);
}
for (const name of asked.length > 0 ? asked : Object.keys(runners)) {
  const [program, ...args] = runners[name];
  const { status } = spawnSync(program, [...args, `${name}.bench`], { cwd: root, stdio: 'inherit' });
  if (status !== 0) process.exitCode = 1;
}
