import { newError } from '#shared/errors';
import { type ProviderName, providerNames, providers } from '#shared/providers';
import { endpointSchema } from '#shared/settings';
import type { Environment } from '../system/processes';

export interface ModelConfig {
  baseUrl: string;
  name: string;
  key?: string;
  provider?: ProviderName;
  contextTokens?: number;
}

/** The model that variables name, whole: a key from one source never goes to an address from another. */
export function modelFromVariables(env: Environment): ModelConfig | undefined {
  const variable = (name: string): string | undefined => env[name]?.trim() || undefined;
  // Bedrock's key is often set for other tools, so it alone chooses nothing.
  const implied = variable('OPENAI_BASE_URL')
    ? 'openai'
    : providerNames.find((name) => variable(`${name.toUpperCase()}_API_KEY`));
  const named = variable('LLM_PROVIDER')?.toLowerCase().replace(/[.-]/g, '') ?? implied;
  if (named === undefined) return undefined;

  const provider = providerNames.find((name) => name === named);
  if (!provider) {
    const next = `Use ${providerNames.join(', ')}; any other endpoint works as openai with OPENAI_BASE_URL.`;
    throw newError.INVALID_SETTINGS(`LLM_PROVIDER=${named} is not a known provider.`, next);
  }
  const preset = providers[provider];
  const prefix = provider.toUpperCase();
  const ownAddress = variable(`${prefix}_BASE_URL`);
  const region = variable('AWS_REGION') ?? 'us-east-1';
  if (provider === 'bedrock' && !/^[a-z\d-]+$/.test(region)) {
    throw newError.INVALID_SETTINGS(`AWS_REGION=${region} is not a region.`, 'Give one such as us-east-1.');
  }
  const baseUrl = ownAddress ?? preset.baseUrl.replace('us-east-1', region);
  if (!endpointSchema.safeParse(baseUrl).success) {
    const next = 'Give an address such as http://localhost:8080/v1.';
    throw newError.INVALID_SETTINGS(`${prefix}_BASE_URL=${baseUrl} is not a web address.`, next);
  }
  const isOtherServer = provider === 'openai' && !baseUrl.startsWith(preset.baseUrl);
  return {
    baseUrl,
    name: variable(`${prefix}_MODEL`) ?? preset.model,
    key: variable(preset.keyVariable),
    provider: isOtherServer ? undefined : provider,
  };
}
