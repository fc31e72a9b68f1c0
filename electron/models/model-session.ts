import { explain, newError, TapwardenError } from '#shared/errors';
import { quoted, shorten } from '#shared/text';
import type { RunLog } from '../runs/store/run-log';
import { type BudgetTracker, promptTokens } from './budget';
import type { Chat, Message } from './chat';

interface Query<Answer> {
  messages: Message[];
  image?: Uint8Array;
  schema: object;
  /** Throws with what is wrong, which the model is then told. */
  read: (reply: string) => Answer;
}

const ASKED_AGAIN = 3;
// Room for a model that reasons before it answers.
const MAX_REPLY_TOKENS = 8192;

/** Sends queries to the model within the budget, logs them, and retries an unusable answer. */
export class ModelSession {
  /** How much of the model's context is used, prompt and reply together. */
  contextTokens: number;

  constructor(
    private readonly chat: Chat,
    private readonly meter: BudgetTracker,
    readonly runLog: RunLog,
    private readonly onThinking: (text: string) => void,
  ) {
    this.contextTokens = chat.config.contextTokens ?? 32_768;
  }

  get replyTokens(): number {
    return Math.min(MAX_REPLY_TOKENS, Math.floor(this.contextTokens / (this.contextTokens > 8192 ? 4 : 8)));
  }

  async ask<Answer>(
    { messages: first, image, schema, read }: Query<Answer>,
    signal: AbortSignal,
  ): Promise<Answer> {
    const { chat, meter, runLog } = this;
    let messages = first;
    for (let again = 0; ; again++) {
      const input = promptTokens(messages, image !== undefined);
      const maxTokens = Math.min(this.replyTokens, meter.allowance(input));
      const started = performance.now();
      const filed = this.file(messages, image);
      const completion = await chat
        .complete({ messages, image, schema, maxTokens }, signal, this.onThinking)
        .finally(() => Promise.allSettled([filed]));
      const { text: reply, usage, wasCut } = completion;
      const ms = Math.round(performance.now() - started);
      const exchange = {
        type: 'model_replied',
        ...(await filed),
        reply,
        ms,
        usage,
        cost: meter.charge(input, completion),
      } as const;
      let answer: Answer;
      try {
        answer = read(reply);
      } catch (thrown) {
        const fault = wasCut ? cutOff(maxTokens) : TapwardenError.from(thrown);
        await runLog.record({ ...exchange, fault: fault.message });
        if (again === ASKED_AGAIN) throw gaveUp(fault, reply);
        messages = [
          ...first,
          { role: 'assistant', content: shorten(reply, 600) || '(nothing)' },
          { role: 'user', content: explain(fault) },
        ];
        continue;
      }
      await runLog.record(exchange);
      return answer;
    }
  }

  /** Saves the question while the model thinks. A failure waits until the files are asked for. */
  private file(messages: Message[], picture?: Uint8Array): Promise<{ prompt?: string; image?: string }> {
    const { runLog } = this;
    if (runLog.recording === 'none') return Promise.resolve({});
    const filed = Promise.all([runLog.attach(messages), picture && runLog.attachJpeg(picture)]).then(
      ([prompt, image]) => ({ prompt, image }),
    );
    filed.catch(() => undefined);
    return filed;
  }
}

const cutOff = (tokens: number): TapwardenError =>
  newError.MODEL_BAD_REPLY(
    `The reply was truncated at ${tokens} tokens.`,
    'Reply with the JSON object alone.',
  );

function gaveUp(fault: TapwardenError, reply: string): TapwardenError {
  return newError.MODEL_BAD_REPLY(
    `The model gave no usable answer in ${ASKED_AGAIN + 1} tries. ${fault.message}${reply.trim() && ` It began ${quoted(reply)}.`}`,
    'Check that the address is a chat endpoint, or choose a model that can reply in JSON.',
  );
}
