import { TapwardenError } from '../../../shared/errors';
import { endpointSchema } from '../../../shared/settings';
import type { Environment } from '../../home/data-folder';

export interface ModelConfig {
  baseUrl: string;
  name: string;
  key?: string;
}

/** DroidClaw's providers. Each reads `<PROVIDER>_API_KEY`, `_MODEL` and `_BASE_URL`. */
const providers = new Map([
  ['openai', { baseUrl: 'https://api.openai.com/v1', name: 'gpt-4o' }],
  ['groq', { baseUrl: 'https://api.groq.com/openai/v1', name: 'llama-3.3-70b-versatile' }],
  ['openrouter', { baseUrl: 'https://openrouter.ai/api/v1', name: 'anthropic/claude-3.5-sonnet' }],
  ['ollama', { baseUrl: 'http://localhost:11434/v1', name: 'llama3.2' }],
]);

/** The model that variables name, whole: a key from one source never goes to an address from another. */
export function modelFromVariables(env: Environment): ModelConfig | undefined {
  const variable = (name: string): string | undefined => env[name]?.trim() || undefined;
  const implied = variable('OPENAI_BASE_URL')
    ? 'openai'
    : [...providers.keys()].find((name) => variable(`${name.toUpperCase()}_API_KEY`));
  const provider = variable('LLM_PROVIDER')?.toLowerCase() ?? implied;
  if (provider === undefined) return undefined;

  const defaults = providers.get(provider);
  if (!defaults) {
    const next = `Use ${[...providers.keys()].join(', ')}; any other endpoint works as openai with OPENAI_BASE_URL.`;
    throw new TapwardenError('INVALID_SETTINGS', `LLM_PROVIDER=${provider} is not a known provider.`, next);
  }
  const prefix = provider.toUpperCase();
  const baseUrl = variable(`${prefix}_BASE_URL`) ?? defaults.baseUrl;
  if (!endpointSchema.safeParse(baseUrl).success) {
    const next = 'Give an address such as http://localhost:8080/v1.';
    throw new TapwardenError('INVALID_SETTINGS', `${prefix}_BASE_URL=${baseUrl} is not a web address.`, next);
  }
  return { baseUrl, name: variable(`${prefix}_MODEL`) ?? defaults.name, key: variable(`${prefix}_API_KEY`) };
}
