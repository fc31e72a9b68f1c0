import { z } from 'zod';
import { placeSchema } from '../actions/condition-actions';
import { maestroKeys } from './maestro-keys';
import { NAME_SOMETHING, namesSomething, selectorSchema, selectorShape } from './selector';
import {
  direction,
  flag,
  listOf,
  milliseconds,
  numberIn,
  oneOf,
  point,
  text,
  variables,
  wholeIn,
} from './values';

export interface Command<Args extends z.ZodObject = z.ZodObject> {
  description: string;
  args: Args;
  /** The option that a value without a key sets. */
  short?: string;
  /** The key under which it takes a condition. */
  condition?: 'when' | 'while';
  /** What it runs: `commands` of its own or a flow's `file`, or a script's `file`. */
  runs?: 'commands' | 'script';
  isCheck?: true;
}

const command = <Shape extends z.ZodRawShape>(
  description: string,
  shape: Shape,
  more: Omit<Command, 'description' | 'args'> & {
    rule?: [(args: z.output<z.ZodObject<Shape>>) => boolean, string];
  } = {},
): Command<z.ZodObject<Shape, z.core.$strict>> => {
  const args = z.strictObject(shape);
  return { description, args: more.rule ? args.refine(more.rule[0], more.rule[1]) : args, ...more };
};

const touchShape = {
  ...selectorShape,
  point: point.optional(),
  repeat: wholeIn(1, 1000).optional(),
  delay: wholeIn(0, 60_000).optional(),
  retryTapIfNoChange: flag,
  waitUntilVisible: flag,
  waitToSettleTimeoutMs: milliseconds,
};
const touch = (description: string): Command<z.ZodObject<typeof touchShape, z.core.$strict>> =>
  command(description, touchShape, {
    short: 'text',
    rule: [(args) => args.point !== undefined || namesSomething(args), NAME_SOMETHING],
  });
const bySelector = {
  short: 'text',
  rule: [namesSomething, NAME_SOMETHING] as [typeof namesSomething, string],
};

const app = { appId: text.optional() };
const permissions = z.record(
  z.string(),
  oneOf('allow', 'deny', 'unset', 'always', 'inuse', 'never', 'limited'),
);
const length = { length: wholeIn(1, 10_000).optional() };
const enabled = { value: oneOf('enabled', 'disabled') };
const visibility = { visible: selectorSchema.optional(), notVisible: selectorSchema.optional() };
const percentage = numberIn(0, 100).optional();
const file = { file: text.optional(), env: variables };
const path = text.min(1, 'must not be empty');
const sentence = text.trim().min(1, 'must not be empty');

export const conditionSchema = z.strictObject({
  ...visibility,
  true: text.optional(),
  platform: oneOf('android', 'ios', 'web').optional(),
  label: text.optional(),
  optional: flag,
});
export type Condition = z.infer<typeof conditionSchema>;

