// Electron 25, which the window's tests run on, has Node 18.15. Everything else that it lacks is simply not used.
(AbortSignal as Partial<typeof AbortSignal>).any ??= (signals) => {
  const combined = new AbortController();
  for (const signal of signals) {
    if (signal.aborted) combined.abort(signal.reason);
    else signal.addEventListener('abort', () => combined.abort(signal.reason), { signal: combined.signal });
  }
  return combined.signal;
};

(URL as Partial<typeof URL>).canParse ??= (address, base) => {
  try {
    return Boolean(new URL(address, base));
  } catch {
    return false;
  }
};
