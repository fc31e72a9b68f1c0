import type { DeviceAction } from '#shared/actions/catalogue';
import { keyOf } from '#shared/actions/keys';
import { numberedList } from '#shared/numbered-list';
import type { Check } from '#shared/screen/checks';

/** An element as a person names it: `the second "Add" next to "Tea"`. */
export interface Reference {
  label: string;
  /** The label with words such as "button" still on it, in case they are part of it. */
  whole: string;
  near?: string;
  /** Counts from 0; -1 is the last. */
  position?: number;
}

export type Intent =
  | { kind: 'open' | 'tap' | 'long_press' | 'reveal' | 'clear'; target: Reference }
  | { kind: 'toggle'; target: Reference; on: boolean }
  | { kind: 'type'; text: string; target?: Reference; clear: boolean }
  | { kind: 'check'; check: Check }
  | { kind: 'await'; text: string }
  | { kind: 'plain'; action: DeviceAction };

export type GoalInstruction = Intent & { words: string; optional: boolean };

interface ParsedGoal {
  instructions: GoalInstruction[];
  notUnderstood: string[];
}

// A single quote counts only at the edge of a word, so that "don't" opens nothing.
const QUOTED = /"([^"]*)"|[“„]([^“”]*)[”“]|(?<!\S)['‘](.*?)['’](?![\p{L}\p{N}])/gu;
// While a goal is split and matched, a quotation is a number between two private-use characters.
const HELD = /\ue000(\d+)\ue001/g;
const VERBS =
  'open|launch|start|go|tap|click|press|select|choose|long|type|enter|set|fill|clear|turn|switch|toggle|enable|' +
  'disable|tick|untick|uncheck|scroll|swipe|wait|hide|check|verify|make sure|ensure|assert|expect';
