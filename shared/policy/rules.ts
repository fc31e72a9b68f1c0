import { z } from 'zod';
import { actionNames } from '../actions/catalogue';

export const effectSchema = z.enum(['allow', 'ask', 'deny']);
export type RuleEffect = z.infer<typeof effectSchema>;

const part = z.string().trim().min(1).max(200).optional();

/** It applies when all of its parts match. A misspelt part would widen it, so unknown parts are refused. */
export const ruleSchema = z
  .strictObject({
    effect: effectSchema,
    action: z.enum(actionNames, 'must be the name of an action, such as tap').optional(),
    /** A package; `*` matches any characters. */
    app: part,
    /** Words in the label of what is touched. */
    label: part,
  })
  .refine(
    ({ action, app, label }) => (action ?? app ?? label) !== undefined,
    'a rule needs an action, an app or a label',
  );
export type Rule = z.infer<typeof ruleSchema>;

export function formatRule({ effect, action, app, label }: Rule): string {
  return `${effect} ${action ?? 'any action'}${label ? ` on "${label}"` : ''}${app ? ` in ${app}` : ''}`;
}
