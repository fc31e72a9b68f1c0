import { Command } from 'commander';
import { integerFrom } from '../../electron/cli/context';
import { find } from '../requirements';
import { countsOf, runSeeds, formatViolations } from './campaign';

async function main({ runs: asked, seed, replay, atOnce }) {
  const [first, runs] = replay === undefined ? [seed, asked] : [replay, 1];
  if (!find['a mount namespace']())
    program.error('The full disk needs Linux, where "unshare --map-root-user --mount" must work.');
  const started = performance.now();
  let done = 0;
  const seeds = Array.from({ length: runs }, (_, position) => first + position);
  const results = await runSeeds(seeds, atOnce, { keep: replay !== undefined }, (result) => {
    if (result.violations.length > 0 || replay !== undefined) console.log(formatViolations(result));
    if (++done % 50 === 0) console.error(`${done} of ${runs}`);
  });
  const broken = results
    .filter(({ violations }) => violations.length > 0)
    .map(({ scenario }) => scenario.seed);
  const inputs = results.reduce((sum, result) => sum + result.inputs, 0);
  const seconds = Math.round((performance.now() - started) / 1000);
  console.log(`\n${countsOf(results)}\n`);
  console.log(`Seeds ${first} to ${seeds.at(-1)}: ${inputs} inputs reached the phone, in ${seconds} s.`);
  console.log(broken.length > 0 ? `Seeds with violations: ${broken.join(', ')}` : 'No violations.');
  process.exit(broken.length > 0 ? 1 : 0);
}

const program = new Command('npm run faults --')
  .option('--runs <n>', 'how many', integerFrom(1, 1e6), 1000)
  .option('--seed <n>', 'the first seed; each run has the next', integerFrom(0, 1e9), 1)
  .option('--replay <seed>', 'only this run, and keep its data folder', integerFrom(0, 1e9))
  .option('--at-once <n>', 'how many run at a time', integerFrom(1, 100), 14)
  .action(main);
void program.parseAsync();