const BETWEEN = new RegExp(
  String.raw`\n|[,;.!](?=\s|$)|;|,(?=(?:${VERBS})\b)|\s(?:and\s+)?then\s|\sand\s+(?=(?:${VERBS})\b)`,
  'i',
);
const FILLER = /^(?:\s|[-*•]\s|\d+[.)]\s|(?:and|then|first|next|finally|now|please)\b)+/i;
const IF_THERE = /\s+if (?:it is |it's |it )?(?:appears|shows|shown|present|visible|there)$/i;
const POSITIONS: Record<string, number> = { first: 0, second: 1, third: 2, fourth: 3, fifth: 4, last: -1 };

const STATES: [RegExp, Check['is']][] = [
  [
    /^(not (visible|shown|displayed|there|present|listed|on (the )?screen)|gone|hidden|absent)$/,
    'not visible',
  ],
  [/^(visible|shown|displayed|there|present|listed|on (the )?screen)$/, 'visible'],
  [/^((turned |switched )?on|checked|ticked|not off)$/, 'on'],
  [/^((turned |switched )?off|unchecked|unticked|not (on|checked|ticked))$/, 'off'],
  [/^enabled$/, 'enabled'],
  [/^(disabled|not enabled)$/, 'disabled'],
  [/^selected$/, 'selected'],
  [/^focused$/, 'focused'],
  [/^in (front|the foreground)$/, 'in front'],
];

/** Splits a goal into instructions. It knows English commands, and nothing about any app. */
export function parseGoal(goal: string): ParsedGoal {
  const quotations: { written: string; inner: string }[] = [];
  const masked = goal
    .replace(/[\ue000\ue001]/g, '')
    .replace(QUOTED, (written, ...groups: (string | undefined)[]) => {
      quotations.push({ written, inner: groups[0] ?? groups[1] ?? groups[2] ?? '' });
      return `\ue000${quotations.length - 1}\ue001`;
    });
  const restore = (text: string, form: 'written' | 'inner'): string =>
    text.replace(HELD, (_, position: string) => quotations[Number(position)]?.[form] ?? '');

  const parsed: ParsedGoal = { instructions: [], notUnderstood: [] };
  const { intro, items } = numberedList(masked);
  for (const part of [intro, ...items.map(({ text }) => text)].flatMap((text) => text.split(BETWEEN))) {
    const clause = part.replace(FILLER, '').replace(/\s+/g, ' ').trim();
    if (clause === '') continue;
    const words = restore(clause, 'written');
    const intent = intentOf(clause.replace(IF_THERE, ''), (text) => restore(text, 'inner'));
    if (intent) parsed.instructions.push({ ...intent, words, optional: IF_THERE.test(clause) });
    else parsed.notUnderstood.push(words);
  }
  return parsed;
}

type Unquote = (text: string) => string;
type InstructionRule = [
  pattern: RegExp,
  build: (first: string, second: string, unquote: Unquote) => Intent | undefined,
];

const plain = (action: DeviceAction): Intent => ({ kind: 'plain', action });
const on =
  (kind: 'open' | 'tap' | 'long_press' | 'reveal' | 'clear'): InstructionRule[1] =>
  (name, _, unquote) => ({ kind, target: referenceTo(name, unquote) });
const toggle = (name: string, turnOn: boolean, unquote: Unquote): Intent => ({
  kind: 'toggle',
  target: referenceTo(name, unquote),
  on: turnOn,
});
const typing = (text: string, field: string, clear: boolean, unquote: Unquote): Intent | undefined =>
  unquote(text) === ''
    ? undefined
    : { kind: 'type', text: unquote(text), target: field ? referenceTo(field, unquote) : undefined, clear };
type Direction = 'up' | 'down' | 'left' | 'right';

/** The first rule that matches and builds something wins. */
const rules: InstructionRule[] = [
  [/^(?:go |press |navigate )?back$/i, () => plain({ action: 'back' })],
  [/^(?:go |press |go to (?:the )?)?home(?: screen)?$/i, () => plain({ action: 'home' })],
  [/^(?:press |hit )?(?:enter|return)$/i, () => plain({ action: 'enter' })],
  [/^press (?:the )?(.+) key$/i, (key) => (keyOf(key) ? plain({ action: 'press', key }) : undefined)],
  [/^(?:hide|close|dismiss) (?:the )?keyboard$/i, () => plain({ action: 'hide_keyboard' })],
  [/^scroll (?:(?:up|down) )?(?:to|until you see) (.+)$/i, on('reveal')],
  [
    /^(scroll|swipe) (up|down|left|right)$/i,
    (verb, direction) =>
      plain({
        action: verb.toLowerCase() as 'scroll' | 'swipe',
        direction: direction.toLowerCase() as Direction,
      }),
  ],
  [/^wait$/i, () => plain({ action: 'wait' })],
  [
    /^wait (?:for )?(\d+(?:\.\d+)?) ?(ms|s|secs?|seconds?)$/i,
    (amount, unit) => {
      const ms = Math.round(Number(amount) * (unit.toLowerCase() === 'ms' ? 1 : 1000));
      return ms <= 60_000 ? plain({ action: 'wait', duration_ms: ms }) : undefined;
    },
  ],
  [
    /^wait (?:for|until) (?!\d+ ?(?:ms|s|secs?|seconds?|minutes?)$)(.+?)(?: appears| is (?:visible|shown))?$/i,
    (text, _, unquote) => ({ kind: 'await', text: unquote(text) }),
  ],
  [
    /^(?:check that|(?:verify|make sure|ensure|assert|expect)(?: that)?) (.+)$/i,
    (claim, _, unquote) =>
      checkOf(claim, unquote) ??
      (/^\ue000\d+\ue001$/.test(claim) ? checkOf(`${claim} is visible`, unquote) : undefined),
  ],
  [
    /^check (?!that )(.+)$/i,
    (claim, _, unquote) =>
      checkOf(claim, unquote) ?? (/ (is|are) /.test(claim) ? undefined : toggle(claim, true, unquote)),
  ],
  [
    /^(?:turn|switch|toggle) (on|off) (.+)$/i,
    (state, name, unquote) => toggle(name, /on/i.test(state), unquote),
  ],
  [
    /^(?:turn|switch|toggle|set) (.+?) (?:to )?(on|off)$/i,
    (name, state, unquote) => toggle(name, /on/i.test(state), unquote),
  ],
  [
    /^(enable|disable|tick|untick|uncheck) (.+)$/i,
    (verb, name, unquote) => toggle(name, /^(enable|tick)/i.test(verb), unquote),
  ],
  [/^(?:type|enter) (.+) (?:in|into) (.+)$/i, (text, field, unquote) => typing(text, field, false, unquote)],
  [/^(?:type|enter) (.+)$/i, (text, _, unquote) => typing(text, '', false, unquote)],
  [
    /^(?:set|fill(?: in)?) (.+?) (?:to|with) (.+)$/i,
    (field, text, unquote) => typing(text, field, true, unquote),
  ],
  [/^clear (.+)$/i, on('clear')],
  [/^(?:long[ -]?(?:press|tap)|hold)(?: on)? (.+)$/i, on('long_press')],
  [/^(?:open|launch|start|go to) (.+)$/i, on('open')],
  [/^(?:tap|click|press|select|choose|toggle)(?: on)? (.+)$/i, on('tap')],
];

function intentOf(clause: string, unquote: Unquote): Intent | undefined {
  for (const [pattern, build] of rules) {
    const match = pattern.exec(clause);
    const intent = match && build(match[1] ?? '', match[2] ?? '', unquote);
    if (intent) return intent;
  }
  return undefined;
}

function checkOf(claim: string, unquote: Unquote): Intent | undefined {
  const shown = /^(?:the screen|the page|it) (?:shows|says|contains) (.+)$|^(.+) appears$/i.exec(claim);
  const [, subject = '', state = ''] = /^(.+) (?:is|are) (.+)$/i.exec(claim) ?? [];
  const is = shown ? 'visible' : STATES.find(([pattern]) => pattern.test(state.toLowerCase()))?.[1];
  const text = referenceTo(shown?.[1] ?? shown?.[2] ?? subject, unquote);
  // A check names its subject by text alone; dropping "next to …" would let another element pass it.
  if (!is || text.near !== undefined || text.position !== undefined || text.label.trim() === '')
    return undefined;
  return { kind: 'check', check: { text: text.label, is } };
}

function referenceTo(phrase: string, unquote: Unquote): Reference {
  const [name = '', near] = phrase.split(/ (?:next to|beside|near) /i);
  const [, ordinal, whole = name] =
    /^the (?:(first|second|third|fourth|fifth|last) (?=\ue000))?(.+)$/i.exec(name) ?? [];
  const label = whole.replace(
    / (?:button|switch|toggle|field|box|checkbox|tab|icon|link|option|row|app)$/i,
    '',
  );
  return {
    label: unquote(label),
    whole: unquote(whole),
    near: near === undefined ? undefined : unquote(near),
    position: ordinal === undefined ? undefined : POSITIONS[ordinal.toLowerCase()],
  };
}
