import type { ActionName } from '#shared/actions/catalogue';
import type { PromptForm } from './instructions';

/** A small model can repeat a few words until the reply's limit, which takes minutes on a CPU. */
export const explanationSchema = (form: PromptForm): object =>
  form === 'short' ? { type: 'string', maxLength: 300 } : { type: 'string' };

/** For a reply in JSON. Only the action is listed: a grammar would force any listed arguments into one order. */
export const replySchema = (actions: ActionName[], form: PromptForm): object => ({
  type: 'object',
  properties: { think: explanationSchema(form), action: { type: 'string', enum: actions } },
  required: ['think', 'action'],
  additionalProperties: true,
});
