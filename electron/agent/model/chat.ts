import OpenAI, { APIConnectionError, APIError } from 'openai';
import { withDeadline } from '../../../shared/abort';
import { messageOf, TapwardenError } from '../../../shared/errors';
import { oneLine, shorten } from '../../../shared/words';
import type { ModelConfig } from './model-config';

export interface Message {
  role: 'system' | 'user' | 'assistant';
  content: string;
}

/** Servers leave out parts that OpenAI's own types promise. */
interface Chunk {
  choices?: { delta?: { content?: string | null } }[] | null;
}

const LONGEST_REPLY = 100_000;
// A local model on a CPU can take minutes over a prompt before its first word.
const LONGEST_SILENCE_MS = 300_000;

/** One OpenAI-compatible endpoint. Requests hold only what every such server accepts. */
export class Chat {
  private readonly client: OpenAI;

  constructor(private readonly config: ModelConfig) {
    this.client = new OpenAI({
      baseURL: config.baseUrl.replace(/\/chat\/completions\/?$/, ''),
      // The library insists on a key, which local servers do without.
      apiKey: config.key ?? 'none',
      defaultHeaders: config.key ? {} : { Authorization: null },
      logLevel: 'off',
    });
  }

  async complete(messages: Message[], outer: AbortSignal, onText: (text: string) => void): Promise<string> {
    const onTimeout = (): Error =>
      new TapwardenError(
        'MODEL_TIMEOUT',
        `${this.config.name} sent nothing for ${LONGEST_SILENCE_MS / 60_000} minutes.`,
        'Check the server, or choose a faster model.',
      );
    try {
      return await withDeadline(
        { ms: LONGEST_SILENCE_MS, signal: outer, onTimeout },
        async (signal, extend) => {
          const request = { model: this.config.name, messages, stream: true as const };
          let text = '';
          for await (const chunk of await this.client.chat.completions.create(request, { signal })) {
            extend();
            text += (chunk as Chunk).choices?.[0]?.delta?.content ?? '';
            if (text.length > LONGEST_REPLY) {
              const message = `${this.config.name} wrote more than ${LONGEST_REPLY} characters for one step.`;
              throw new TapwardenError('MODEL_BAD_REPLY', message, 'Choose another model.');
            }
            onText(text);
          }
          return text;
        },
      );
    } catch (error) {
      throw error instanceof TapwardenError ? error : this.translate(error);
    }
  }

  private translate(error: unknown): TapwardenError {
    const { baseUrl, name, key } = this.config;
    const { origin, pathname } = new URL(baseUrl);
    const address = origin + pathname;
    // Servers quote the key that they refuse.
    const cause = messageOf(firstCause(error));
    const said = shorten(oneLine(key ? cause.replaceAll(key, '[key]') : cause), 300);
    const status = error instanceof APIError ? (error.status as number | undefined) : undefined;

    if (error instanceof APIConnectionError) {
      const next = 'Check that the server is running and that the address is right.';
      return new TapwardenError(
        'MODEL_UNREACHABLE',
        `The model at ${address} cannot be reached (${said}).`,
        next,
      );
    }
    if (status === 401 || status === 403) {
      const message = `${address} ${key ? 'refused the API key' : 'needs an API key'} (${said}).`;
      return new TapwardenError(
        'MODEL_UNAUTHORIZED',
        message,
        'Correct the key in Settings or in its variable.',
      );
    }
    if (error instanceof APIError) {
      const next =
        status === 404
          ? 'Check the name of the model, and that the address ends as the provider says, usually in /v1.'
          : 'Check the model and your quota, or try again later.';
      return new TapwardenError(
        'MODEL_REFUSED',
        `${address} refused the request for ${name} (${said}).`,
        next,
      );
    }
    const message = `The reply from ${address} broke off or was not a chat stream (${said}).`;
    return new TapwardenError('MODEL_BAD_REPLY', message, "Look at the server's log, then try again.");
  }
}

function firstCause(error: unknown): unknown {
  if (error instanceof AggregateError && error.errors.length > 0) return firstCause(error.errors[0]);
  return error instanceof Error && error.cause ? firstCause(error.cause) : error;
}
