import Anthropic, { APIConnectionError, APIError } from '@anthropic-ai/sdk';
import { type Completion, LIST_TIMEOUT_MS, type ModelClient, type Request, type ToolCall } from './client';
import type { ModelConfig } from './model-config';
import { modelFetch } from './model-fetch';

type Counts = Partial<Anthropic.MessageDeltaUsage>;

/** Anthropic's Messages API. A reply in JSON is asked for by the prompt alone: its schemas allow no open objects. */
export class AnthropicClient implements ModelClient {
  readonly errors = { APIError, APIConnectionError };
  private readonly api: Anthropic;
  private setsThinking = true;
  private setsEffort = true;

  constructor(private readonly config: ModelConfig) {
    this.api = new Anthropic({
      baseURL: config.baseUrl.replace(/\/v1(\/messages)?\/?$/, ''),
      // Without a key, the library would look for the user's other credentials, and send those.
      apiKey: config.key ?? 'none',
      maxRetries: 0,
      logLevel: 'off',
      fetch: modelFetch,
    });
  }

  async models(signal: AbortSignal): Promise<string[]> {
    const { data } = await this.api.models.list({ limit: 1000 }, { signal, timeout: LIST_TIMEOUT_MS });
    return data.map(({ id }) => id);
  }

  async send(
    request: Request,
    signal: AbortSignal,
    onProgress: (reply: Completion) => void,
  ): Promise<Completion> {
    const events = await this.api.messages.create(this.bodyOf(request), { signal });
    const reply: Completion = { text: '', calls: [] };
    let call: ToolCall | undefined;
    let counts: Counts = {};
    let hasEnded = false;
    for await (const event of events) {
      if (event.type === 'message_start') counts = event.message.usage;
      else if (event.type === 'content_block_start' && event.content_block.type === 'tool_use')
        reply.calls.push((call = { name: event.content_block.name, arguments: '' }));
      else if (event.type === 'content_block_delta') {
        if (event.delta.type === 'text_delta') reply.text += event.delta.text;
        if (event.delta.type === 'input_json_delta' && call) call.arguments += event.delta.partial_json;
      } else if (event.type === 'message_delta') {
        const { stop_reason: reason } = event.delta;
        if (reason === 'max_tokens' || reason === 'model_context_window_exceeded')
          reply.cutAt = request.maxTokens;
        if (reason === 'refusal') reply.refusal = reply.text || 'no reason given';
        Object.assign(reply, usageOf(counts, event.usage));
        hasEnded = true;
      }
      onProgress(reply);
    }
    // A call with no arguments so far would look complete.
    if (!hasEnded) throw new Error('the stream ended before the message did');
    return reply;
  }

  adaptTo(issue: string): boolean {
    const isSent = this.config.effort !== undefined;
    if (isSent && this.setsThinking && /thinking/i.test(issue)) this.setsThinking = false;
    else if (isSent && this.setsEffort && /effort|output_config/i.test(issue)) this.setsEffort = false;
    else return false;
    return true;
  }

  usePlainRequests(): boolean {
    return this.adaptTo('thinking') || this.adaptTo('effort');
  }

  private bodyOf({ messages, image, tools, maxTokens }: Request): Anthropic.MessageCreateParamsStreaming {
    const { name, effort } = this.config;
    const system = messages.find(({ role }) => role === 'system');
    const turns = messages.flatMap(({ role, content }, position): Anthropic.MessageParam[] => {
      if (role === 'system') return [];
      if (!image || position !== (system ? 1 : 0)) return [{ role, content }];
      const data = Buffer.from(image).toString('base64');
      const source = { type: 'base64', media_type: 'image/jpeg', data } as const;
      return [
        {
          role,
          content: [
            { type: 'image', source },
            { type: 'text', text: content },
          ],
        },
      ];
    });
    return {
      model: name,
      max_tokens: maxTokens,
      stream: true,
      // The mark covers the tools too, which come before it.
      system: system && [{ type: 'text', text: system.content, cache_control: { type: 'ephemeral' } }],
      messages: turns,
      tools: tools?.map(({ parameters, ...tool }) => ({ ...tool, input_schema: parameters })),
      ...(effort && this.setsThinking && { thinking: { type: effort === 'none' ? 'disabled' : 'adaptive' } }),
      ...(effort && effort !== 'none' && this.setsEffort && { output_config: { effort } }),
    };
  }
}

/** Its count of input tokens leaves out those that were read from the cache or written to it. */
function usageOf(atStart: Counts, atEnd: Counts): Pick<Completion, 'usage' | 'cacheWrites'> {
  const [fresh = 0, cached = 0, cacheWrites = 0, output = 0] = (
    ['input_tokens', 'cache_read_input_tokens', 'cache_creation_input_tokens', 'output_tokens'] as const
  ).map((name) => atEnd[name] ?? atStart[name] ?? 0);
  const input = fresh + cached + cacheWrites;
  return input > 0 ? { usage: { input, cached, output }, cacheWrites } : {};
}
