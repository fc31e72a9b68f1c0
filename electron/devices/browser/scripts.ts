import { newError } from '#shared/errors';

const MAX_RESULT_LENGTH = 1_000_000;

/** A promise of what the body of an async function returns, as JSON that is at most just too long. */
export const scriptExpression = (script: string): string =>
  `(async () => {\n${script}\n})().then((value) => JSON.stringify(value ?? null)?.slice(0, ${MAX_RESULT_LENGTH + 1}))`;

export function checkedResult(json: unknown): string {
  if (typeof json !== 'string') return 'null';
  if (json.length <= MAX_RESULT_LENGTH) return json;
  throw newError.SCRIPT_FAILED(
    `The script returned more than ${MAX_RESULT_LENGTH} characters.`,
    'Return a smaller value.',
  );
}
