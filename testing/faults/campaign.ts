import { faultNames } from './faults';
import { format, scenarioOf } from './scenario';
import { runTrial } from './trial';

const OUTCOMES = ['passed', 'failed', 'error', 'stopped'];

/** Runs mostly wait, so several go at once. */
export async function runSeeds(seeds: number[], atOnce: number, { keep = false } = {}, onResult?) {
  const [waiting, results] = [[...seeds], []];
  const work = async () => {
    while (waiting.length > 0) {
      const result = await runTrial(scenarioOf(waiting.shift()), keep);
      results.push(result);
      onResult?.(result);
    }
  };
  await Promise.all(Array.from({ length: atOnce }, work));
  return results;
}

export const formatViolations = ({ scenario, violations, home }) =>
  [format(scenario), ...violations, `Its data folder is kept in ${home}`].join('\n    ');

/** A Markdown table of runs by the faults that fired in them and by outcome. */
export function countsOf(results) {
  const rowOf = (name: string, runs) => [
    name,
    runs.length,
    ...OUTCOMES.map((outcome) => runs.filter((run) => run.outcome === outcome).length),
    runs.filter(({ violations }) => violations.length > 0).length,
  ];
  const rows = [
    ['Fault', 'Runs', ...OUTCOMES, 'Violations'],
    ...[...faultNames, 'Stop'].map((name) =>
      rowOf(
        name,
        results.filter(({ fired }) => fired.includes(name)),
      ),
    ),
    rowOf(
      'None struck',
      results.filter(({ fired }) => fired.length === 0),
    ),
    rowOf('All runs', results),
  ].map((row) => row.map(String));
  const widths = rows[0].map((_, column) => Math.max(...rows.map((row) => row[column].length)));
  rows.splice(
    1,
    0,
    widths.map((width) => '-'.repeat(width)),
  );
  return rows
    .map((row) => `| ${row.map((cell, column) => cell.padEnd(widths[column])).join(' | ')} |`)
    .join('\n');
}
