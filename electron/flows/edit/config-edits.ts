import { isScalar, isSeq, parseDocument } from 'yaml';
import { inlineYaml } from '#shared/flows/yaml-writer';
import { escapeRegExp } from '#shared/text';
import { editScalars, type ScalarEdit } from './scalars';

export const NEW_CONFIG = `# Which tests "Run all" and "tapwarden test" run. Remove the # before a line to use it.
# flows: ["*", "checkout/*"]
# includeTags: [smoke]
# excludeTags: [slow]
# executionOrder: {flowsOrder: [Sign in, Checkout], continueOnFailure: false}
`;

export const escapeGlob = (text: string): string => text.replace(/[*?[\]{}\\]|^!/g, '\\$&');

/** A configuration's text with more patterns under `flows`. */
export function withPatterns(text: string, patterns: string[]): string {
  const document = parseDocument(text, { schema: 'failsafe' });
  const flows = document.get('flows', true);
  if (isSeq(flows)) for (const pattern of patterns) flows.add(pattern);
  else if (document.contents === null) return `${text}flows: ${inlineYaml(patterns)}\n`;
  else document.set('flows', [...(isScalar(flows) && flows.value ? [flows.value] : []), ...patterns]);
  return document.toString({ lineWidth: 0, flowCollectionPadding: false });
}

interface Renaming {
  /** Relative to the configuration's folder. */
  from: string;
  to: string;
  /** The names by which `flowsOrder` may know a renamed test, and its new one. */
  names?: { old: string[]; now: string };
}

/** A configuration's text for after a test or a folder has moved. Undefined if it is not valid YAML. */
export function withMovedPatterns(text: string, { from, to, names }: Renaming): string | undefined {
  return editScalars(text, ([document]) => {
    const edits = (keys: string[], change: (value: string) => string): ScalarEdit[] => {
      const list = document?.getIn(keys, true);
      return (isSeq(list) ? list.items : [list])
        .filter(isScalar)
        .map((each) => [each, change(String(each.value))]);
    };
    const start = new RegExp(`^(!?(?:\\./)?)${escapeRegExp(escapeGlob(from))}(?=/|$)`);
    return [
      ...edits(['flows'], (pattern) => pattern.replace(start, (_, sign: string) => sign + escapeGlob(to))),
      ...edits(['executionOrder', 'flowsOrder'], (name) => (names?.old.includes(name) ? names.now : name)),
    ];
  });
}