/** Maestro's commands, then ours. Validation, completion and the reference page derive from this. */
export const commands = {
  tapOn: touch('Tap an element or a point'),
  doubleTapOn: touch('Tap twice'),
  longPressOn: touch('Touch and hold'),
  swipe: command(
    'Swipe in a direction, from an element, or between two points',
    {
      direction: direction.optional(),
      from: z
        .preprocess((value) => (typeof value === 'string' ? { text: value } : value), touch('').args)
        .optional(),
      start: point.optional(),
      end: point.optional(),
      duration: wholeIn(0, 60_000).optional(),
      waitToSettleTimeoutMs: milliseconds,
    },
    {
      short: 'direction',
      rule: [
        (args) => (args.direction ? !args.start && !args.end : !args.from && Boolean(args.start && args.end)),
        'needs either a direction, or a start and an end',
      ],
    },
  ),
  scroll: command(
    'Scroll; the default direction is down',
    { direction: direction.optional() },
    { short: 'direction' },
  ),
  scrollUntilVisible: command('Scroll until an element shows', {
    element: selectorSchema,
    direction: direction.optional(),
    timeout: wholeIn(-86_400_000, 86_400_000).optional(),
    speed: numberIn(0, 100_000).optional(),
    visibilityPercentage: percentage,
    centerElement: flag,
    waitToSettleTimeoutMs: milliseconds,
  }),
  back: command('Go back', {}),
  pressKey: command('Press a key', { key: oneOf(...maestroKeys.keys()) }, { short: 'key' }),
  hideKeyboard: command('Hide the keyboard if it is shown', {}),

  inputText: command('Type into the focused field', { text }, { short: 'text' }),
  eraseText: command(
    'Delete characters; the default is 50',
    { charactersToErase: wholeIn(0, 1000).optional() },
    { short: 'charactersToErase' },
  ),
  copyTextFrom: command("Save an element's text as maestro.copiedText", selectorShape, bySelector),
  setClipboard: command('Set maestro.copiedText', { text }, { short: 'text' }),
  pasteText: command('Type maestro.copiedText', {}),
  inputRandomText: command('Type random letters; the default is 8', length, { short: 'length' }),
  inputRandomNumber: command('Type random digits; the default is 8', length, { short: 'length' }),
  inputRandomEmail: command('Type a random email address', {}),
  inputRandomPersonName: command('Type a random name', {}),
  inputRandomCityName: command('Type a random city', {}),
  inputRandomCountryName: command('Type a random country', {}),
  inputRandomColorName: command('Type a random colour', {}),

  assertVisible: command('Assert that an element is visible', selectorShape, {
    ...bySelector,
    isCheck: true,
  }),
  assertNotVisible: command('Assert that an element is not visible', selectorShape, {
    ...bySelector,
    isCheck: true,
  }),
  assertTrue: command(
    'Assert that an expression is true',
    { condition: text },
    { short: 'condition', isCheck: true },
  ),
  extendedWaitUntil: command(
    'Assert, with its own timeout',
    { ...visibility, timeout: milliseconds },
    {
      isCheck: true,
      rule: [(args) => Boolean(args.visible ?? args.notVisible), 'needs visible or notVisible'],
    },
  ),
  assertScreenshot: command(
    'Compare the screen with a saved screenshot',
    { path, cropOn: selectorSchema.optional(), thresholdPercentage: percentage },
    { short: 'path', isCheck: true },
  ),
  assertWithAI: command(
    'Let a model judge a statement about the screen',
    { assertion: sentence },
    { short: 'assertion', isCheck: true },
  ),
  assertNoDefectsWithAI: command('Let a model look for visual defects', {}, { isCheck: true }),
  extractTextWithAI: command(
    'Let a model read a text into a variable; the default is aiOutput',
    {
      query: sentence,
      outputVariable: text.regex(/^[A-Za-z_]\w*$/, 'must be a name such as orderNumber').optional(),
    },
    { short: 'query' },
  ),
  assertDarkMode: command('Assert that dark mode is on', {}, { isCheck: true }),
  assertLightMode: command('Assert that dark mode is off', {}, { isCheck: true }),
  waitForAnimationToEnd: command('Wait until the screen stops changing', { timeout: milliseconds }),

  launchApp: command(
    'Restart an app, with its permissions granted',
    {
      ...app,
      clearState: flag,
      clearKeychain: flag,
      stopApp: flag,
      permissions: permissions.optional(),
      arguments: z.record(z.string(), z.union([text, z.number(), z.boolean()])).optional(),
    },
    { short: 'appId' },
  ),
  stopApp: command('Force an app to stop', app, { short: 'appId' }),
  killApp: command('End the process of an app in the background', app, { short: 'appId' }),
  clearState: command("Erase an app's data", app, { short: 'appId' }),
  clearKeychain: command('Clears the keychain of an iOS simulator. Does nothing on other devices', {}),
  setPermissions: command("Grant or revoke an app's permissions", { ...app, permissions }),
  openLink: command('Open a link', { link: text, autoVerify: flag, browser: flag }, { short: 'link' }),

  setOrientation: command(
    'Rotate the screen',
    {
      orientation: z.preprocess(
        (value) => (typeof value === 'string' ? value.replace(/(?<=[a-z])(?=[A-Z])/, '_') : value),
        oneOf('portrait', 'landscape_left', 'landscape_right', 'upside_down'),
      ),
    },
    { short: 'orientation' },
  ),
  setAirplaneMode: command('Turn airplane mode on or off', enabled, { short: 'value' }),
  toggleAirplaneMode: command('Toggle airplane mode', {}),
  setDarkMode: command('Turn dark mode on or off', enabled, { short: 'value' }),
  toggleDarkMode: command('Toggle dark mode', {}),
  setLocation: command('Set a mock location', {
    latitude: numberIn(-90, 90),
    longitude: numberIn(-180, 180),
  }),
  travel: command('Move the mock location along points, in metres per second', {
    points: z.array(placeSchema).min(1),
    speed: numberIn(0.01, 1e9).optional(),
  }),
  addMedia: command('Put files into the gallery', { files: listOf(path) }, { short: 'files' }),
  takeScreenshot: command('Save a PNG', { path, cropOn: selectorSchema.optional() }, { short: 'path' }),
  startRecording: command('Start a video', { path }, { short: 'path' }),
  stopRecording: command('End the video', {}),

  runFlow: command('Run a file or commands, with an optional condition', file, {
    short: 'file',
    condition: 'when',
    runs: 'commands',
  }),
  repeat: command(
    'Repeat commands',
    { times: wholeIn(0, 1_000_000).optional() },
    { condition: 'while', runs: 'commands' },
  ),
  retry: command(
    'Run commands again if they fail, up to 3 times',
    { ...file, maxRetries: wholeIn(0, 1000).optional() },
    { runs: 'commands' },
  ),
  runScript: command(
    'Run a JavaScript file',
    { ...file, file: text },
    { short: 'file', condition: 'when', runs: 'script' },
  ),
  evalScript: command('Evaluate an expression', { script: text }, { short: 'script' }),

  goal: command(
    'Tapwarden only: let the agent do this step',
    {
      text: sentence,
      app: text.optional(),
      maxSteps: wholeIn(1, 1000).optional(),
      formData: variables,
    },
    { short: 'text' },
  ),
  manual: command(
    'Tapwarden only: a step for a tester, until its commands automate it',
    {
      action: sentence,
      data: text.optional(),
      expected: text.optional(),
      outdated: flag,
    },
    { short: 'action', runs: 'commands' },
  ),
  assertInFront: command('Tapwarden only: assert which app is in front', app, {
    short: 'appId',
    isCheck: true,
  }),
  done: command('Tapwarden only: end the flow here', { reason: text.optional() }, { short: 'reason' }),
};

export type CommandName = keyof typeof commands;
export type ArgsOf<Name extends CommandName> = z.output<(typeof commands)[Name]['args']>;

/** The commands that ask a model about a screenshot. */
export const modelCommands = ['assertWithAI', 'assertNoDefectsWithAI', 'extractTextWithAI'] as const;
export type ModelCommand = (typeof modelCommands)[number];

export const isCommand = (name: string): name is CommandName => Object.hasOwn(commands, name);
export const commandOf = (name: CommandName): Command => commands[name];

/** Every key that a command takes. */
export function optionsOf(name: CommandName): string[] {
  const { args, condition, runs } = commandOf(name);
  return [
    ...new Set([
      ...Object.keys(args.shape),
      ...(condition ? [condition] : []),
      ...(runs === 'commands' ? [runs] : []),
      'label',
      'optional',
    ]),
  ];
}

export const headerKeys = [
  'appId',
  'url',
  'name',
  'tags',
  'env',
  'onFlowStart',
  'onFlowComplete',
  'properties',
  'case',
  'data',
];
