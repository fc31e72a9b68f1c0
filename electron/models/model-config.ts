import { newError } from '#shared/errors';
import {
  type Effort,
  type PromptStyle,
  type ProviderName,
  providerNames,
  providers,
} from '#shared/providers';
import { endpointSchema, type Price } from '#shared/settings';
import type { Environment } from '../system/processes';

export interface ModelConfig {
  baseUrl: string;
  /** Empty if none is named. */
  name: string;
  key?: string;
  provider?: ProviderName;
  contextTokens?: number;
  effort?: Effort;
  prompt?: PromptStyle;
  /** The name of another model on the same server. */
  strongerModel?: string;
  price?: Price;
}

/** For messages. llama.cpp needs no name. */
export const labelOf = ({ name }: ModelConfig): string => name || "llama.cpp's model";

/** The model that variables name, whole: a key from one source never goes to an address from another. */
export function modelFromVariables(env: Environment): ModelConfig | undefined {
  const variable = (name: string): string | undefined => env[name]?.trim() || undefined;
  const implied = variable('OPENAI_BASE_URL')
    ? 'openai'
    : providerNames.find((name) => !providers[name].keyIsShared && variable(providers[name].keyVariable));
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
    throw newError.INVALID_SETTINGS(
      `${prefix}_BASE_URL${baseUrl ? `=${baseUrl} is not a web address` : ' is not set'}.`,
      `Give an address such as ${preset.addressExample ?? 'http://localhost:8080/v1'}.`,
    );
  }
  const isOtherServer = provider === 'openai' && !baseUrl.startsWith(preset.baseUrl);
  return {
    baseUrl,
    name: variable(`${prefix}_MODEL`) ?? '',
    key: variable(preset.keyVariable),
    provider: isOtherServer ? undefined : provider,
  };
}
