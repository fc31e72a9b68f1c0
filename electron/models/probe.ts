import { newError } from '#shared/errors';
import { count } from '#shared/text';
import { Chat, SILENCE_SECONDS } from './chat';
import { objectWith } from './json-reply';
import { labelOf, type ModelConfig } from './model-config';

const chatWith = (config: ModelConfig): Chat =>
  new Chat(config, { retries: 0, streams: true, silenceSeconds: SILENCE_SECONDS });

export const listModels = (config: ModelConfig, signal: AbortSignal): Promise<string[]> =>
  chatWith(config).models(signal);

/** Sends one small request as a run would, because a list of models proves neither the key nor the name. */
export async function testConnection(config: ModelConfig, signal: AbortSignal): Promise<string> {
  const request = {
    messages: [{ role: 'user' as const, content: 'Reply with this JSON object: {"ok": true}' }],
    schema: { type: 'object', properties: { ok: { type: 'boolean' } }, required: ['ok'] },
    // Room for a model that reasons first.
    maxTokens: 2000,
  };
  const started = performance.now();
  const { text, usage } = await chatWith(config).complete(request, signal, () => undefined);
  const answered = `${labelOf(config)} answered in ${((performance.now() - started) / 1000).toFixed(1)} s`;
  try {
    objectWith('ok', text);
  } catch {
    throw newError.MODEL_BAD_REPLY(
      `${answered}, but not with the JSON that it was asked for.`,
      'Check that the address is a chat endpoint, or choose another model.',
    );
  }
  return `${answered}, ${usage ? `for ${count(usage.input + usage.output, 'token')}` : 'and did not count its tokens'}.`;
}
