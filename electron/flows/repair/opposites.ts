import { comparable } from '#shared/text';

const PAIRS = [
  'in out',
  'on off',
  'up down',
  'yes no',
  'login logout',
  'signin signout',
  'add remove',
  'open close',
  'show hide',
  'start stop',
  'play pause',
  'next previous',
  'next back',
  'more less',
  'enable disable',
  'accept decline',
  'accept reject',
  'allow deny',
  'ok cancel',
  'save cancel',
  'expand collapse',
  'increase decrease',
  'import export',
  'upload download',
].map((pair) => pair.split(' '));

const wordsOf = (name: string): string[] => comparable(name).match(/\p{L}+/gu) ?? [];

/** Whether two English labels mean opposite actions. "Sign in" looks much like "Sign out", and is never its new name. */
export function areOpposites(one: string, other: string): boolean {
  const [a, b] = [wordsOf(one), wordsOf(other)];
  const [onlyA, onlyB] = [a.filter((word) => !b.includes(word)), b.filter((word) => !a.includes(word))];
  const opposes = (x: string, y: string): boolean =>
    ['un', 'dis', 'de'].some((prefix) => x === prefix + y) ||
    PAIRS.some(([first, second]) => x === first && y === second);
  return onlyA.some((x) => onlyB.some((y) => opposes(x, y) || opposes(y, x)));
}
