import { definitionOf } from '../actions/catalogue';
import { actionNamed } from '../actions/parse';
import { fingerprintIn } from '../selectors/fingerprint';
import { quoted } from '../text';
import { commandOf, isCommand } from './commands';
import type { OutlineStep } from './outline';
import { formatSelector, selectorSchema, selectorShape } from './selector';
import { isValues, type Values } from './values';
import { inlineYaml } from './yaml-writer';

/** A step in plain language. `detail` is the selector, where the words use the element's recorded label instead. */
export interface StepWords {
  words: string;
  detail?: string;
}

const VERBS: Partial<Record<string, [before: string, after?: string]>> = {
  tapOn: ['Tap'],
  doubleTapOn: ['Double-tap'],
  longPressOn: ['Long-press'],
  assertVisible: ['Assert that', 'is visible'],
  assertNotVisible: ['Assert that', 'is not visible'],
  copyTextFrom: ['Copy the text of'],
};

const shown = (value: unknown): string => (typeof value === 'string' ? value : inlineYaml(value));

function targetOf(value: unknown): string {
  if (!isValues(value)) return quoted(shown(value));
  const own = Object.fromEntries(Object.entries(value).filter(([key]) => key in selectorShape));
  const selector = selectorSchema.safeParse(own).data;
  if (selector) return formatSelector(selector);
  return value.point === undefined ? shown(value) : `the point ${shown(value.point)}`;
}

function conditionOf(condition: unknown): string {
  const {
    visible,
    notVisible,
    platform,
    true: expression,
  } = isValues(condition) ? condition : ({} as Values);
  return [
    visible ? `${targetOf(visible)} is visible` : [],
    notVisible ? `${targetOf(notVisible)} is not visible` : [],
    platform ? `the platform is ${shown(platform)}` : [],
    expression ? `${shown(expression)} is true` : [],
  ]
    .flat()
    .join(' and ');
}

const timeoutOf = ({ timeout }: Values): string =>
  Number(timeout) ? `, for up to ${Number(timeout) / 1000} s` : '';

const sentences: Partial<Record<string, (args: Values) => string>> = {
  launchApp: ({ appId, clearState, stopApp }) =>
    `${stopApp === 'false' ? 'Switch to' : 'Start'} ${shown(appId ?? 'the app')}${clearState === 'true' ? ' with its data erased' : ''}`,
  stopApp: ({ appId }) => `Stop ${shown(appId ?? 'the app')}`,
  clearState: ({ appId }) => `Erase the data of ${shown(appId ?? 'the app')}`,
  inputText: ({ text }) =>
    `Type ${shown(text).replace(/^\$\{secret\.(\w+)\}$|^[^]*$/, (all, name?: string) => (name ? `the secret ${name}` : quoted(all)))}`,
  eraseText: ({ charactersToErase: length }) =>
    length ? `Erase ${shown(length)} characters` : 'Erase the text',
  pressKey: ({ key }) => `Press ${shown(key)}`,
  openLink: ({ link }) => `Open ${shown(link)}`,
  open_url: ({ url, fresh }) => `Open ${shown(url)}${fresh === 'true' ? ' with its data erased' : ''}`,
  scroll: ({ direction }) => `Scroll ${shown(direction ?? 'down').toLowerCase()}`,
  swipe: ({ direction, start, end }) =>
    direction ? `Swipe ${shown(direction).toLowerCase()}` : `Swipe from ${shown(start)} to ${shown(end)}`,
  scrollUntilVisible: ({ element, direction }) =>
    `Scroll ${shown(direction ?? 'down').toLowerCase()} to ${targetOf(element)}`,
  extendedWaitUntil: (args) => `Wait until ${conditionOf(args)}${timeoutOf(args)}`,
  assertTrue: ({ condition }) => `Assert that ${shown(condition)} is true`,
  assertWithAI: ({ assertion }) => `Let a model judge: ${shown(assertion)}`,
  extractTextWithAI: ({ query, outputVariable }) =>
    `Let a model read into ${shown(outputVariable ?? 'aiOutput')}: ${shown(query)}`,
  assertInFront: ({ appId }) => `Assert that ${shown(appId ?? 'the app')} is in front`,
  takeScreenshot: ({ path }) => `Save the screenshot ${shown(path)}`,
  runFlow: ({ file, when }) =>
    `${when ? `If ${conditionOf(when)}, run` : 'Run'} ${file ? `the sub-flow ${shown(file)}` : 'these steps'}`,
  runScript: ({ file }) => `Run the script ${shown(file)}`,
  repeat: ({ times, while: condition }) =>
    `Repeat these steps${times ? ` ${shown(times)} times` : ''}${condition ? ` while ${conditionOf(condition)}` : ''}`,
  retry: ({ file }) => `Run ${file ? shown(file) : 'these steps'}, and retry after a failure`,
  goal: ({ text }) => `Let the agent do this: ${shown(text)}`,
};

/** The words for a step about an element whose selector has no text, from the label that was recorded with it. */
function byLabel(name: string, args: Values, source: string): StepWords | undefined {
  const { role, label = '' } = fingerprintIn(source) ?? {};
  const isToggleGuard = name === 'runFlow' && isValues(args.when) && [args.commands].flat().length === 1;
  const selector = isToggleGuard
    ? (args.when as Values).notVisible
    : name === 'extendedWaitUntil'
      ? args.visible
      : args;
  if (label === '' || !isValues(selector) || selector.text !== undefined) return undefined;
  const element = `the ${role ?? ''} ${quoted(label)}`;
  const state = { true: 'on', false: 'off' }[String(selector.checked)];
  const [before, after = ''] = VERBS[name] ?? [];
  if (isToggleGuard)
    return state === undefined ? undefined : { words: `Unless ${element} is ${state} already` };
  const detail = targetOf(selector);
  if (name === 'extendedWaitUntil')
    return { words: `Wait until ${element} is visible${timeoutOf(args)}`, detail };
  if (before === undefined) return undefined;
  return {
    words: `${before} ${element} ${name === 'assertVisible' && state ? `is ${state}` : after}`.trim(),
    detail,
  };
}

/** `source` is the step's YAML, whose comment may have the label that its element had. */
export function wordsOfStep(step: Pick<OutlineStep, 'name' | 'value'>, source: string): StepWords {
  const { name, value } = step;
  const short = isCommand(name) ? commandOf(name).short : undefined;
  const args: Values = isValues(value) ? value : value && short ? { [short]: value } : {};
  const own = byLabel(name, args, source) ?? byCommand(step, args);
  return typeof args.label === 'string' ? { words: args.label, detail: own.words } : own;
}

function byCommand({ name, value }: Pick<OutlineStep, 'name' | 'value'>, args: Values): StepWords {
  if (name === 'manual') {
    const [words, expected] = [shown(args.action ?? ''), shown(args.expected ?? '')];
    return { words, detail: words.endsWith(expected) ? undefined : `Expected: ${expected}` };
  }
  const [before, after = ''] = VERBS[name] ?? [];
  if (before !== undefined) return { words: `${before} ${targetOf(args)} ${after}`.trim() };
  const action = actionNamed(name);
  const description = isCommand(name)
    ? commandOf(name).description
    : action && definitionOf(action).description;
  const sentence = sentences[name]?.(args);
  const words = sentence ?? description?.replace(/;.*/, '') ?? name;
  return { words, detail: sentence === undefined && value ? shown(value) : undefined };
}
