import { expect, it } from 'vitest';
import { crashAt, suiteLog } from '../../testing/suite-logs';
import { buildsOf } from './builds';
import { groupByCause } from './causes';
import { parseCondition } from './conditions';
import { foldSuite } from './fold';
import { historyOf } from './history';
import { releaseOf, sectionsOf } from './release';
import { statusOf } from './suite';

const suite = (...args) => foldSuite(suiteLog(...args));
const release = (...suites) =>
  Object.fromEntries(
    sectionsOf(releaseOf(buildsOf(suites), {}, { signOffs: [], links: [] })).flatMap(([title, items]) =>
      items.length > 0 ? [[title, items.map((item) => item.title)]] : [],
    ),
  );

it.each([
  [[], 'not-run'],
  [['failed', 'passed'], 'flaky'],
  [['stopped', 'passed'], 'passed'],
  [['failed', 'error'], 'failed'],
  [['failed', 'stopped'], 'failed'],
  [['failed', 'unverified'], 'failed'],
  [[crashAt('a'), 'passed'], 'crashed'],
])('the tries %j are %s', (tries, status) =>
  expect(statusOf(suite(1, [['a', ...tries]]).results[0])).toBe(status),
);

it('groups failures by their cause, whatever their place, timeout or numbers', () => {
  const { results } = suite(1, [
    ['a', 'failed'],
    ['b', { reason: 'x/b.yaml:9: Looked for "Pay" for 3 s.' }],
    ['c', { reason: 'c.yaml:1: Looked for "Pay. 2" for 17 s.' }],
    ['d', crashAt('cart', 1)],
    ['e', crashAt('cart', 22)],
    ['f', crashAt('search', 1)],
    ['g', 'passed'],
  ]);
  expect(groupByCause(results).map((group) => group.results.map(({ test }) => test).join(''))).toEqual([
    'de',
    'f',
    'ab',
    'c',
  ]);
});

it('compares a build with the one before', () => {
  const before = suite(1, [
    ['breaks', 'passed'],
    ['fixed', 'failed'],
    ['broken', crashAt('old')],
    ['left', 'failed'],
    ['wavers', 'passed'],
  ]);
  const now = [
    ['breaks', crashAt('new')],
    ['fixed', 'passed'],
    ['broken', crashAt('old', 7)],
    ['wavers', 'failed'],
    ['manual', 'unverified'],
    ['edited', 'failed'],
  ];
  const again = [
    ['breaks', 'passed'],
    ['wavers', 'passed'],
    ['fixed', 'error'],
    ['edited', { outcome: 'passed', revision: 2 }],
  ];
  expect(release(before, suite(2, now, { version: '2' }), suite(3, again, { version: '2' }))).toEqual({
    'New crashes': ['shop crashed: IndexOutOfBounds: 0'],
    'New failures': ['breaks'],
    'Still failing': ['broken'],
    'Not run': ['left', 'manual'],
    Flaky: ['wavers'],
    Fixed: ['fixed'],
  });
});

it('lets no pass elsewhere hide a failure on a device, a row or a condition', () => {
  const each = { options: { eachDevice: true } };
  const before = suite(
    1,
    [
      [{ test: 'a', device: 'old' }, 'failed'],
      [{ test: 'b', device: 'old', condition: 'dark' }, 'failed'],
    ],
    each,
  );
  const passes = [
    ['a', 'passed'],
    ['b', 'passed'],
  ];
  expect(release(before, suite(2, passes))).toEqual({ 'New failures': ['a on old', 'b (dark) on old'] });
  expect(release(before, suite(2, passes, { version: '2' }))).toEqual({ 'Not run': ['a', 'b (dark)'] });
});

it('tells builds of one version apart by their hash, and gives a history with flake rates and durations', () => {
  const installed = (sha256) => ({ installed: { app: 'shop', version: '1', files: ['a.apk'], sha256 } });
  const suites = [
    suite(1, [['a', 'failed', 'passed']], installed('aaaaaaaa')),
    suite(2, [['b', 'passed']], installed('bbbbbbbb')),
    suite(3, [['a', { outcome: 'passed', seconds: 5 }]]),
  ];
  expect(historyOf(buildsOf(suites))).toMatchObject({
    builds: ['shop 1 #aaaaaaa', 'shop 1 #bbbbbbb'],
    tests: [
      {
        test: 'a',
        flakeRate: 0.5,
        results: [
          { status: 'flaky', seconds: 2 },
          { status: 'passed', seconds: 5 },
        ],
      },
      { test: 'b', flakeRate: 0, results: [null, { status: 'passed' }] },
    ],
  });
});

it('reads conditions as people write them', () => {
  const names = [
    'Dark Mode',
    'font-scale: 1.50+dark',
    'lang=pt_br',
    'orientation=landscape',
    'large-font',
    'default',
  ];
  expect(names.map((text) => parseCondition(text).name)).toEqual([
    'dark',
    'dark+font=1.5',
    'language=pt-BR',
    'landscape',
    'font=1.3',
    'default',
  ]);
  for (const text of ['drak', 'font=9', 'language=de;reboot', 'dark+light', ''])
    expect(() => parseCondition(text)).toThrow();
});
