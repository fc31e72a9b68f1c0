import OpenAI, { APIConnectionError, APIError } from 'openai';
import { z } from 'zod';
import { providerDefaults } from '#shared/providers';
import { type Completion, LIST_TIMEOUT_MS, type ModelClient, type Request, type ToolCall } from './client';
import type { ModelConfig } from './model-config';
import { modelFetch } from './model-fetch';
import { RequestCompat } from './request-compat';

interface Content {
  content?: string | null;
  refusal?: string | null;
  tool_calls?: { index?: number; function?: { name?: string | null; arguments?: string | null } }[] | null;
}

/** A chunk or a whole reply. Servers leave out parts that OpenAI's own types promise. */
interface Part {
  choices?: { delta?: Content; message?: Content; finish_reason?: string | null }[] | null;
  usage?: unknown;
  x_groq?: { usage?: unknown };
}

type Reply = Completion & { calls: (ToolCall & { index?: number })[] };

// No prompt is empty, so a server that counts none has not counted.
const usageSchema = z.object({
  prompt_tokens: z.number().positive(),
  completion_tokens: z.number().min(0).default(0),
  total_tokens: z.number().catch(0),
  prompt_tokens_details: z
    .object({ cached_tokens: z.number().min(0).optional() })
    .optional()
    .catch(undefined),
  cost: z.number().min(0).optional().catch(undefined),
});

/** OpenAI's chat completions, which most servers implement. */
export class OpenAiClient implements ModelClient {
  readonly errors = { APIError, APIConnectionError };
  private readonly api: OpenAI;
  private readonly compat: RequestCompat;

  constructor(
    private readonly config: ModelConfig,
    streams: boolean,
  ) {
    const { key, provider } = config;
    const { origin, pathname, searchParams, hostname } = new URL(config.baseUrl);
    const isAzure = provider === 'azure' || hostname.endsWith('.azure.com');
    // Azure's portal shows the address of a resource without a path.
    const path = isAzure && pathname === '/' ? '/openai/v1' : pathname.replace(/\/chat\/completions\/?$/, '');
    this.compat = new RequestCompat(config, streams);
    this.api = new OpenAI({
      baseURL: origin + path,
      defaultQuery: Object.fromEntries(searchParams),
      // The library insists on a key, which local servers do without.
      apiKey: key ?? 'none',
      defaultHeaders: key && !isAzure ? {} : { Authorization: null, 'api-key': key },
      // Its own retries cannot be stopped, and would repeat a 500 that only says that a model has no vision.
      maxRetries: 0,
      logLevel: 'off',
      fetch: modelFetch,
    });
  }

  async models(signal: AbortSignal): Promise<string[]> {
    const { data } = await this.api.models.list({ signal, timeout: LIST_TIMEOUT_MS });
    return data.map(({ id }) => id).filter((id) => typeof id === 'string');
  }

  async send(
    request: Request,
    signal: AbortSignal,
    onProgress: (reply: Completion) => void,
  ): Promise<Completion> {
    const { completions } = this.api.chat;
    const body = {
      model: this.config.name,
      messages: messagesOf(request, providerDefaults(this.config.provider).needsCacheMark),
      ...this.compat.parameters(request),
    };
    const parts = this.compat.streams
      ? await completions.create({ ...body, stream: true }, { signal })
      : [await completions.create(body, { signal })];
    const reply: Reply = { text: '', calls: [] };
    for await (const part of parts) {
      addContent(part as Part, reply, request.maxTokens);
      addUsage(part, reply);
      onProgress(reply);
    }
    return reply;
  }

  adaptTo(issue: string): boolean {
    return this.compat.adaptTo(issue);
  }

  usePlainRequests(): boolean {
    return this.compat.usePlainRequests();
  }
}

function messagesOf({ messages, image }: Request, marksCache = false): OpenAI.ChatCompletionMessageParam[] {
  const first = messages.find(({ role }) => role === 'user');
  return messages.map((message) => {
    const text = { type: 'text' as const, text: message.content };
    if (marksCache && message.role === 'system')
      return { role: 'system', content: [{ ...text, cache_control: { type: 'ephemeral' } }] };
    if (!image || message !== first) return message;
    const url = `data:image/jpeg;base64,${Buffer.from(image).toString('base64')}`;
    return { role: 'user', content: [text, { type: 'image_url', image_url: { url } }] };
  });
}

function addContent({ choices }: Part, reply: Reply, maxTokens: number): void {
  const [choice] = choices ?? [];
  const { content, refusal, tool_calls: pieces } = choice?.delta ?? choice?.message ?? {};
  reply.text += content ?? '';
  for (const { index, function: piece } of pieces ?? []) {
    let call = reply.calls.findLast((each: Reply['calls'][number]) => each.index === index);
    // Gemini sends each call whole, and does not number them.
    if (!call || (piece?.name && call.arguments.trimEnd().endsWith('}'))) {
      const started = { index, name: '', arguments: '' };
      reply.calls.push((call = started));
    }
    call.name ||= piece?.name ?? '';
    call.arguments += piece?.arguments ?? '';
  }
  if (refusal) reply.refusal = (reply.refusal ?? '') + refusal;
  if (choice?.finish_reason?.startsWith('content_filter')) reply.refusal ??= "the provider's content filter";
  if (choice?.finish_reason === 'length') reply.cutAt = maxTokens;
}

function addUsage({ usage, x_groq }: Pick<Part, 'usage' | 'x_groq'>, reply: Completion): void {
  const counted = usageSchema.safeParse(usage ?? x_groq?.usage).data;
  if (!counted) return;
  reply.usage = {
    input: counted.prompt_tokens,
    cached: counted.prompt_tokens_details?.cached_tokens,
    // Gemini counts reasoning only in the total.
    output: Math.max(counted.completion_tokens, counted.total_tokens - counted.prompt_tokens),
  };
  reply.cost = counted.cost;
}
