import { z } from 'zod';
import { quoted } from '../words';
import { keyCodeOf } from './keys';

/** What the gate resolves on the screen before the action runs. */
export type Aim = 'pointer' | 'field' | 'list' | 'window' | 'nothing';

/** What the policy looks at: the control that is touched, the form that a key may submit, or nothing. */
export type Risk = 'target' | 'submit' | 'none';

export interface ActionDefinition<Args extends z.ZodObject = z.ZodObject> {
  description: string;
  args: Args;
  aim: Aim;
  risk: Risk;
  /** Other tools' names for it: accepted everywhere, never offered to a model. */
  aliases?: string[];
  /** Other names for its arguments. */
  argAliases?: Record<string, string>;
  /** The ways to give its arguments by position on the command line. */
  positional?: string[][];
  inWords(args: z.infer<Args>, target: string): string;
}

const define = <Args extends z.ZodObject>(definition: ActionDefinition<Args>): ActionDefinition<Args> =>
  definition;

export const LONGEST_TYPED_TEXT = 10_000;

const name = z.string().trim().min(1).max(1000);
const pixel = z.int().min(0);
const direction = z.enum(['up', 'down', 'left', 'right']);
const duration = z.int().min(0).max(60_000);
const index = z.int().min(1).optional().describe('element number on the screen');
const id = name.optional().describe('resource id');

const pointer = z.object({
  index,
  text: name.optional().describe('label of the element'),
  id,
  x: pixel.optional().describe('pixels from the left'),
  y: pixel.optional().describe('pixels from the top'),
});
const namesTarget = (args: z.infer<typeof pointer>): boolean =>
  (args.x === undefined) === (args.y === undefined) &&
  (args.index ?? args.text ?? args.id ?? args.x) !== undefined;
const TARGET_RULE = 'name the target by index, text, id, or both x and y';

const noArgs = z.object({});

/**
 * Every action, once. The prompt, reply validation, command-line verbs and reference page derive from this;
 * the type checker demands an executor for each entry.
 */
