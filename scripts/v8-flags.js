/**
 * For the processes of the checks. They run much code a few times each on busy cores, so V8's defaults spend a
 * fifth of their time on optimising it and on collecting a small heap.
 */
export const v8Flags = [
  '--min-semi-space-size=32',
  '--max-semi-space-size=32',
  '--initial-old-space-size=512',
  '--no-memory-reducer',
  '--single-threaded-gc',
  // Later versions do not have this flag, and Node refuses one that it does not know.
  ...(process.versions.node.startsWith('20.') ? ['--interrupt-budget=1000000'] : []),
];
