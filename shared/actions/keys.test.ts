import fc from 'fast-check';
import { expect, it } from 'vitest';
import { TapwardenError } from '../errors';
import { androidCodeOf, keyCodes } from './android-keys';
import { chordOf, keyOf } from './keys';
import { parseAction } from './parse';

const SEEDED = { seed: 9, numRuns: 300 };

it('a chord is read back, in any case and spacing', () => {
  const held = fc.shuffledSubarray(['ctrl', 'shift', 'alt', 'meta'], { minLength: 1 });
  const chords = fc.property(
    held,
    fc.constantFrom(...keyCodes),
    fc.constantFrom('+', ' + '),
    (names, [name, code], plus) => {
      expect(chordOf([...names, name].join(plus).toUpperCase())).toEqual({ held: names, key: keyOf(code) });
      expect(androidCodeOf(keyOf(code))).toBe(code);
    },
  );
  fc.assert(chords, SEEDED);
  expect(['ctrl+', '+a', 'hyper+a', 'constructor+a'].map(chordOf)).toEqual(Array(4).fill(undefined));
});

it("any list of a composite's steps gives an action or one of our errors", () => {
  const value = fc.oneof(fc.nat(3), fc.jsonValue({ maxDepth: 1 }));
  const action = fc.constantFrom('tap', 'down', 'move', 'up', 'type', 'press', 'wait', 'screenshot', 'other');
  const step = fc.record(
    { action, x: value, y: value, pointer: value, key: value, text: value },
    { requiredKeys: ['action'] },
  );
  const lists = fc.property(fc.oneof(fc.array(step), fc.json(), fc.string()), (steps) => {
    try {
      expect(parseAction({ action: 'composite', steps }).steps.length).toBeGreaterThan(0);
    } catch (error) {
      expect(error).toBeInstanceOf(TapwardenError);
    }
  });
  fc.assert(lists, SEEDED);
});
