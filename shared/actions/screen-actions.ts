import { z } from 'zod';
import { quoted } from '../text';
import { type ActionDefinition, define, duration, id, index, key, name, noArgs, pixel } from './definition';
import { modifiersOf, nameOfKey } from './keys';
import { namesTarget, onTarget, pointer, TARGET_RULE } from './pointer';

const direction = z.enum(['up', 'down', 'left', 'right']);

const times = z.int().min(1).max(1000).optional().describe('how often; default: once');
const formatTimes = (args: { times?: number }): string =>
  (args.times ?? 1) > 1 ? ` ${args.times ?? 1} times` : '';

const stroke = z.object({
  x1: pixel.describe('start, from the left'),
  y1: pixel.describe('start, from the top'),
  x2: pixel.describe('end, from the left'),
  y2: pixel.describe('end, from the top'),
});
const strokeAliases = { start_x: 'x1', start_y: 'y1', end_x: 'x2', end_y: 'y2' };

/** An action that is one press of a button of the system. */
const systemButton = (description: string, words = description): ActionDefinition<typeof noArgs> => ({
  description,
  args: noArgs,
  requires: ['system'],
  targetKind: 'nothing',
  risk: 'none',
  format: () => words,
});

export const screenActions = {
  tap: define({
    description: 'Tap an element, named by one of index, text, id, or x and y',
    descriptionWithoutTree: 'Click at x and y',
    args: pointer
      .extend({
        times,
        delay_ms: duration.optional().describe('between the taps; default: 100'),
        modifiers: name
          .refine((given) => modifiersOf(given) !== undefined, 'use ctrl, shift, alt or meta, joined by +')
          .optional()
          .describe('keys to hold, such as ctrl or ctrl+shift'),
      })
      .refine(namesTarget, TARGET_RULE),
    notOffered: ['times', 'delay_ms'],
    argsRequire: { modifiers: 'hover' },
    ...onTarget,
    aliases: ['click', 'tap_by_index', 'tap_by_coordinates', 'smart_tap', 'ui_tap_by'],

    format: (args, target) =>
      `Tap ${target}${formatTimes(args)}${args.modifiers ? ` with ${args.modifiers} held` : ''}`,
  }),
  double_tap: define({
    description: 'Tap an element twice, named as for tap',
    descriptionWithoutTree: 'Double-click at x and y',
    args: pointer.refine(namesTarget, TARGET_RULE),
    ...onTarget,

    format: (_, target) => `Double-tap ${target}`,
  }),
  right_click: define({
    description: 'Click with the right button, named as for tap',
    args: pointer.refine(namesTarget, TARGET_RULE),
    requires: ['mouse'],
    ...onTarget,

    format: (_, target) => `Right-click ${target}`,
  }),
  long_press: define({
    description: 'Touch and hold an element, named as for tap',
    args: pointer
      .extend({ duration_ms: duration.optional().describe('how long to hold; default: 800') })
      .refine(namesTarget, TARGET_RULE),
    requires: ['touch'],
    ...onTarget,
    aliases: ['longpress', 'long_tap'],

    format: (_, target) => `Long-press ${target}`,
  }),
  select_option: define({
    description: 'Set a drop-down list or a picker wheel, named as for tap, to one of its options',
    args: pointer.extend({ option: name.describe("the option's text") }).refine(namesTarget, TARGET_RULE),
    requires: ['options'],
    ...onTarget,
    positional: [['option']],
    format: ({ option }, target) => `Choose ${quoted(option)} in ${target}`,
  }),
  swipe: define({
    description: 'Move a finger across the screen, in a direction or from x1,y1 to x2,y2',
    args: z
      .object({
        direction: direction.optional().describe('where the finger moves, unless points are given'),
        ...stroke.partial().shape,
        duration_ms: duration.optional().describe('default: 300'),
      })
      .refine(
        ({ direction, x1, y1, x2, y2 }) =>
          [y1, x2, y2].every((value) => (value === undefined) === (x1 === undefined)) &&
          (x1 ?? direction) !== undefined,
        'give either a direction or all of x1, y1, x2 and y2',
      ),
    requires: ['touch'],
    targetKind: 'window',
    risk: 'target',
    argAliases: strokeAliases,
    positional: [['direction'], ['x1', 'y1', 'x2', 'y2'], ['x1', 'y1', 'x2', 'y2', 'duration_ms']],
    format: ({ direction, x1, y1, x2, y2 }) =>
      x1 === undefined ? `Swipe ${direction ?? ''}` : `Swipe from ${[x1, y1].join()} to ${[x2, y2].join()}`,
  }),
  drag: define({
    description: 'Hold at x1,y1, move to x2,y2 and drop',
    args: stroke.extend({
      duration_ms: duration.optional().describe('default: 1500, the hold included'),
    }),
    targetKind: 'window',
    risk: 'target',
    argAliases: strokeAliases,
    positional: [
      ['x1', 'y1', 'x2', 'y2'],
      ['x1', 'y1', 'x2', 'y2', 'duration_ms'],
    ],
    format: ({ x1, y1, x2, y2 }) => `Drag from ${x1},${y1} to ${x2},${y2}`,
  }),
  scroll: define({
    description: 'Scroll the main list, or the list named by index or id; down reveals what is below',
    descriptionWithoutTree: 'Turn the wheel, at x and y if they are given; down reveals what is below',
    args: z.object({
      direction: direction.optional().describe('where to reveal more; default: down'),
      index,
      id,
      x: pixel.optional().describe('where to turn the wheel, from the left'),
      y: pixel.optional().describe('where to turn the wheel, from the top'),
      duration_ms: duration.optional().describe('default: 700'),
    }),
    notOffered: ['duration_ms'],
    argsRequire: { x: 'mouse', y: 'mouse' },
    targetKind: 'list',
    risk: 'none',
    positional: [['direction']],
    format: ({ direction = 'down' }) => `Scroll ${direction}`,
  }),
  enter: define({
    description: 'Press Enter',
    args: noArgs,
    targetKind: 'window',
    risk: 'submit',
    format: () => 'Press Enter',
  }),
  press: define({
    description: 'Press a key, such as tab, delete, volume_up, digit_9 or KEYCODE_MENU',
    args: z.object({
      key,
      times,
    }),
    notOffered: ['times'],
    targetKind: 'window',
    risk: 'submit',
    aliases: ['keyevent', 'press_key', 'press_keys'],
    argAliases: { keys: 'key', code: 'key', keycode: 'key', button: 'key' },
    positional: [['key']],
    format: (args) => `Press the ${nameOfKey(args.key)} key${formatTimes(args)}`,
  }),
  hide_keyboard: define({
    description: 'Hide the soft keyboard',
    args: noArgs,
    requires: ['system'],
    targetKind: 'window',
    risk: 'none',
    format: () => 'Hide the keyboard',
  }),
  back: define({
    description: 'Go back',
    args: noArgs,
    requires: ['history'],
    targetKind: 'window',
    risk: 'none',
    format: () => 'Go back',
  }),
  home: systemButton('Go to the home screen'),
  recents: systemButton('Show the recent apps'),
  notifications: systemButton('Open the notification shade', 'Open the notifications'),
};
