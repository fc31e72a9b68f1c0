import { KeyCodes } from '@devicefarmer/adbkit';
import { expect, it } from 'vitest';
import { keyCodes } from './android-keys';
import { parseAction } from './parse';

it.each([
  [
    { action: 'longpress', coordinates: [5, 6] },
    { action: 'long_press', x: 5, y: 6 },
  ],
  [
    { action: 'Long-Tap', index: '7', text: null },
    { action: 'long_press', index: 7 },
  ],
  [
    { action: 'input_text', text: 1234, think: 'x' },
    { action: 'type', text: '1234' },
  ],
  [
    { action: 'keyevent', code: 66 },
    { action: 'press', key: '66' },
  ],
  [
    { action: 'swipe', direction: 'up', x1: 0, y1: 9, x2: 0, y2: 1 },
    { action: 'swipe', direction: 'up', x1: 0, y1: 9, x2: 0, y2: 1 },
  ],
  [
    { action: 'done', success: 'false' },
    { action: 'done', success: false },
  ],
  [{ action: 'clear-field' }, { action: 'clear' }],
])('reads %j', (input, action) => {
  expect(parseAction(input)).toEqual(action);
});

it.each([
  [{ action: 'constructor' }, 'no action "constructor"'],
  [{ action: { name: 'tap' } }, 'must be the name'],
  [{ action: 'tap' }, 'name the target'],
  [{ action: 'tap', x: 5401200 }, 'name the target'],
  [{ action: 'tap', index: 0 }, 'index'],
  [{ action: 'swipe', x1: 1, y1: 2 }, 'either a direction'],
  [{ action: 'press', key: 'KEYCODE_BANANA' }, 'not a known key'],
  [{ action: 'done', success: 'maybe' }, 'success'],
])('refuses %j', (input, issue) => {
  expect(() => parseAction(input)).toThrow(issue);
});

it("numbers keys as adbkit's copy of Android's table does", () => {
  for (const [name, code] of keyCodes) expect([name, code]).toEqual([name, KeyCodes[`KEYCODE_${name}`]]);
});
