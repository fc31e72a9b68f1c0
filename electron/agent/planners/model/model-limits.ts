import { TapwardenError } from '#shared/errors';
import { providerDefaults } from '#shared/providers';
import { ToolsRefused } from '../../../models/chat';
import type { ModelSession } from '../../../models/model-session';
import type { PromptForm } from './instructions';
import type { View } from './vision';

/** The tools alone would fill most of such a context. */
const SMALL_CONTEXT_TOKENS = 8192;

export function formFor({ config, contextTokens, acceptsTools }: ModelSession): PromptForm {
  const usual = contextTokens <= SMALL_CONTEXT_TOKENS ? 'short' : providerDefaults(config.provider).prompt;
  return (config.prompt ?? usual) === 'short' ? 'short' : acceptsTools ? 'tools' : 'full';
}

/** Builds a request again for a model that turns out to accept no images, no tools or no prompt of that size. */
export async function askWithinLimits<Answer>(
  model: ModelSession,
  view: View | undefined,
  build: (view?: View) => { size: number; send: () => Promise<Answer> },
): Promise<Answer> {
  for (let tooLong = Infinity; ;) {
    const { size, send } = build(model.acceptsImages ? view : undefined);
    try {
      return await send();
    } catch (error) {
      if (error instanceof ToolsRefused) {
        model.acceptsTools = false;
        await model.notice(`${error.message} From now on, it is asked for JSON and not for tool calls.`);
      } else if (error instanceof TapwardenError && error.code === 'MODEL_NO_VISION') {
        model.acceptsImages = false;
        await model.notice(`${error.message} From now on, only text is sent to it.`);
      } else if (error instanceof TapwardenError && error.code === 'MODEL_CONTEXT_FULL' && size < tooLong) {
        tooLong = size;
        model.contextTokens = Math.floor(Math.min(model.contextTokens, size) * 0.7);
        await model.notice(`${error.message} From now on, shorter prompts are sent.`);
      } else {
        throw error;
      }
    }
  }
}
