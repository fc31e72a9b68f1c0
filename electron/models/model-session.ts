import { explain, newError, TapwardenError } from '#shared/errors';
import { quoted, shorten } from '#shared/text';
import type { RunLog } from '../runs/store/run-log';
import { type BudgetTracker, promptTokens } from './budget';
import { type Chat, ToolsRefused } from './chat';
import { declined } from './chat-errors';
import { type Message, type ReplyForm, replyText, type ToolCall } from './client';
import { labelOf, type ModelConfig } from './model-config';

type Query<Answer> = ReplyForm & {
  messages: Message[];
  image?: Uint8Array;
  /** Throws with what is wrong, which the model is then told. */
  read: (reply: string, calls: ToolCall[]) => Answer;
};

/** A server that cannot parse its model's tool calls returns them as text. */
const UNPARSED_CALL = /<tool_call>|"arguments"\s*:/;
const ASKED_AGAIN = 3;
// Room for a model that reasons before it answers.
const [MIN_REPLY_TOKENS, MAX_REPLY_TOKENS] = [512, 8192];

/** Sends queries to the model within the budget, logs them, and retries an unusable answer. */
export class ModelSession {
  /** How much of the model's context is used, prompt and reply together. */
  contextTokens: number;
  acceptsImages = true;
  acceptsTools = true;

  constructor(
    private readonly chat: Chat,
    private readonly meter: BudgetTracker,
    readonly runLog: RunLog,
    private readonly onThinking: (text: string) => void,
  ) {
    this.contextTokens = chat.config.contextTokens ?? 32_768;
  }

  get config(): ModelConfig {
    return this.chat.config;
  }

  notice(text: string): Promise<void> {
    return this.runLog.record({ type: 'noted', about: 'model', text });
  }

  /** The part of the context that a prompt must leave for the reply. */
  get replyTokens(): number {
    const share = Math.floor(this.contextTokens / (this.contextTokens > 8192 ? 4 : 8));
    return Math.max(MIN_REPLY_TOKENS, Math.min(MAX_REPLY_TOKENS, share));
  }

  async ask<Answer>(
    { messages: first, image, read, ...form }: Query<Answer>,
    signal: AbortSignal,
  ): Promise<Answer> {
    const { chat, meter, runLog } = this;
    const [name, { price }] = [labelOf(chat.config), chat.config];
    let messages = first;
    let wanted = Math.min(MAX_REPLY_TOKENS, Math.floor(this.contextTokens / 4));
    for (let again = 0; ; again++) {
      const input = promptTokens(messages, image !== undefined, form.tools);
      const room = Math.max(this.replyTokens, Math.min(wanted, this.contextTokens - input));
      const maxTokens = Math.min(room, meter.allowance(input, price));
      const started = performance.now();
      const filed = this.file(messages, image);
      const completion = await chat
        .complete({ ...form, messages, image, maxTokens }, signal, this.onThinking)
        .finally(() => Promise.allSettled([filed]));
      const { text, calls, usage, cutAt, refusal } = completion;
      const reply = replyText(completion);
      const ms = Math.round(performance.now() - started);
      const exchange = {
        type: 'model_replied',
        ...(await filed),
        reply,
        ms,
        usage,
        cost: meter.charge(input, completion, price),
      } as const;
      if (refusal !== undefined) {
        const error = declined(name, refusal);
        await runLog.record({ ...exchange, fault: error.message });
        throw error;
      }
      let answer: Answer;
      try {
        // What comes before the cut may be an action that the model was only considering.
        if (cutAt !== undefined) throw cutOff(cutAt);
        answer = read(text, calls);
      } catch (thrown) {
        const fault = TapwardenError.from(thrown);
        if (cutAt !== undefined) wanted *= 2;
        await runLog.record({ ...exchange, fault: fault.message });
        if (form.tools && calls.length === 0 && UNPARSED_CALL.test(text))
          throw new ToolsRefused(`The server returned a tool call of ${name} as text.`);
        if (again === ASKED_AGAIN) throw gaveUp(fault, reply, cutAt !== undefined);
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
    'Reason less, and give only the answer.',
  );

function gaveUp(fault: TapwardenError, reply: string, wasCut: boolean): TapwardenError {
  return newError.MODEL_BAD_REPLY(
    `The model gave no usable answer in ${ASKED_AGAIN + 1} tries. ${fault.message}${reply.trim() && ` It began ${quoted(reply)}.`}`,
    wasCut
      ? 'Lower the reasoning effort, or give the model a longer context.'
      : 'Check that the address is a chat endpoint. If the model cannot call tools, choose the short prompt.',
  );
}
