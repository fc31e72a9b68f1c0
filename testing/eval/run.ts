// Runs a benchmark with whatever planner the variables name. See docs/dev/benchmarks.md for the arguments.
import { mkdtempSync } from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { androidWorld } from './android-world';
import { miniwob } from './miniwob';
import { practiceGoals } from './practice';

const benchmarks = new Map([
  ['miniwob', miniwob],
  ['androidworld', androidWorld],
]);
const verdicts = {
  success: 'success',
  falseDone: 'FALSE DONE',
  unnoticed: 'reached, not noticed',
  error: 'error',
};

function totalsOf(results) {
  const total = (key) => results.reduce((sum, result) => sum + Number(result[key] ?? 0), 0);
  return {
    Success: `${total('success')} of ${results.length}`,
    'False "done"': total('falseDone'),
    'Reached, not noticed': total('unnoticed'),
    Errors: total('error'),
    Steps: total('steps'),
    Tokens: results.some(({ tokens }) => tokens === null) ? 'unknown' : total('tokens'),
  };
}

async function main(args: string[]) {
  const named = benchmarks.get(args[0]);
  if (!named && args.some((arg) => !/^\d+$/.test(arg)))
    throw new Error('Give miniwob, androidworld, or the numbers of practice goals.');
  const home = mkdtempSync(path.join(os.tmpdir(), 'tapwarden-eval-'));
  const env = { ...process.env, TAPWARDEN_HOME: home };
  const results = [];
  for await (const result of named ? named(args.slice(1), env) : practiceGoals(args, env)) {
    results.push(result);
    const { title, steps, tokens, id = 'not started', success, reason } = result;
    const [, verdict = 'failure'] = Object.entries(verdicts).find(([key]) => result[key]) ?? [];
    console.log(`${title}\n   ${verdict}, ${steps} steps, ${tokens ?? 'unknown'} tokens, run ${id}`);
    if (!success) console.log(`   ${reason.slice(0, 200)}`);
  }

  const groups = [...new Set(results.flatMap(({ group }) => group ?? []))];
  const rows = groups.map((name) => [name, totalsOf(results.filter(({ group }) => group === name))]);
  console.table({ ...Object.fromEntries(rows), all: totalsOf(results) });
  console.log(`Planner: ${results.find(({ planner }) => planner)?.planner}\nRuns: TAPWARDEN_HOME=${home}`);
}

main(process.argv.slice(2)).catch(({ message }) => {
  console.error(message);
  process.exitCode = 2;
});
