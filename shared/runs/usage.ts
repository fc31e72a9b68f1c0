import { z } from 'zod';
import { count } from '../text';
import type { EventOf } from './events';

/** What some replies took. Null is unknown: a sum with an unknown part is itself unknown, and never zero. */
export const totalUsageSchema = z.object({ tokens: z.number().nullable(), cost: z.number().nullable() });
export type TotalUsage = z.infer<typeof totalUsageSchema>;

export function addUsage(
  sum: TotalUsage | undefined,
  { usage, cost }: Pick<EventOf<'model_replied'>, 'usage' | 'cost'>,
): TotalUsage {
  const plus = (known: number | null | undefined, more: number | undefined): number | null =>
    known === null || more === undefined ? null : (known ?? 0) + more;
  return { tokens: plus(sum?.tokens, usage && usage.input + usage.output), cost: plus(sum?.cost, cost) };
}

export const dollars = (amount: number): string =>
  amount > 0 && amount < 0.0001 ? 'under $0.0001' : `$${amount.toFixed(amount > 0 && amount < 1 ? 4 : 2)}`;

export const formatUsage = ({ tokens, cost }: TotalUsage): string =>
  `${tokens === null ? 'tokens unknown' : count(tokens, 'token')} · ${cost === null ? 'cost unknown' : dollars(cost)}`;
