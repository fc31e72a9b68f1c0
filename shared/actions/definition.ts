import { z } from 'zod';
import type { Capability } from '../capabilities';
import type { BuiltInRule } from '../policy/built-in-rules';
import { chordOf } from './keys';

/**
 * What the gate resolves before the action runs. `nothing` still changes the screen; `device` has nothing
 * to do with the screen, which is then neither woken nor read for it.
 */
type TargetKind = 'pointer' | 'field' | 'list' | 'window' | 'nothing' | 'device';

/** What the policy looks at: the control that is touched, the form that a key may submit, or nothing. */
export type Risk = 'target' | 'submit' | 'none' | { always: string; rule: BuiltInRule };

export interface ActionDefinition<Args extends z.ZodObject = z.ZodObject> {
  description: string;
  /** In its place, for a device with no elements to name. */
  descriptionWithoutTree?: string;
  args: Args;
  targetKind: TargetKind;
  /** It reads or waits, and changes nothing in an app. */
  onlyReads?: true;
  risk: Risk;
  /** What the device must have for it, and for single arguments. */
  requires?: Capability[];
  argsRequire?: Record<string, Capability>;
  /** What not every run has. */
  needs?: 'clipboard' | 'model' | 'person';
  /** The action, or these arguments of it, would only lengthen a planner's prompt. */
  notOffered?: true | string[];
  /** Other tools' names for it: accepted everywhere, never offered to a model. */
  aliases?: string[];
  /** Other names for its arguments. */
  argAliases?: Record<string, string>;
  /** The ways to give its arguments by position on the command line. */
  positional?: string[][];
  format(args: z.infer<Args>, target: string): string;
}

export const define = <Args extends z.ZodObject>(
  definition: ActionDefinition<Args>,
): ActionDefinition<Args> => definition;

/** A refinement stays out of JSON Schema, where some providers reject a pattern that names the NUL character. */
export const withoutNul = z.string().refine((text) => !text.includes('\0'), 'must not contain a NUL');

export const name = withoutNul.trim().min(1).max(1000);
export const duration = z.int().min(0).max(60_000);
export const noArgs = z.object({});
export const pixel = z.int().min(0);
export const index = z.int().min(1).optional().describe('element number on the screen');
export const id = name.optional().describe('resource id');
export const key = z
  .union([name, z.int()])
  .refine((given) => chordOf(given) !== undefined, "not a known key name; give Android's number for it")
  .describe('name or Android key code, after any of ctrl+, shift+, alt+ and meta+');
export const point = {
  x: pixel.optional().describe('pixels from the left'),
  y: pixel.optional().describe('pixels from the top'),
};
