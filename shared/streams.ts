import { z } from 'zod';

export const bytesSchema = z.custom<Uint8Array>((value) => value instanceof Uint8Array);

/** Cuts a text, a list or bytes into slices of at most `size`. */
export function* slices<Slice>(
  whole: { length: number; slice: (from: number, to: number) => Slice },
  size: number,
): Generator<Slice> {
  for (let at = 0; at < whole.length; at += size) yield whole.slice(at, at + size);
}

/** Reads a stream to its end. Returns undefined, and stops reading, as soon as it is longer than `largest`. */
export async function chunksUpTo<Chunk extends Uint8Array>(
  stream: AsyncIterable<Chunk>,
  largest: number,
): Promise<Chunk[] | undefined> {
  const chunks: Chunk[] = [];
  let size = 0;
  for await (const chunk of stream) {
    size += chunk.length;
    if (size > largest) return undefined;
    chunks.push(chunk);
  }
  return chunks;
}
