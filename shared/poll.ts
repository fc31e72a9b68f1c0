import { sleep } from './abort';

interface PollOptions<Value> {
  until: (value: Value) => boolean | Promise<boolean>;
  timeoutMs: number;
  intervalMs?: number;
  signal?: AbortSignal;
  /** What an attempt found, for the log. */
  describe?: (value: Value) => string;
}

interface Polled<Value> {
  /** From the last attempt. */
  value: Value;
  timedOut: boolean;
  /** What the attempts found, with the count of each finding, for an error message. */
  log: string;
}

/** Reads until a condition is met or the timeout has passed. It always reads at least once. */
export async function poll<Value>(
  read: () => Promise<Value>,
  { until, timeoutMs, intervalMs = 0, signal = new AbortController().signal, describe }: PollOptions<Value>,
): Promise<Polled<Value>> {
  const deadline = performance.now() + timeoutMs;
  const attempts = new Map<string, number>();
  for (;;) {
    const value = await read();
    const found = describe?.(value);
    if (found !== undefined) attempts.set(found, (attempts.get(found) ?? 0) + 1);
    const isMet = await until(value);
    if (isMet || performance.now() >= deadline)
      return {
        value,
        timedOut: !isMet,
        log: [...attempts].map(([text, times]) => `${times} × ${text}`).join(', '),
      };
    await sleep(intervalMs, signal);
  }
}
