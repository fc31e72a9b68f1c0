/** Settles with `work`, or rejects as soon as the signal aborts, for work that cannot itself be cancelled. */
export function abortable<T>(work: PromiseLike<T>, signal: AbortSignal): Promise<T> {
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(signal.reason as Error);
    if (signal.aborted) abort();
    else signal.addEventListener('abort', abort, { once: true });
    void Promise.resolve(work)
      .then(resolve, reject)
      .finally(() => signal.removeEventListener('abort', abort));
  });
}

/** Rejects with the signal's own reason, which Node's timers would wrap in an AbortError. */
export function sleep(ms: number, signal: AbortSignal): Promise<void> {
  let timer: ReturnType<typeof setTimeout>;
  const elapsed = new Promise<void>((resolve) => (timer = setTimeout(resolve, ms)));
  return abortable(elapsed, signal).finally(() => clearTimeout(timer));
}

/** Runs `work` under a signal that also aborts after `ms`. Calling `extend` starts that time again. */
export async function withDeadline<T>(
  { ms, signal, onTimeout }: { ms: number; signal: AbortSignal; onTimeout: () => Error },
  work: (signal: AbortSignal, extend: () => void) => Promise<T>,
): Promise<T> {
  signal.throwIfAborted();
  const deadline = new AbortController();
  const forward = (): void => deadline.abort(signal.reason);
  let timer: ReturnType<typeof setTimeout> | undefined;
  const extend = (): void => {
    clearTimeout(timer);
    timer = setTimeout(() => deadline.abort(onTimeout()), ms);
  };
  extend();
  signal.addEventListener('abort', forward);
  try {
    return await abortable(work(deadline.signal, extend), deadline.signal);
  } finally {
    clearTimeout(timer);
    signal.removeEventListener('abort', forward);
  }
}
