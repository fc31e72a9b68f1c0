import fc from 'fast-check';
import { expect, it } from 'vitest';
import { TapwardenError } from '#shared/errors';
import { dumpOf, label } from '../../../../testing/screens';
import { parseDump } from './dump-parser';

const parse = (xml) => parseDump(Buffer.from(xml));
const clean = dumpOf(label('Hello', 0));
const nested = (depth) => dumpOf('<node bounds="[0,0][9,9]">'.repeat(depth) + '</node>'.repeat(depth));

it.each([
  ['a BOM', `\ufeff${clean}`],
  ['indentation and CRLF', clean.replaceAll('><', '>\r\n  <')],
  ["uiautomator's success line", `WARNING: linker\n${clean}UI hierchary dumped to: /dev/tty\n`],
])('reads a dump with %s like a clean one', (_, xml) => {
  expect(parse(xml)).toEqual(parse(clean));
});

it('decodes entities once, including an emoji written as two halves', () => {
  const text = ' &amp;lt; &#10;&#x41;&#128512;&#55357;&#56832; 007 ';
  expect(parse(dumpOf(`<node text="${text}" bounds="[-5,0][9,9]"/>`)).nodes[1]).toMatchObject({
    text: ' &lt; \nA😀😀 007 ',
    bounds: [-5, 0, 9, 9],
  });
});

it('gives back any text', () => {
  fc.assert(
    fc.property(
      fc.string({ unit: 'grapheme' }),
      (text) => parse(dumpOf(label(text, 0))).nodes[1].text === text,
    ),
    { seed: 1 },
  );
});

it('reads trees as deep as real web pages make them, and empty ones', () => {
  expect(parse(nested(900)).nodes).toHaveLength(901);
  expect(parse('<hierarchy rotation="1"/>')).toMatchObject({ nodes: [], rotation: 1 });
});

it.each([
  ['nested more than 1000 deep', nested(20_000)],
  ['larger than 16 MB', Buffer.alloc(17 * 1024 * 1024)],
  ['incomplete', clean.slice(0, -30)],
  ['no <hierarchy>', 'ERROR: could not get idle state.'],
  ['no <hierarchy> in UTF-8', Buffer.from(clean, 'utf16le')],
  ['DOCTYPE', dumpOf('<!DOCTYPE a [<!ENTITY b "c">]>')],
  ["not a node's bounds", dumpOf('<node bounds="wide"/>')],
])('refuses a dump: %s', (issue, xml) => {
  expect(() => parse(xml)).toThrow(issue);
});

it('answers a dump with a piece missing with a tree or a clear error', () => {
  const position = fc.nat(clean.length);
  fc.assert(
    fc.property(position, position, (from, to) => {
      try {
        return Array.isArray(parse(clean.slice(0, from) + clean.slice(to)).nodes);
      } catch (error) {
        return error instanceof TapwardenError;
      }
    }),
    { seed: 2, numRuns: 500 },
  );
});
