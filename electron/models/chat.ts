import { sleep, withDeadline } from '#shared/abort';
import { type ErrorCode, newError, type TapwardenError } from '#shared/errors';
import { providerDefaults } from '#shared/providers';
import { shorten } from '#shared/text';
import { excessOf, type Failure, failureOf, retryDelay, translate } from './chat-errors';
import { type Completion, type ModelClient, replyText, type Request } from './client';
import { labelOf, type ModelConfig } from './model-config';

// A local model on a CPU can take minutes over a prompt before its first word.
export const SILENCE_SECONDS = 300;

export interface ChatOptions {
  retries: number;
  /** How long a model may send nothing. */
  silenceSeconds: number;
  streams: boolean;
}

/** The server does not accept tools. The caller must ask again, for JSON. */
export class ToolsRefused extends Error {}

const MAX_REPLY_LENGTH = 100_000;
const MAX_WAIT_MS = 300_000;
const MIN_REPLY_TOKENS = 512;
const NO_TOOLS = /\btool|function.?(call|declaration)|call a function/i;
const FINAL: ErrorCode[] = [
  'MODEL_UNAUTHORIZED',
  'MODEL_OUT_OF_MEMORY',
  'MODEL_CONTEXT_FULL',
  'MODEL_NO_VISION',
];

/** Each library is loaded only when it is used. */
async function clientFor(config: ModelConfig, { streams }: ChatOptions): Promise<ModelClient> {
  if (providerDefaults(config.provider).protocol === 'anthropic')
    return new (await import('./anthropic-client')).AnthropicClient(config);
  return new (await import('./openai-client')).OpenAiClient(config, streams);
}

/** Gets one reply from a model: with a timeout, with retries, and without what its server does not accept. */
export class Chat {
  private opened?: Promise<ModelClient>;

  constructor(
    readonly config: ModelConfig,
    private readonly options: ChatOptions,
  ) {}

  private get client(): Promise<ModelClient> {
    return (this.opened ??= clientFor(this.config, this.options));
  }

  async models(signal: AbortSignal): Promise<string[]> {
    const client = await this.client;
    const names = await client.models(signal).catch((thrown: unknown) => {
      throw translate(failureOf(thrown, client.errors), this.config);
    });
    return names.sort();
  }

  async complete(first: Request, signal: AbortSignal, onText: (text: string) => void): Promise<Completion> {
    const client = await this.client;
    // llama.cpp serves one model, under any name.
    if (this.config.name === '' && this.config.provider !== 'llamacpp') await this.requireName(signal);
    for (let [request, retries] = [first, 0]; ;) {
      try {
        return await this.send(client, request, signal, onText);
      } catch (thrown) {
        signal.throwIfAborted();
        const failure = failureOf(thrown, client.errors);
        const error = translate(failure, this.config, request.image !== undefined);
        if (FINAL.includes(error.code) || failure.code === 'content_filter') throw error;

        const excess = excessOf(failure);
        if (excess !== undefined) {
          request = { ...request, maxTokens: request.maxTokens - excess };
          if (request.maxTokens < MIN_REPLY_TOKENS || retries++ === this.options.retries) throw error;
          continue;
        }
        if (adapt(client, request, failure, error)) continue;

        const delay = retryDelay(failure, retries);
        if (delay === undefined || delay > MAX_WAIT_MS || retries++ >= this.options.retries) throw error;
        onText(`${error.message} Trying again in ${Math.ceil(delay / 1000)} s.`);
        await sleep(delay, signal);
      }
    }
  }

  /** There is no default model, because providers retire them. */
  private async requireName(signal: AbortSignal): Promise<never> {
    const { provider = 'openai' } = this.config;
    throw newError.INVALID_SETTINGS(
      `No model is named. The server has: ${shorten((await this.models(signal)).join(', '), 600) || 'none'}.`,
      `Set ${provider.toUpperCase()}_MODEL to one of them. "tapwarden model list" shows all.`,
    );
  }

  private send(
    client: ModelClient,
    request: Request,
    outer: AbortSignal,
    onText: (text: string) => void,
  ): Promise<Completion> {
    const name = labelOf(this.config);
    const { silenceSeconds } = this.options;
    const onTimeout = (): Error =>
      newError.MODEL_TIMEOUT(
        `${name} sent nothing for ${silenceSeconds} s.`,
        "Look at the server's log: it may be out of memory. Or choose a faster model.",
      );
    return withDeadline({ ms: silenceSeconds * 1000, signal: outer, onTimeout }, (signal, extend) =>
      client.send(request, signal, (reply) => {
        extend();
        const text = replyText(reply);
        if (text.length > MAX_REPLY_LENGTH) {
          throw newError.MODEL_BAD_REPLY(
            `${name} wrote more than ${MAX_REPLY_LENGTH} characters for one step.`,
            'Choose another model.',
          );
        }
        onText(text);
      }),
    );
  }
}

/**
 * Whether the client has dropped something that the server objected to. Throws if the caller must do that.
 * When the server does not say what is wrong, the least valuable part goes first.
 */
function adapt(
  client: ModelClient,
  { tools, image }: Request,
  { status = 0, message }: Failure,
  error: TapwardenError,
): boolean {
  const isObjection = status === 400 || status === 422;
  if (!isObjection && ![404, 500, 501].includes(status)) return false;
  if (tools && NO_TOOLS.test(message)) throw new ToolsRefused(error.message);
  if (status !== 404 && client.adaptTo(message)) return true;
  if (!isObjection) return false;
  if (client.usePlainRequests()) return true;
  if (tools) throw new ToolsRefused(error.message);
  if (image) throw newError.MODEL_NO_VISION(error.message, error.next);
  return false;
}
