import { z } from 'zod';
import { atOnce, type Sliced } from '../../../../shared/sliced';
import { oneLine, shorten } from '../../../../shared/text';

/** The Portal could not be asked, or said no. The message is its own wording where it gave any. */
export class PortalError extends Error {}

const envelopeSchema = z.object({
  status: z.string(),
  error: z.string().optional(),
  // The key of the payload has changed from release to release.
  result: z.unknown().optional(),
  data: z.unknown().optional(),
  message: z.unknown().optional(),
  packages: z.unknown().optional(),
});

function parsed<T>(schema: z.ZodType<T>, value: unknown): T {
  try {
    // Older releases put a structure inside a string.
    return schema.safeParse(value).data ?? schema.parse(JSON.parse(String(value)));
  } catch {
    const text = typeof value === 'string' ? ` (${shorten(oneLine(value), 60)})` : '';
    throw new PortalError(`Its reply is not what a Portal sends${text}`);
  }
}

/** The payload of a reply from any release of the Portal. */
export const unwrap = <T>(reply: string, schema: z.ZodType<T>): T => atOnce(unwrapping(reply, schema));

/** As `unwrap`, with a pause between the two readings of JSON, which cannot be interrupted. */
export function* unwrapping<T>(reply: string, schema: z.ZodType<T>): Sliced<T> {
  const { status, error, result, data, message, packages } = parsed(envelopeSchema, reply);
  if (status !== 'success') throw new PortalError(shorten(error ?? 'It reported an error', 200));
  yield;
  return parsed(schema, result ?? data ?? message ?? packages ?? '');
}
