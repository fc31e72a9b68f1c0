import { z } from 'zod';

export const bytesSchema = z.custom<Uint8Array>((value) => value instanceof Uint8Array);

/** Cuts a text, a list or bytes into slices of at most `size`. */
export function* slices<Slice>(
  whole: { length: number; slice: (from: number, to: number) => Slice },
  size: number,
): Generator<Slice> {
  for (let at = 0; at < whole.length; at += size) yield whole.slice(at, at + size);
}
