import { expect, it } from 'vitest';
import { fromJavaGlob } from './java-patterns';
import { fittingValues } from './patterns';

const fits = (pattern, value) => fittingValues({ pattern, values: new Set([value]) }).size === 1;

it.each([
  ['.*(?i)error.*', 'An ERROR here', true],
  ['(?s:a.b)', 'a\nb', true],
  ['\\p{Alpha}+\\p{Punct}', 'Hello!', true],
  ['[\\p{Digit}x]+', '1x2', true],
  ['\\P{Digit}+', 'a1', false],
  ['\\p{IsCyrillic}+ \\pL', 'привет é', true],
  ['\\A\\d++\\z', '123', true],
  ['(?>a|b)c', 'bc', true],
  ['a\\hb\\Rc', 'a\u00a0b\r\nc', true],
  ['\\Q$5.00 (net)\\E.*', '$5.00 (net) each', true],
  ['\\$\\d+\\-\\#\\ \\"', '$5-# "', true],
  ['\\x{1F600}', '😀', true],
  ['.*a]b}', 'xa]b}', true],
  ['(?-i)Save', 'SAVE', false],
  ['Total (', 'Total (', true],
  ['Tom && Jerry', 'Tom && Jerry', true],
  ['[[x]]', '[[x]]', true],
  ['102', '10²', false],
])('%s on %j: %s', (pattern, value, isMatch) => expect(fits(pattern, value)).toBe(isMatch));

it.each(['a(?-i)B', '(?x) a b', '[a-z&&[^b]]'])('refuses %s, which it could only misread', (pattern) =>
  expect(() => fits(pattern, 'a')).toThrow('Java syntax'),
);

it.each([
  ['*', 'a.yaml', true],
  ['*', 'b/a.yaml', false],
  ['**', 'b/c/a.yaml', true],
  ['**/*', 'a.yaml', false],
  ['**/*', 'b/a.yaml', true],
  ['{a,b}/*.y?ml', 'b/x.yaml', true],
  ['[!a]*', 'a.yaml', false],
  ['./(a)+.yaml', '(a)+.yaml', true],
])('the glob %s on %s: %s', (glob, file, isMatch) => expect(fromJavaGlob(glob).test(file)).toBe(isMatch));
