import { pairKey, pairsOf, type Row, rowsOf, withScreens } from '#shared/compare/rows';
import { type FramePair, type ScreenVerdict, treeDifferences } from '#shared/compare/screens';
import { foldRun, type Run } from '#shared/runs/fold';
import type { Frame } from '#shared/screen/model';
import { pixelDifference } from '../../images/operations';
import type { RunStore } from '../store/run-store';

type Ids = [string, string];

export const framesOf = (runs: RunStore, ids: Ids, [ours, theirs]: FramePair): Promise<[Frame, Frame]> =>
  Promise.all([runs.frame(ids[0], ours), runs.frame(ids[1], theirs)]);

/** Files are named by their content, so equal names need no reading. */
export async function compareScreens(runs: RunStore, ids: Ids, pair: FramePair): Promise<ScreenVerdict> {
  const [ours, theirs] = pair;
  const sameImage = ours.image === theirs.image;
  const alike: ScreenVerdict = ours.image ? {} : { gap: 'no picture' };
  if (sameImage && ours.tree === theirs.tree) return alike;
  const wanted: FramePair = sameImage ? [{ tree: ours.tree }, { tree: theirs.tree }] : pair;
  const frames = await framesOf(runs, ids, wanted).catch(() => undefined);
  if (!frames) return { gap: 'no screen' };
  if (treeDifferences(frames[0].screen, frames[1].screen).length > 0) return { differs: 'tree' };
  if (sameImage) return alike;
  const { areas, gap } = await pixelDifference(...frames);
  return areas.length > 0 ? { differs: 'pixels' } : { gap };
}

export async function compareRuns(
  runs: RunStore,
  ids: Ids,
  signal?: AbortSignal,
): Promise<{ a: Run; b: Run; rows: Row[] }> {
  const [a, b] = [foldRun(await runs.read(ids[0])), foldRun(await runs.read(ids[1]))];
  const rows = rowsOf(a, b);
  const verdicts = new Map<string, ScreenVerdict>();
  for (const pair of pairsOf(rows)) {
    signal?.throwIfAborted();
    verdicts.set(pairKey(pair), await compareScreens(runs, ids, pair));
  }
  return { a, b, rows: withScreens(rows, verdicts) };
}
