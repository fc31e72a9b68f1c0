import { formatCheck } from '#shared/screen/checks';
import type { Screen } from '#shared/screen/model';
import { screenText } from '#shared/screen/text';
import { count, oneLine, shorten } from '#shared/text';
import { promptTokens } from '../../../models/budget';
import type { Message } from '../../../models/client';
import type { Task, DeviceContext } from '../../planner';
import { instructions, type PromptForm } from './instructions';
import type { HistoryEntry, Memory } from './memory';

interface PromptInput extends Pick<Task, 'goal' | 'checks' | 'allowedApps'>, DeviceContext {
  form: PromptForm;
  memory: Memory;
  changes?: string;
  /** Remarks on this turn alone. */
  remarks: string[];
  advice?: string;
  screen: Screen;
  hasImage: boolean;
}

interface PromptLimits {
  tokens: number;
  steps: number;
  elements?: number;
}

// An older result is cut to this; the last one is given whole.
const MAX_OLD_RESULT_LENGTH = 300;
const MIN_SCREEN_TOKENS = 600;
const MAX_THINK_LENGTH = 400;
/** How many older steps are summarised for each step that is given whole. */
const SUMMARISED_PER_STEP = 5;

export const asData = (text: string): string => text.replace(/<(\/?\s*screen\s*)>/gi, '‹$1›');
const section = (heading: string, lines: string[]): string[] =>
  lines.length > 0 ? [`${heading}\n${lines.map((line) => `- ${asData(oneLine(line))}`).join('\n')}`] : [];

function historyLine(entry: HistoryEntry, isLast: boolean): string {
  if ('kind' in entry && entry.kind === 'hint') return `The engineer said: ${oneLine(entry.text)}`;
  const message = isLast ? entry.message : shorten(entry.message, MAX_OLD_RESULT_LENGTH);
  // A result may contain a page's text, which must not look like a line of the prompt.
  const result = asData(message.includes('\n') ? JSON.stringify(message) : message);
  const words = asData(entry.words);
  if ('kind' in entry) return `The engineer did this manually. ${words}: ${result}`;
  const action = entry.edited ? `The engineer changed your action to this. ${words}` : words;
  if (entry.status === 'ok') return `${action}: ${result}`;
  if (entry.status === 'refused') return `${action}: FAILED. ${result}`;
  if (entry.status === 'withdrawn') return `${action}: not done, because the engineer intervened.`;
  return `${action}: REJECTED by the engineer and not done.${message ? ` Their reason: ${oneLine(message)}` : ''}`;
}

/** Older steps, without their results or reasoning. Equal steps in a row are counted. */
export function summarise(history: HistoryEntry[]): string {
  const groups: { words: string; times: number }[] = [];
  for (const entry of history) {
    if (!('words' in entry)) continue;
    const isUndone = 'status' in entry && entry.status !== 'ok';
    const words = asData(shorten(oneLine(entry.words), 100)) + (isUndone ? ' (not done)' : '');
    const last = groups.at(-1);
    if (last?.words === words) last.times++;
    else groups.push({ words, times: 1 });
  }
  return groups.map(({ words, times }) => (times > 1 ? `${words} (${times} times)` : words)).join('; ');
}

export function historyLines(
  { history, forgotten }: Pick<Memory, 'history' | 'forgotten'>,
  steps: number,
  hasReasoning: boolean,
): string[] {
  const older = history.slice(0, -steps);
  const summarised = older.slice(-steps * SUMMARISED_PER_STEP);
  const [leftOut, before] = [forgotten + older.length - summarised.length, forgotten + older.length];
  return [
    ...(leftOut > 0 ? [`(${count(leftOut, 'earlier step')} left out)`] : []),
    ...(summarised.length > 0 ? [`${leftOut + 1} to ${before}, in short: ${summarise(summarised)}`] : []),
    ...history
      .slice(-steps)
      .flatMap((entry, offset) => [
        `${before + offset + 1}. ${historyLine(entry, entry === history.at(-1))}`,
        ...(hasReasoning && 'think' in entry && entry.think
          ? [`   You thought: ${asData(shorten(oneLine(entry.think), MAX_THINK_LENGTH))}`]
          : []),
      ]),
  ];
}

/** What changes least comes first, so that providers can cache the start of the prompt. */
function compose(material: PromptInput, steps: number, screen: string, fewExamples: boolean): Message[] {
  const { goal, checks, allowedApps, date, memory, changes, remarks, advice, hasImage } = material;
  const { hints, facts, plan } = memory;
  // A small model copied its earlier reasoning word for word, and its context is short.
  const lines = historyLines(memory, steps, material.form !== 'short');
  const content = [
    `Goal: ${goal}`,
    ...section('When you say done, these are checked on the screen:', checks.map(formatCheck)),
    ...section('Stay in these apps:', allowedApps),
    ...(date ? [`The device's date as the run began: ${date}`] : []),
    ...section('The engineer has told you:', hints),
    ...section('You noted:', facts),
    `Steps so far:\n${lines.join('\n') || 'None.'}`,
    ...section('Your plan:', plan),
    ...(changes && material.form !== 'short' ? [`What changed on the screen: ${asData(changes)}`] : []),
    `<screen>\n${asData(screen)}\n</screen>`,
    ...(hasImage
      ? [
          `The screenshot shows this screen with the indices marked. Give any x and y in its pixels: it is ${material.screen.width}x${material.screen.height}.`,
        ]
      : []),
    ...remarks,
    ...(advice ? [`WARNING: ${asData(advice)}`] : []),
    // A small model forgets the goal by the end of the screen.
    `The goal was: ${shorten(oneLine(goal), 300)}\nIf the steps so far have reached it, say done. If not, give the next action.`,
  ].join('\n\n');
  return [
    { role: 'system', content: instructions(material, material.form, fewExamples) },
    { role: 'user', content },
  ];
}

/** If the context is short, old steps are dropped first, then examples, and then the screen's plain text. */
export function buildPrompt(material: PromptInput, room: PromptLimits): Message[] {
  let [steps, screen] = [room.steps, screenText(material.screen, { elements: room.elements })];
  for (let [characters, fewExamples] = [screen.length, false]; ;) {
    const messages = compose(material, steps, screen, fewExamples);
    if (
      promptTokens(messages, material.hasImage) <= room.tokens ||
      (fewExamples && characters < MIN_SCREEN_TOKENS)
    )
      return messages;
    if (steps > 3) steps = Math.ceil(steps / 2);
    else if (!fewExamples) fewExamples = true;
    else screen = screenText(material.screen, { characters: (characters *= 0.8), elements: room.elements });
  }
}
