import { z } from 'zod';
import { commandOf, isCommand } from '../flows/commands';
import { isValues } from '../flows/values';

export const verdictSchema = z.enum(['passed', 'failed', 'blocked']);

/** A step as a tester sees it. */
export const manualStepSchema = z.object({
  action: z.string(),
  data: z.string().optional(),
  expected: z.string().optional(),
  /** Of the case, on its first step. */
  preconditions: z.string().optional(),
  /** `partial` has run, and did not assert the expected result. `outdated` was made for another text, and has not run. */
  automation: z.enum(['partial', 'outdated']).optional(),
  /** What came of the last attempt by the agent or the outdated automation. */
  tried: z.string().optional(),
});
export type ManualStep = z.infer<typeof manualStepSchema>;

export type Automation = 'none' | 'partial' | 'outdated' | 'full';

/** Whether a list of commands, as it is written, may assert something. A sub-flow is taken to do so. */
const hasAssertion = (commands: unknown): boolean =>
  [commands].flat().some((command) => {
    const [name = '', value] = isValues(command) ? (Object.entries(command)[0] ?? []) : [String(command)];
    if (isValues(value) && value.optional === 'true') return false;
    if (isValues(value) && value.commands) return hasAssertion(value.commands);
    return isCommand(name) && (commandOf(name).isCheck ?? commandOf(name).runs === 'commands');
  });

/** How far a manual step is automated. `options` are as they are written. */
export function automationOf(options: unknown): Automation {
  if (!isValues(options) || !Array.isArray(options.commands) || options.commands.length === 0) return 'none';
  if (options.outdated === 'true') return 'outdated';
  return options.expected && !hasAssertion(options.commands) ? 'partial' : 'full';
}
