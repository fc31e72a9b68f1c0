import { z } from 'zod';

export const bytesSchema = z.custom<Uint8Array>((value) => value instanceof Uint8Array);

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
