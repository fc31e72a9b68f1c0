import OpenAI from 'openai';
import { z } from 'zod';
import { sleep, withDeadline } from '#shared/abort';
import { type ErrorCode, messageOf, newError } from '#shared/errors';
import type { Usage } from '#shared/runs/events';
import { retryDelay, statusOf, translate } from './chat-errors';
import { limitedFetch } from './limited-fetch';
import type { ModelConfig } from './model-config';
import { RequestCompat } from './request-compat';

// A local model on a CPU can take minutes over a prompt before its first word.
export const SILENCE_SECONDS = 300;

export interface ChatOptions {
  retries: number;
  /** How long a model may send nothing. */
  silenceSeconds: number;
  streams: boolean;
}

export interface Message {
  role: 'system' | 'user' | 'assistant';
  content: string;
}

export interface Request {
  messages: Message[];
  /** A JPEG, which goes with the first user message. */
  image?: Uint8Array;
  schema: object;
  maxTokens: number;
}

export interface Completion {
  text: string;
  usage?: Usage;
  /** In dollars, where the server says. */
  cost?: number;
  /** Whether it ran into the limit on its length. */
  wasCut: boolean;
}

/** A chunk or a whole reply. Servers leave out parts that OpenAI's own types promise. */
interface Part {
  choices?:
    | {
        delta?: { content?: string | null };
        message?: { content?: string | null };
        finish_reason?: string | null;
      }[]
    | null;
  usage?: unknown;
  x_groq?: { usage?: unknown };
}

// No prompt is empty, so a server that counts none has not counted.
const usageSchema = z.object({
  prompt_tokens: z.number().positive(),
  completion_tokens: z.number().min(0),
  prompt_tokens_details: z
    .object({ cached_tokens: z.number().min(0).optional() })
    .optional()
    .catch(undefined),
  cost: z.number().min(0).optional().catch(undefined),
});

const MAX_REPLY_LENGTH = 100_000;
const MAX_WAIT_MS = 300_000;
const FINAL: ErrorCode[] = [
  'MODEL_UNAUTHORIZED',
  'MODEL_OUT_OF_MEMORY',
  'MODEL_CONTEXT_FULL',
  'MODEL_NO_VISION',
];

export class Chat {
  private readonly client: OpenAI;
  private readonly compat: RequestCompat;

  constructor(
    readonly config: ModelConfig,
    private readonly options: ChatOptions,
  ) {
    this.compat = new RequestCompat(config.provider, options.streams);
    this.client = new OpenAI({
      baseURL: config.baseUrl.replace(/\/chat\/completions\/?$/, ''),
      // The library insists on a key, which local servers do without.
      apiKey: config.key ?? 'none',
      defaultHeaders: config.key ? {} : { Authorization: null },
      // Its own retries cannot be stopped, and would repeat a 500 that only says that a model has no vision.
      maxRetries: 0,
      logLevel: 'off',
      fetch: limitedFetch,
    });
  }

  async models(signal: AbortSignal): Promise<string[]> {
    const { data } = await this.client.models.list({ signal, timeout: 15_000 }).catch((error: unknown) => {
      throw translate(error, this.config);
    });
    return data
      .map(({ id }) => id)
      .filter((id) => typeof id === 'string')
      .sort();
  }

  async complete(request: Request, signal: AbortSignal, onText: (text: string) => void): Promise<Completion> {
    for (let retries = 0; ;) {
      try {
        return await this.send(request, signal, onText);
      } catch (thrown) {
        signal.throwIfAborted();
        const error = translate(thrown, this.config, request.image !== undefined);
        if (thrown === error || FINAL.includes(error.code)) throw error;
        const status = statusOf(thrown);
        const isObjection = status === 400 || status === 422;
        if ((isObjection || status === 500 || status === 501) && this.compat.adaptTo(messageOf(thrown)))
          continue;
        if (isObjection && request.image) throw newError.MODEL_NO_VISION(error.message, error.next);
        if (isObjection && this.compat.usePlainRequests()) continue;

        const delay = retryDelay(thrown, retries);
        if (delay === undefined || delay > MAX_WAIT_MS || retries++ === this.options.retries) throw error;
        onText(`${error.message} Trying again in ${Math.ceil(delay / 1000)} s.`);
        await sleep(delay, signal);
      }
    }
  }

  private send(
    { messages, image, schema, maxTokens }: Request,
    outer: AbortSignal,
    onText: (text: string) => void,
  ): Promise<Completion> {
    const { name } = this.config;
    const { silenceSeconds } = this.options;
    const onTimeout = (): Error =>
      newError.MODEL_TIMEOUT(
        `${name} sent nothing for ${silenceSeconds} s.`,
        "Look at the server's log: it may be out of memory. Or choose a faster model.",
      );
    const body = {
      model: name,
      messages: withImage(messages, image),
      ...this.compat.parameters(schema, maxTokens),
    };
    return withDeadline({ ms: silenceSeconds * 1000, signal: outer, onTimeout }, async (signal, extend) => {
      const { completions } = this.client.chat;
      const parts = this.compat.streams
        ? await completions.create({ ...body, stream: true }, { signal })
        : [await completions.create(body, { signal })];
      const completion: Completion = { text: '', wasCut: false };
      for await (const part of parts) {
        extend();
        absorb(part, completion);
        if (completion.text.length > MAX_REPLY_LENGTH) {
          throw newError.MODEL_BAD_REPLY(
            `${name} wrote more than ${MAX_REPLY_LENGTH} characters for one step.`,
            'Choose another model.',
          );
        }
        onText(completion.text);
      }
      return completion;
    });
  }
}

function withImage(messages: Message[], image: Uint8Array | undefined): OpenAI.ChatCompletionMessageParam[] {
  const first = messages.find(({ role }) => role === 'user');
  return messages.map((message) => {
    if (!image || message !== first) return message;
    const url = `data:image/jpeg;base64,${Buffer.from(image).toString('base64')}`;
    return {
      role: 'user',
      content: [
        { type: 'text', text: message.content },
        { type: 'image_url', image_url: { url } },
      ],
    };
  });
}

function absorb({ choices, usage, x_groq }: Part, completion: Completion): void {
  const [choice] = choices ?? [];
  completion.text += (choice?.delta ?? choice?.message)?.content ?? '';
  completion.wasCut ||= choice?.finish_reason === 'length';
  const counted = usageSchema.safeParse(usage ?? x_groq?.usage).data;
  if (!counted) return;
  completion.usage = {
    input: counted.prompt_tokens,
    cached: counted.prompt_tokens_details?.cached_tokens,
    output: counted.completion_tokens,
  };
  completion.cost = counted.cost;
}
