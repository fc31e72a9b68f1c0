import { type Document, LineCounter, parseAllDocuments, type Scalar } from 'yaml';
import { withAllEnabled } from '#shared/flows/disabled-steps';
import { inlineYaml } from '#shared/flows/yaml-writer';

export type ScalarEdit = [Scalar, string];

/**
 * Replaces the values that `pick` chooses, also in disabled steps, and changes nothing else in the text. Undefined if
 * the text is not valid YAML.
 */
export function editScalars(text: string, pick: (documents: Document[]) => ScalarEdit[]): string | undefined {
  const original = text.split('\n');
  for (const lines of [withAllEnabled(original).lines, original]) {
    const lineCounter = new LineCounter();
    const documents = parseAllDocuments(lines.join('\n'), {
      schema: 'failsafe',
      lineCounter,
      uniqueKeys: false,
    });
    if (documents.some(({ errors }) => errors.length > 0)) continue;
    // Enabling a step shortens the start of its lines.
    const inOriginal = (offset = 0): number =>
      offset +
      original
        .slice(0, lineCounter.linePos(offset).line)
        .reduce((sum, line, at) => sum + line.length - (lines[at]?.length ?? 0), 0);
    return pick(documents)
      .filter(([scalar, value]) => scalar.value !== value)
      .sort(([a], [b]) => (b.range?.[0] ?? 0) - (a.range?.[0] ?? 0))
      .reduce((edited, [{ range, type }, value]) => {
        const written = type === 'QUOTE_DOUBLE' ? JSON.stringify(value) : inlineYaml(value);
        return edited.slice(0, inOriginal(range?.[0])) + written + edited.slice(inOriginal(range?.[1]));
      }, text);
  }
  return undefined;
}
