import { describe, expect, it } from 'vitest';
import { cycle, LoopDetector, navigationDrift, repeatedAction, stuckScreen } from './loop-detection';

/** "tap A@1" is a step on page 1; a trailing "=" means that the screen stayed as it was. */
const trail = (...steps) =>
  steps.map((step) => {
    const [, words, page, same] = /^(.+)@(\w+)(=?)$/.exec(step);
    return { action: words.split(' ')[0], words, page, changedScreen: !same, failed: false };
  });

describe.each(
  [
    [
      stuckScreen,
      [
        [['tap A@1=', 'tap B@1=', 'tap C@1='], /Choose another/],
        [['tap A@1=', 'tap B@1=', 'scroll down@1='], /no more that way/],
        [['tap A@1=', 'remember x@1=', 'tap B@1=', 'wait 2@1='], /Waiting does not help/],
        [['tap A@1=', 'tap B@1', 'tap C@2='], undefined],
        [['date@1=', 'list_apps@1=', 'remember x@1='], undefined],
      ],
    ],
    [
      repeatedAction,
      [
        [['type x@1', 'type x@1', 'type x@1'], /what the field holds/],
        [['launch A@1', 'launch A@1', 'launch A@1'], /work in it/],
        [['tap Add@1', 'tap Add@2', 'tap Add@3'], undefined],
        [['tap A@1=', 'tap A@1='], undefined],
      ],
    ],
    [
      cycle,
      [
        [['type x@1', 'tap Go@1', 'type x@1', 'tap Go@1'], /type x, then tap Go/],
        [
          ['home@0', 'tap A@1', 'tap B@2', 'back@3', 'tap A@1', 'tap B@2', 'back@3'],
          /tap A, then tap B, then back/,
        ],
        [['tap Remove@1', 'tap OK@2', 'tap Remove@3', 'tap OK@4'], undefined],
        [['tap A@1', 'back@2', 'tap B@1', 'back@3'], undefined],
      ],
    ],
    [
      navigationDrift,
      [
        [['scroll down@1', 'back@2', 'swipe up@3', 'wait 2@4', 'home@4'], /Act directly/],
        [['scroll down@1', 'scroll down@2', 'scroll down@3', 'scroll down@4', 'scroll down@5'], undefined],
        [['scroll down@1', 'back@2', 'tap A@3', 'wait 2@4', 'home@4'], undefined],
      ],
    ],
  ].map(([guard, cases]) => [guard.name, guard, cases]),
)('%s', (_, guard, cases) => {
  it.each(cases)('on %j says %s', (steps, words) => {
    const alarm = guard(trail(...steps), 3);
    expect(alarm && `${alarm.finding} ${alarm.hint}`).toEqual(words && expect.stringMatching(words));
  });
});

it('gives three hints before it gives up, and starts again after progress', () => {
  const loopDetector = new LoopDetector(3);
  const patience = (...steps) => trail(...steps).map((step) => loopDetector.after(step)?.isFinal);
  expect(patience(...Array(5).fill('tap A@1='), 'tap B@1')).toEqual([
    undefined,
    undefined,
    false,
    false,
    false,
    undefined,
  ]);
  expect(patience(...Array(6).fill('tap C@2=')).slice(-2)).toEqual([false, true]);
});
