import type { Action } from '#shared/actions/catalogue';
import { parseAction } from '#shared/actions/parse';
import { newError } from '#shared/errors';
import type { ToolCall } from '../../../models/client';
import { argumentsIn, objectWith, withoutReasoning } from '../../../models/json-reply';

export const MAX_ACTIONS_PER_TURN = 10;

export interface Move {
  action: Action;
  think?: string;
}

export interface ModelReply extends Move {
  /** Further actions on the same screen. */
  next: Move[];
  notes: string[];
  plan?: string[];
}

const isText = (value: unknown): value is string => typeof value === 'string' && value.trim() !== '';

/** Finds the actions in a reply, past reasoning, code fences and prose. Broken JSON is never guessed at. */
export function parseReply(text: string, calls: ToolCall[] = []): ModelReply {
  const [first, ...others] = calls.map((call) => ({ ...argumentsIn(call), action: call.name }));
  const object: Record<string, unknown> = first ?? objectWith('action', text);
  // A small model may use this key for a remark.
  const rest = first
    ? others
    : Array.isArray(object.next)
      ? object.next.map((item) => ({ ...item }) as object)
      : [];
  if (rest.length >= MAX_ACTIONS_PER_TURN)
    throw newError.INVALID_ACTION(`The reply has over ${MAX_ACTIONS_PER_TURN} actions.`, 'Give fewer.');
  const all = [object, ...rest] as Record<string, unknown>[];
  const { action, think = first && [withoutReasoning(text).trim()].find(isText) } = moveOf(object);
  const plans = all.map(({ plan }) => [plan].flat().filter(isText));
  return {
    action,
    think,
    next: all.slice(1).map(moveOf),
    notes: all.map(({ note }) => note).filter(isText),
    plan: plans.find(({ length }) => length > 0),
  };
}

/** For a model that was offered tools. An action that it writes as JSON is accepted too. */
export function parseToolReply(text: string, calls: ToolCall[]): ModelReply {
  if (calls.length === 0 && !withoutReasoning(text).includes('"action"'))
    throw newError.INVALID_ACTION('The reply called no tool.', 'Call at least one. To finish, call done.');
  return parseReply(text, calls);
}

function moveOf(object: Record<string, unknown>): Move {
  const action = parseAction(object);
  return { action, think: [object.think, action.action === 'done' ? undefined : object.reason].find(isText) };
}
