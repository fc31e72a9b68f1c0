/** Reads a stream to its end. Returns undefined, and stops reading, as soon as it is longer than `largest`. */
export async function readUpTo(
  stream: AsyncIterable<Uint8Array>,
  largest: number,
): Promise<Buffer | undefined> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of stream) {
    size += chunk.length;
    if (size > largest) return undefined;
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}
