import type { ActionName } from '#shared/actions/catalogue';
import { formatCheck } from '#shared/screen/checks';
import type { Screen } from '#shared/screen/model';
import { screenText } from '#shared/screen/text';
import { count, oneLine, shorten } from '#shared/text';
import { promptTokens } from '../../../models/budget';
import type { Message } from '../../../models/chat';
import type { Intervention } from '../../../session/run-control';
import type { Task, Feedback, DeviceContext } from '../../planner';
import { instructions } from './instructions';

interface PromptInput extends Pick<Task, 'goal' | 'checks' | 'allowedApps'>, DeviceContext {
  hints: string[];
  facts: string[];
  plan: string[];
  history: (Feedback | Intervention)[];
  /** How many entries came before those of `history`. */
  forgotten: number;
  changes?: string;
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

/** Only the action is listed: a grammar would force any listed arguments into one order. */
export const replySchema = (actions: ActionName[]): object => ({
  type: 'object',
  properties: { think: { type: 'string' }, action: { type: 'string', enum: actions } },
  required: ['think', 'action'],
  additionalProperties: true,
});

const asData = (text: string): string => text.replace(/<(\/?\s*screen\s*)>/gi, '‹$1›');
const section = (heading: string, lines: string[]): string[] =>
  lines.length > 0 ? [`${heading}\n${lines.map((line) => `- ${oneLine(line)}`).join('\n')}`] : [];

function historyLine(entry: Feedback | Intervention, isLast: boolean): string {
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

/** What changes least comes first, so that providers can cache the start of the prompt. */
function compose(material: PromptInput, steps: number, screen: string): Message[] {
  const { goal, checks, allowedApps, date, hints, facts, plan, history, changes, advice, hasImage } =
    material;
  const shown = history.slice(-steps);
  const forgotten = material.forgotten + history.length - shown.length;
  const lines = shown.map(
    (entry, offset) => `${forgotten + offset + 1}. ${historyLine(entry, entry === history.at(-1))}`,
  );
  if (forgotten > 0) lines.unshift(`(${count(forgotten, 'earlier step')} left out)`);
  const content = [
    `Goal: ${goal}`,
    ...section('When you say done, these are checked on the screen:', checks.map(formatCheck)),
    ...section('Stay in these apps:', allowedApps),
    ...(date ? [`The device's date as the run began: ${date}`] : []),
    ...section('The engineer has told you:', hints),
    ...section('You noted:', facts),
    `Steps so far:\n${lines.join('\n') || 'None.'}`,
    ...section('Your plan:', plan),
    ...(changes ? [`What changed on the screen: ${asData(changes)}`] : []),
    `<screen>\n${asData(screen)}\n</screen>`,
    ...(hasImage
      ? [
          `The screenshot shows this screen with the indices marked. Give any x and y in its pixels: it is ${material.screen.width}x${material.screen.height}.`,
        ]
      : []),
    ...(advice ? [`WARNING: ${asData(advice)}`] : []),
    // A small model forgets the goal by the end of the screen.
    `The goal was: ${shorten(oneLine(goal), 300)}\nIf the steps so far have reached it, say done. If not, give the next action.`,
  ].join('\n\n');
  return [
    { role: 'system', content: instructions(material) },
    { role: 'user', content },
  ];
}

/** If the context is short, old steps are dropped first, and then the screen's plain text. */
export function buildPrompt(material: PromptInput, room: PromptLimits): Message[] {
  let [steps, screen] = [room.steps, screenText(material.screen, { elements: room.elements })];
  for (let characters = screen.length; ;) {
    const messages = compose(material, steps, screen);
    if (
      promptTokens(messages, material.hasImage) <= room.tokens ||
      (steps <= 3 && characters < MIN_SCREEN_TOKENS)
    )
      return messages;
    if (steps > 3) steps = Math.ceil(steps / 2);
    else screen = screenText(material.screen, { characters: (characters *= 0.8), elements: room.elements });
  }
}
