import XMLBuilder from 'fast-xml-builder';
import path from 'node:path';
import { type ErrorInfo, explain } from '#shared/errors';
import { diffOf } from '#shared/flows/reports';
import { titleOfResult } from '#shared/flows/results';
import type { Suite, SuiteResult } from '#shared/suites/suite';
import { shownPath } from './parse/paths';

/** XML 1.0 has no way to write these, and a screen's text may contain them. */
const UNWRITABLE = /[^\t\n\r\u0020-\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]/gu;

/** Jenkins reads a class name as Java's: what follows the last dot is the class, and the rest is its package. */
function classNameOf(file: string): string {
  const { dir, name } = path.parse(shownPath(file));
  return [...dir.split(/[\\/]/), name]
    .filter((part) => part !== '' && part !== '..')
    .map((part) => part.replaceAll('.', '_'))
    .join('.');
}

/** TestRail reads `test_id`. Xray reads `test_key`, or a `test_id` of digits. */
function idProperties(caseId = ''): Record<string, string> {
  const name = /^C?\d+$/i.test(caseId)
    ? 'test_id'
    : /^[A-Z][A-Z\d_]+-\d+$/.test(caseId)
      ? 'test_key'
      : undefined;
  return { case_id: caseId, ...(name && { [name]: caseId }) };
}

/** TestRail shows the last result of a case, so a pass must not come after its failure. */
function passesFirst(results: SuiteResult[]): SuiteResult[] {
  const firsts = new Map(results.map(({ caseId }, position) => [caseId, position] as const).reverse());
  const rank = ({ caseId, outcome }: SuiteResult): number =>
    caseId === undefined || outcome === 'passed' ? 0 : outcome === 'failed' ? 2 : 1;
  return results
    .map((result, position) => ({
      result,
      place: result.caseId === undefined ? position : (firsts.get(result.caseId) ?? 0),
    }))
    .sort((a, b) => a.place - b.place || rank(a.result) - rank(b.result))
    .map(({ result }) => result);
}

function caseOf(result: SuiteResult, { build, eachDevice }: Suite, isRepeated: boolean): object {
  const { file, attempt, device, id, outcome, reason, seconds, error, repair, crash, row, condition, flaky } =
    result;
  const name = titleOfResult(result) + (eachDevice ? ` on ${device ?? ''}` : '');
  const detail = [
    reason,
    ...(crash ? [crash.stack] : []),
    ...(repair ? [`Proposed repair: ${repair.reason}`, ...diffOf(repair)] : []),
  ].join('\n');
  const verdict = {
    '@message': reason,
    '@type': error?.code ?? (crash ? 'crash' : outcome),
    '#text': detail,
  };
  const properties = Object.entries({
    ...idProperties(result.caseId),
    ...result.properties,
    outcome,
    device,
    run: id,
    build: build.name,
    simulated: result.simulated && 'true',
    row,
    condition,
    flaky: flaky && 'true',
    judged_by_model: result.judgements && 'true',
  });
  return {
    '@name': isRepeated ? `${name} #${attempt}` : name,
    '@classname': classNameOf(file),
    '@file': shownPath(file),
    '@time': seconds.toFixed(3),
    properties: {
      property: properties.flatMap(([key, value]) => (value ? { '@name': key, '@value': value } : [])),
    },
    ...(outcome === 'failed' && { failure: verdict }),
    ...(outcome !== 'failed' && outcome !== 'passed' && { error: verdict }),
    ...(result.judgements && { 'system-out': result.judgements.join('\n') }),
  };
}

/** A failure is the app's. An error is the device's, the model's or ours, and so is a flow that was stopped or that nothing verified. */
export function junitXml(
  suite: Suite,
  seconds = suite.results.reduce((sum, each) => sum + each.seconds, 0),
): string {
  const { results, skipped } = suite;
  const withOutcome = (...outcomes: string[]): number =>
    results.filter(({ outcome }) => outcomes.includes(outcome)).length;
  const totals = {
    '@tests': results.length + skipped.length,
    '@failures': withOutcome('failed'),
    '@errors': withOutcome('error', 'stopped', 'unverified'),
    '@skipped': skipped.length,
    '@time': seconds.toFixed(3),
  };
  const isRepeated = results.some(({ attempt }) => attempt > 1);
  const testcase = passesFirst(results).map((result) => caseOf(result, suite, isRepeated));
  for (const { file, name, reason } of skipped)
    testcase.push({
      '@name': name,
      '@classname': classNameOf(file),
      '@file': shownPath(file),
      skipped: { '@message': reason },
    });
  return documentOf(totals, testcase);
}

/** Stands in for the results of a suite that has none, so that CI shows an error with its cause. */
export function unfinishedJunitXml(problem: ErrorInfo): string {
  const reason = explain(problem);
  const error = { '@message': reason, '@type': problem.code, '#text': reason };
  return documentOf({ '@tests': 1, '@failures': 0, '@errors': 1, '@skipped': 0, '@time': '0.000' }, [
    { '@name': 'The suite runs to its end', '@classname': 'Tapwarden', '@time': '0.000', error },
  ]);
}

function documentOf(counts: object, testcase: object[]): string {
  const totals = { '@name': 'Tapwarden', ...counts };
  const builder = new XMLBuilder({
    ignoreAttributes: false,
    attributeNamePrefix: '@',
    format: true,
    suppressEmptyNode: true,
    suppressBooleanAttributes: false,
  });
  const xml = builder.build({
    '?xml': { '@version': '1.0', '@encoding': 'UTF-8' },
    testsuites: { ...totals, testsuite: { ...totals, testcase } },
  });
  return xml.replace(UNWRITABLE, '\ufffd');
}
