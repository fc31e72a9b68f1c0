import { Script } from 'node:vm';
import type { z } from 'zod';
import { messageOf, newError } from '#shared/errors';
import { selectorShape } from '#shared/flows/selector';
import { didYouMean } from '#shared/selectors/similarity';
import { quoted } from '#shared/text';
import { errorInFakerCalls } from '../scripting/faker';
import { expressionsIn } from '../scripting/template';

export interface ValidationIssue {
  path: PropertyKey[];
  message: string;
}

function issueOf(issue: z.core.$ZodIssue, subject: string, options: string[]): ValidationIssue {
  const { path } = issue;
  if (issue.code === 'unrecognized_keys') {
    const [key = ''] = issue.keys;
    const advice =
      didYouMean(key, path.length > 0 ? Object.keys(selectorShape) : options) ??
      'See docs/reference/flow-commands.md.';
    return { path: [...path, key], message: `${subject} has no option ${quoted(key)}. ${advice}` };
  }
  const isStructural = issue.code === 'invalid_type' && issue.message.startsWith('Invalid input');
  const cause = !isStructural
    ? issue.message
    : (issue.input ?? null) === null
      ? 'is missing'
      : `must be ${issue.expected === 'array' ? 'a list' : issue.expected === 'object' ? 'a map of options' : 'one value'}`;
  return { path, message: `${subject}${path.length > 0 ? `: ${path.join('.')}` : ''} ${cause}.` };
}

/** What is wrong before anything runs. A value with an expression can be judged only once that is filled in. */
export function issueAbout(
  value: unknown,
  schema: z.ZodType,
  subject: string,
  options: string[] = [],
): ValidationIssue | undefined {
  const issue = schema
    .safeParse(value, { reportInput: true })
    .error?.issues.find(
      (each) => each.code === 'unrecognized_keys' || !isExpression(valueAt(value, each.path)),
    );
  return issue && issueOf(issue, subject, options);
}

export function parsed<Schema extends z.ZodType>(
  value: unknown,
  schema: Schema,
  subject: string,
): z.output<Schema> {
  const result = schema.safeParse(value, { reportInput: true });
  if (result.success) return result.data;
  const [issue] = result.error.issues.map((issue) => issueOf(issue, subject, []));
  const given = valueAt(value, issue?.path ?? []);
  throw newError.INVALID_FLOW(
    issue?.message ?? '',
    typeof given === 'string' ? `Its value was ${quoted(given)}.` : '',
  );
}

export const isExpression = (value: unknown): boolean =>
  typeof value === 'string' && expressionsIn(value).length > 0;

const valueAt = (value: unknown, path: PropertyKey[]): unknown =>
  path.reduce(
    (inner, key) =>
      typeof inner === 'object' && inner !== null ? (inner as Record<PropertyKey, unknown>)[key] : inner,
    value,
  );

/** Compiles the code, and does not run it. */
export function errorInScript(code: string): { line: number; message: string } | undefined {
  for (const [before, line] of code.split('\n').entries()) {
    const message = errorInFakerCalls(line);
    if (message) return { line: before + 1, message };
  }
  try {
    new Script(code, { filename: 'script' });
    return undefined;
  } catch (error) {
    const [, line = 1] = /^script:(\d+)/.exec((error as Error).stack ?? '') ?? [];
    return { line: Number(line), message: `This is not valid JavaScript: ${messageOf(error)}.` };
  }
}
