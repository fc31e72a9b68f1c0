import type { Action } from '#shared/actions/catalogue';
import { parseAction } from '#shared/actions/parse';
import { objectWith } from '../../../models/json-reply';

interface ModelReply {
  action: Action;
  think?: string;
  plan?: string[];
}

/** Finds the one action in a reply, past think tags, code fences and prose. Broken JSON is never guessed at. */
export function parseReply(text: string): ModelReply {
  const object = objectWith('action', text);
  const action = parseAction(object);
  const think = [object.think, action.action === 'done' ? undefined : object.reason].find(isText);
  const plan = [object.plan].flat().filter(isText);
  return { action, think, plan: plan.length > 0 ? plan : undefined };
}

const isText = (value: unknown): value is string => typeof value === 'string' && value.trim() !== '';
