import XMLBuilder from 'fast-xml-builder';
import { diffOf } from '#shared/flows/reports';
import type { FlowResult } from '#shared/flows/results';
import type { Skipped } from './parse/discovery';
import type { Flow } from './parse/flow';
import { shownPath } from './parse/paths';

/** XML 1.0 has no way to write these, and a screen's text may contain them. */
const UNWRITABLE = /[^\t\n\r\u0020-\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]/gu;

function caseOf(result: FlowResult, flow: Flow | undefined, isRepeated: boolean): object {
  const { name, file, attempt, device, id, outcome, reason, seconds, error, repair, crash } = result;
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
    ...flow?.properties,
    tags: flow?.tags.join(', '),
    outcome,
    device,
    run: id,
  });
  return {
    '@name': isRepeated ? `${name} #${attempt}` : name,
    '@classname': shownPath(file),
    '@file': shownPath(file),
    '@time': seconds.toFixed(3),
    properties: {
      property: properties.flatMap(([key, value]) => (value ? { '@name': key, '@value': value } : [])),
    },
    ...(outcome === 'failed' && { failure: verdict }),
    ...(outcome !== 'failed' && outcome !== 'passed' && { error: verdict }),
  };
}

/** A failure is the app's. An error is the device's, the model's or ours, and so is a flow that was stopped or that nothing verified. */
export function junitXml(
  results: FlowResult[],
  flows: Flow[],
  seconds: number,
  skipped: Skipped[] = [],
): string {
  const withOutcome = (...outcomes: string[]): number =>
    results.filter(({ outcome }) => outcomes.includes(outcome)).length;
  const totals = {
    '@name': 'Tapwarden',
    '@tests': results.length + skipped.length,
    '@failures': withOutcome('failed'),
    '@errors': withOutcome('error', 'stopped', 'unverified'),
    '@skipped': skipped.length,
    '@time': seconds.toFixed(3),
  };
  const isRepeated = results.some(({ attempt }) => attempt > 1);
  const testcase = results.map((result) =>
    caseOf(
      result,
      flows.find(({ source }) => source.file === result.file),
      isRepeated,
    ),
  );
  for (const { file, name, reason } of skipped)
    testcase.push({
      '@name': name,
      '@classname': shownPath(file),
      '@file': shownPath(file),
      skipped: { '@message': reason },
    });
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
