import { useEffect, useState } from 'react';
import { pairKey, pairsOf, type Row, rowsOf, withScreens } from '#shared/compare/rows';
import type { ScreenVerdict } from '#shared/compare/screens';
import { type ErrorInfo, errorInfoOf } from '#shared/errors';
import { foldRun, type Run } from '#shared/runs/fold';
import { call } from '../../../api/client';

const BETWEEN_UPDATES_MS = 250;

interface Progress {
  found?: { a: Run; b: Run; rows: Row[] };
  problem?: ErrorInfo;
}

/** The rows come at once, and their screens are compared from the top for as long as they are wanted. */
export function useComparison([idA, idB]: [string, string]): Progress {
  const [progress, setProgress] = useState<Progress>({});
  useEffect(() => {
    let wanted = true;
    const read = (run: string): Promise<Run> => call('runs.read', { run }).then(foldRun);
    async function compare(): Promise<void> {
      const [a, b] = await Promise.all([read(idA), read(idB)]);
      const rows = rowsOf(a, b);
      const verdicts = new Map<string, ScreenVerdict>();
      const update = (): void => setProgress({ found: { a, b, rows: withScreens(rows, verdicts) } });
      let updatedAt = performance.now();
      for (const frames of pairsOf(rows)) {
        if (!wanted) return;
        verdicts.set(pairKey(frames), await call('runs.compareScreens', { runs: [idA, idB], frames }));
        if (performance.now() - updatedAt < BETWEEN_UPDATES_MS) continue;
        update();
        updatedAt = performance.now();
      }
      update();
    }
    compare().catch((error: unknown) => setProgress({ problem: errorInfoOf(error) }));
    return () => {
      wanted = false;
    };
  }, [idA, idB]);
  return progress;
}
