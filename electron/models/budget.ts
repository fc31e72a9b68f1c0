import { newError } from '#shared/errors';
import type { Usage } from '#shared/runs/events';
import { dollars } from '#shared/runs/usage';
import type { Price } from '#shared/settings';
import { type Completion, type Message, replyText, type Tool } from './client';

export interface Budget {
  maxCost?: number;
  maxTokens?: number;
}

const BYTES_PER_TOKEN = 3;
const IMAGE_TOKENS = 1200;
const MIN_REPLY_TOKENS = 150;
/** What Anthropic adds to the input price for writing to its cache. */
const CACHE_WRITE_SURCHARGE = 0.25;

/** A high estimate for English, because servers count differently and some do not count. */
const tokensIn = (text: string): number => Math.ceil(Buffer.byteLength(text) / BYTES_PER_TOKEN);

export const promptTokens = (messages: Message[], hasImage: boolean, tools?: Tool[]): number =>
  tokensIn(messages.map(({ content }) => content).join('') + (tools ? JSON.stringify(tools) : '')) +
  (hasImage ? IMAGE_TOKENS : 0);

function costOf({ input, cached = 0, output }: Usage, price: Price, cacheWrites = 0): number {
  return (
    ((Math.max(0, input - cached) + cacheWrites * CACHE_WRITE_SURCHARGE) * price.input +
      cached * (price.cachedInput ?? price.input) +
      output * price.output) /
    1e6
  );
}

/** Keeps a run within its caps: no request is sent that could take it past one. */
export class BudgetTracker {
  private tokens = 0;
  private cost = 0;

  constructor(private readonly budget: Budget) {}

  /** How long a reply the caps leave room for. Throws if that is too short to be of use. */
  allowance(input: number, price?: Price): number {
    const { maxCost = Infinity, maxTokens = Infinity } = this.budget;
    const moneyLeft = maxCost - this.cost - (price ? costOf({ input, output: 0 }, price) : 0);
    const byCost = moneyLeft <= 0 ? 0 : moneyLeft / ((price?.output ?? 0) / 1e6);
    const byTokens = maxTokens - this.tokens - input;
    if (Math.min(byCost, byTokens) >= MIN_REPLY_TOKENS) return Math.floor(Math.min(byCost, byTokens));
    const cap = byCost < byTokens ? `cost cap of ${dollars(maxCost)}` : `cap of ${maxTokens} tokens`;
    throw newError.LIMIT_REACHED(`The ${cap} was reached before the goal: another request could exceed it.`);
  }

  /** Returns the cost if it is known. A reply that came with no count still counts against the caps, by an estimate. */
  charge(input: number, reply: Completion, price?: Price): number | undefined {
    const { usage, cost: billed, cacheWrites } = reply;
    const counted = usage ?? { input, output: tokensIn(replyText(reply)) };
    const cost = billed ?? (price && costOf(counted, price, cacheWrites));
    this.tokens += counted.input + counted.output;
    // With no price, the cap uses the server's own cost. If that is missing too, the budget counts as spent.
    this.cost += cost ?? (this.budget.maxCost === undefined ? 0 : Infinity);
    return usage && cost;
  }
}
