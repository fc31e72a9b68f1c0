import fc from 'fast-check';
import path from 'node:path';
import { expect, it } from 'vitest';
import { stringify } from 'yaml';
import { MAX_FLOW_BYTES } from '#shared/flows/reports';
import { formatSelector, selectorSchema } from '#shared/flows/selector';
import { fittingValues } from '#shared/selectors/patterns';
import { anyText, damaged, forAll, stretched, unlessHung } from '../../../testing/fuzz';
import { tempFolder } from '../../../testing/rig';
import { filledIn, piecesOf } from '../scripting/template';
import { FlowReader } from './reader';
import { Source } from './source';

const flows = {
  'a.yaml': `appId: a.b
env: {WHO: Ann}
---
- launchApp: {clearState: true}
- tapOn: &save {text: "Sa.*", below: {id: title}, index: 1}
- inputText: \${WHO + "}"}
- repeat:
    times: 2
    commands: [back, assertVisible: *save]
- swipe: {start: "10%, 20%", end: "10%, 80%"}
- tap: [10, 20]
`,
  'a.json': '{"name": "A", "steps": [{"app": "a.b", "goal": "Go", "maxSteps": 3, "formData": {"a": "b"}}]}',
};

it.each(Object.entries(flows))(
  'a damaged %s gives steps, or a fault on one of its lines',
  async (name, whole) => {
    const file = path.join(tempFolder(), name);
    async function read(text) {
      const reader = new FlowReader(new Map([[file, text]]));
      const flow = await reader.read(file);
      expect(flow?.steps.length > 0 || reader.errors.length > 0).toBe(true);
      for (const { line, message } of reader.faults) {
        expect(message).not.toContain('fault in Tapwarden');
        expect(line >= 1 && line <= text.split('\n').length).toBe(true);
      }
      return reader.errors;
    }
    expect(await read(whole)).toEqual([]);
    await forAll(damaged(whole), read, 100);
  },
);

it('any texts, lists and maps are read back from YAML and JSON', () => {
  const word = anyText.map((text) => `a${text}`);
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 2 },
      word,
      fc.array(tie('value'), { maxLength: 3 }),
      fc.dictionary(word, tie('value'), { maxKeys: 3 }),
    ),
  }));
  return forAll(
    value,
    (written) => {
      for (const source of [
        new Source('a.yaml', stringify(written)),
        new Source('a.json', JSON.stringify(written)),
      ])
        expect(source.valueOf(source.documents[0])).toEqual(written);
    },
    40,
  );
});

it('a template keeps any escaped text, and finds the end of an expression past any string in it', async () => {
  const text = fc.string({ unit: fc.constantFrom(...'${}"\'a \n') });
  await forAll(fc.tuple(text, text), async ([plain, inner]) => {
    const expression = `f({a: ${JSON.stringify(inner)}})`;
    const template = `${plain.replaceAll('${', () => '\\${')} \${${expression}}`;
    expect(await filledIn(template, async (found) => `<${found}>`)).toBe(`${plain} <${expression}>`);
  });
  const sample = 'a \\${b} ${f({c: "\\"}", d: \'\\\'\'})} ${secret.PIN}';
  const check = (template) => expect(unlessHung(() => piecesOf(template)).length).toBeGreaterThan(0);
  await forAll(stretched(50_000, sample), ({ text }) => check(text), 20);
  check('${' + '\\"'.repeat(MAX_FLOW_BYTES / 2));
});

it('any text is a pattern that fits itself', () =>
  forAll(fc.oneof(anyText, damaged('(?i)\\Qa.b\\E (c|d)+ [e-f]{2}')).filter(Boolean), (pattern) =>
    expect([...unlessHung(() => fittingValues({ pattern, values: new Set([pattern]) }))]).toEqual([pattern]),
  ));

it('any value is a selector that can be worded, or is refused', () => {
  const key = fc.constantFrom('text', 'id', 'index', 'traits', 'enabled', 'below', 'containsDescendants');
  const values = [fc.constantFrom('1', 'true', 'square', '', null)];
  return forAll(fc.object({ key, values, maxKeys: 2, maxDepth: 2 }), (value) => {
    const { data, error } = selectorSchema.safeParse(value);
    expect(data ? formatSelector(data) : error.message).not.toMatch(/^$|\[object /);
  });
});
