import { diffOf, type Repair } from '#shared/flows/reports';
import { type FlowResult, formatRate, titleOfResult } from '#shared/flows/results';
import { groupByCause } from '#shared/suites/causes';
import { gridOf } from '#shared/suites/grid';
import { buildLabel, formatDevices, type Suite } from '#shared/suites/suite';
import { count, oneLine, shorten } from '#shared/text';
import { formatSkipped } from '../flows/parse/discovery';
import { shownPath } from '../flows/parse/paths';
import { table } from './context';
import { formatStack, outcomeCodes } from './progress';

export const formatRepair = (repair: Repair): string =>
  [`${shownPath(repair.file)}:${repair.line}: ${repair.reason}`, ...diffOf(repair)].join('\n');

function detailsOf(results: FlowResult[]): string[] {
  const distinct = new Map(
    results
      .filter(({ outcome, id }) => outcome !== 'passed' && (id ?? outcome !== 'stopped'))
      .reverse()
      .map((each) => [`${each.file}\n${each.reason}`, each]),
  );
  return [...distinct.values()].reverse().map((result) => {
    const { outcome, reason, error, id = '', repair, crash } = result;
    return [
      `${titleOfResult(result)}: ${outcome}${id && `, run ${id}`}`,
      `${reason}${error ? ` (${error.code})` : ''}`,
      // The progress of a single run has shown it.
      ...(crash && results.length > 1 ? [formatStack(crash)] : []),
      ...(repair
        ? ['Proposed repair:', formatRepair(repair), `Accept it with: tapwarden runs repair ${id}`]
        : []),
      '',
    ].join('\n');
  });
}

/** A judgement that has failed its test is in that test's details. */
const judgementsOf = (results: FlowResult[]): Set<string> =>
  new Set(
    results.flatMap((result) =>
      (result.judgements ?? [])
        .filter((text) => !result.reason.includes(text))
        .map((text) => `${titleOfResult(result)}: ${text}`),
    ),
  );

export function gridText(suite: Suite): string {
  const { columns, rows } = gridOf(suite);
  return table([
    ['Test', ...columns],
    ...rows.map(({ title, cells }) => [
      shorten(oneLine(title), 70),
      ...cells.map((cell) => cell?.label ?? ''),
    ]),
  ]);
}

/** The last line is the rate of all results. */
export function suiteText(suite: Suite, { withGrid = false } = {}): string {
  const { id, results, skipped, devices, state, build } = suite;
  const files = [...new Set(results.map(({ file }) => file))];
  const hasVariants = suite.eachDevice || results.some(({ row, condition }) => row ?? condition);
  const rates = (): string =>
    table(files.map((file) => [shownPath(file), formatRate(results.filter((each) => each.file === file))]));
  const shared = groupByCause(results).filter(
    (group) => new Set(group.results.map(({ test }) => test)).size > 1,
  );
  return [
    ...skipped.map(formatSkipped),
    ...judgementsOf(results),
    ...detailsOf(results),
    ...shared.map(
      ({ cause, results: own }) => `${count(own.length, 'result')} have the same cause: ${cause}`,
    ),
    ...results
      .filter(({ flaky }) => flaky)
      .map(
        (each) =>
          `${titleOfResult(each)}: flaky. It passed on a retry, after run ${each.tries?.[0]?.id ?? ''}.`,
      ),
    ...(withGrid || hasVariants
      ? [gridText(suite)]
      : files.length > 1 && results.length > files.length
        ? [rates()]
        : []),
    ...(devices.length > 1
      ? [
          `Devices: ${formatDevices(suite)}.${suite.eachDevice ? '' : ' Use --each-device to run every test on every device.'}`,
        ]
      : []),
    `Suite run ${id}, build ${buildLabel(build)}${state === 'incomplete' && !suite.mergedFrom ? `. Continue it with: tapwarden test --resume ${id}` : ''}`,
    (formatRate(results) || 'There was no test to run') +
      (skipped.length > 0 ? `, and skipped ${count(skipped.length, 'flow')}` : ''),
  ].join('\n');
}

export function suiteJson({ id, results, skipped, ...summary }: Suite): object {
  const amountOf = (outcome: string): number => results.filter((result) => result.outcome === outcome).length;
  const counts = Object.fromEntries(Object.keys(outcomeCodes).map((outcome) => [outcome, amountOf(outcome)]));
  return {
    suite: id,
    ...summary,
    counts: { ...counts, skipped: skipped.length },
    results: results.map((result) => ({
      ...result,
      properties: undefined,
      slot: undefined,
      revision: undefined,
      frame: undefined,
    })),
    skipped,
    causes: groupByCause(results).map((group) => ({
      cause: group.cause,
      results: group.results.map((each) => results.indexOf(each)),
    })),
  };
}

/** In CI, a test that nothing verified must not look like one that passed. */
export const exitCodeOf = ({ outcome }: Suite): number =>
  outcome === 'unverified' ? 5 : outcomeCodes[outcome];
