export const nestsDeeperThan = (depth: number, value: unknown): boolean =>
  typeof value === 'object' &&
  value !== null &&
  !ArrayBuffer.isView(value) &&
  (depth === 0 || Object.values(value).some((inner) => nestsDeeperThan(depth - 1, inner)));