export const catalogue = {
  tap: define({
    description: 'Tap an element, named by one of index, text, id, or x and y',
    args: pointer.refine(namesTarget, TARGET_RULE),
    aim: 'pointer',
    risk: 'target',
    aliases: ['click', 'tap_by_index', 'tap_by_coordinates', 'smart_tap'],
    positional: [['x', 'y']],
    inWords: (_, target) => `Tap ${target}`,
  }),
  long_press: define({
    description: 'Touch and hold an element, named as for tap',
    args: pointer
      .extend({ duration_ms: duration.optional().describe('how long to hold; 800 unless given') })
      .refine(namesTarget, TARGET_RULE),
    aim: 'pointer',
    risk: 'target',
    aliases: ['longpress', 'long_tap'],
    positional: [['x', 'y']],
    inWords: (_, target) => `Long-press ${target}`,
  }),
  swipe: define({
    description: 'Move a finger across the screen, in a direction or from x1,y1 to x2,y2',
    args: z
      .object({
        direction: direction.optional().describe('where the finger moves, unless points are given'),
        x1: pixel.optional().describe('start, from the left'),
        y1: pixel.optional().describe('start, from the top'),
        x2: pixel.optional().describe('end, from the left'),
        y2: pixel.optional().describe('end, from the top'),
        duration_ms: duration.optional().describe('300 unless given'),
      })
      .refine(
        ({ direction, x1, y1, x2, y2 }) =>
          [y1, x2, y2].every((value) => (value === undefined) === (x1 === undefined)) &&
          (x1 ?? direction) !== undefined,
        'give either a direction or all of x1, y1, x2 and y2',
      ),
    aim: 'window',
    risk: 'target',
    argAliases: { start_x: 'x1', start_y: 'y1', end_x: 'x2', end_y: 'y2' },
    positional: [['direction'], ['x1', 'y1', 'x2', 'y2'], ['x1', 'y1', 'x2', 'y2', 'duration_ms']],
    inWords: ({ direction, x1, y1, x2, y2 }) =>
      x1 === undefined ? `Swipe ${direction ?? ''}` : `Swipe from ${[x1, y1].join()} to ${[x2, y2].join()}`,
  }),
  scroll: define({
    description: 'Scroll the main list, or the list named by index or id; down reveals what is below',
    args: z.object({ direction: direction.describe('where to reveal more'), index, id }),
    aim: 'list',
    risk: 'none',
    positional: [['direction']],
    inWords: ({ direction }) => `Scroll ${direction}`,
  }),
  type: define({
    description: 'Type text into the field named by index or id, else into the focused field',
    args: z.object({
      text: z.string().min(1).max(LONGEST_TYPED_TEXT).describe('what to type'),
      index,
      id,
      clear: z.boolean().optional().describe('replace what the field holds'),
    }),
    aim: 'field',
    risk: 'none',
    aliases: ['input_text', 'type_cjk'],
    positional: [['text']],
    inWords: ({ text, clear }, target) =>
      clear ? `Set ${target} to ${quoted(text)}` : `Type ${quoted(text)} into ${target}`,
  }),
  clear: define({
    description: 'Empty the field named by index or id, else the focused field',
    args: z.object({ index, id }),
    aim: 'field',
    risk: 'none',
    aliases: ['clear_field'],
    inWords: (_, target) => `Clear ${target}`,
  }),
  enter: define({
    description: 'Press Enter',
    args: noArgs,
    aim: 'window',
    risk: 'submit',
    inWords: () => 'Press Enter',
  }),
  press: define({
    description: 'Press a key, such as tab, delete, volume_up or KEYCODE_MENU',
    args: z.object({
      key: z
        .union([name, z.int()])
        .refine((key) => keyCodeOf(key) !== undefined, "not a known key name; give Android's number for it")
        .describe('name or Android key code'),
    }),
    aim: 'window',
    risk: 'submit',
    aliases: ['keyevent', 'press_key'],
    argAliases: { code: 'key', keycode: 'key', button: 'key' },
    positional: [['key']],
    inWords: ({ key }) => `Press the ${key} key`,
  }),
  hide_keyboard: define({
    description: 'Hide the soft keyboard',
    args: noArgs,
    aim: 'window',
    risk: 'none',
    inWords: () => 'Hide the keyboard',
  }),
  back: define({
    description: 'Go back',
    args: noArgs,
    aim: 'window',
    risk: 'none',
    inWords: () => 'Go back',
  }),
  home: define({
    description: 'Go to the home screen',
    args: noArgs,
    aim: 'nothing',
    risk: 'none',
    inWords: () => 'Go to the home screen',
  }),
  launch: define({
    description: 'Open an app',
    args: z.object({
      package: name.describe('package, or a name that is part of it, such as Settings'),
      activity: name.optional().describe('activity to start instead of the main one'),
      fresh: z.boolean().optional().describe('start on its first page, not where it was left'),
    }),
    aim: 'nothing',
    risk: 'none',
    aliases: ['start_app'],
    argAliases: { app: 'package', name: 'package' },
    positional: [['package'], ['package', 'activity']],
    inWords: (args) => `Open ${args.package}`,
  }),
  wait: define({
    description: 'Wait for something to load',
    args: z.object({ duration_ms: duration.optional().describe('2000 unless given') }),
    aim: 'nothing',
    risk: 'none',
    positional: [['duration_ms']],
    inWords: ({ duration_ms = 2000 }) => `Wait ${duration_ms / 1000} s`,
  }),
  done: define({
    description: 'End the run: success true if the goal is reached, false if it cannot be',
    args: z.object({
      success: z.boolean().optional().describe('true unless given'),
      reason: z.string().optional().describe('what shows it'),
    }),
    aim: 'nothing',
    risk: 'none',
    aliases: ['complete'],
    inWords: ({ success }) => (success === false ? 'Give up' : 'Finish'),
  }),
};

export type ActionName = keyof typeof catalogue;
export type ActionOf<Name extends ActionName> = { action: Name } & ArgsOf<Name>;
export type Action = { [Name in ActionName]: ActionOf<Name> }[ActionName];
/** An action that does something, which is all but `done`. */
export type DeviceAction = Exclude<Action, { action: 'done' }>;

// Mapping over the keys drops the index signature that zod gives an object with none.
type ArgsOf<Name extends ActionName, Args = z.infer<(typeof catalogue)[Name]['args']>> = {
  [Key in keyof Args as string extends Key ? never : Key]: Args[Key];
};

export const actionNames = Object.keys(catalogue) as ActionName[];

export const definitionOf = (action: ActionName): ActionDefinition => catalogue[action];
