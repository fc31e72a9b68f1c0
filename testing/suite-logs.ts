/** A suite run's log. Each result is `[test, ...tries]`, where a test or a try is a name or has its own fields. */
export function suiteLog(number: number, results, { version = '1', options = {}, ...header } = {}) {
  const planned = results.map(([test]) => {
    const own = typeof test === 'string' ? { test } : test;
    return { file: `/tests/${own.test}.yaml`, name: own.test, attempt: 1, ...own };
  });
  const tries = results.flatMap(([, ...own], slot) =>
    own.map((tried, at) => ({
      slot,
      id: `run-${number}-${slot}-${at}`,
      device: planned[slot].device ?? 'phone',
      reason: 'a.yaml:3: Looked for "Pay" for 17 s. The closest is "Play".',
      seconds: 2,
      revision: 1,
      app: { app: 'shop', version },
      ...(typeof tried === 'string' ? { outcome: tried } : { outcome: 'failed', ...tried }),
    })),
  );
  return {
    header: {
      format: 1,
      id: `suite-${number}`,
      startedAt: new Date(Date.UTC(2026, 0, 1, number)).toISOString(),
      options: { paths: ['/tests'], devices: ['phone'], ask: 'risky', allowedHosts: [], ...options },
      variableNames: [],
      planned,
      skipped: [],
      plan: '',
      ...header,
    },
    tries,
  };
}

export const crashAt = (place: string, index = 0) => ({
  crash: {
    kind: 'java',
    app: 'shop',
    headline: `IndexOutOfBounds: ${index}`,
    stack: `IndexOutOfBounds\n\tat shop.${place}(A.kt:${index})`,
  },
});
