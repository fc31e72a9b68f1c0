import { type FlowResult, formatRate, outcomeOfRate } from '#shared/flows/results';
import { rewriteTexts } from '../../masking/texts';
import type { Services } from '../services';

/** `results` are the attempts at one test so far. Never rejects. */
export async function storeLastResult(
  { tests, secrets, log }: Services,
  results: FlowResult[],
  revision?: number,
): Promise<void> {
  const outcome = outcomeOfRate(results);
  const result = results.findLast((each) => each.outcome === outcome && each.id !== undefined) ?? results[0];
  if (!result) return;
  const rate = results.length > 1 ? formatRate(results) : undefined;
  const last = {
    at: new Date().toISOString(),
    revision,
    outcome,
    rate,
    result: rewriteTexts(result, secrets.mask),
  };
  await tests
    .update((stored) => ({ results: { ...stored.results, [result.file]: last } }))
    .catch((error: unknown) => log.fault('Storing a result', error));
}
