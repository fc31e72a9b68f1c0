import { z } from 'zod';
import { oneLine, shorten } from '#shared/text';

/** The Portal was unreachable or refused. The message is the Portal's own, if it sent one. */
export class PortalError extends Error {}

/** A Portal's own words for a path that it lacks. Before 0.4.8 its replies also had no `result`. */
export const TOO_OLD = 'Unknown endpoint';

const envelopeSchema = z.object({
  status: z.string(),
  error: z.string().optional(),
  result: z.unknown().optional(),
});

function parsed<T>(schema: z.ZodType<T>, value: unknown): T {
  try {
    // A structure may come inside a string.
    return schema.safeParse(value).data ?? schema.parse(JSON.parse(String(value)));
  } catch {
    const text = typeof value === 'string' ? ` (${shorten(oneLine(value), 60)})` : '';
    throw new PortalError(`Its reply is not what a Portal sends${text}`);
  }
}

export function unwrap<T>(reply: string, schema: z.ZodType<T>): T {
  const { status, error, result } = parsed(envelopeSchema, reply);
  if (status !== 'success') throw new PortalError(shorten(error ?? 'It reported an error', 200));
  if (result === undefined) throw new PortalError(TOO_OLD);
  return parsed(schema, result);
}
