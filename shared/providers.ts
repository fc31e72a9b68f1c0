export interface Provider {
  title: string;
  baseUrl: string;
  /** The model that variables get if they name none. */
  model: string;
  keyVariable: string;
  /** The best that it is asked for. One that refuses it is asked for less. */
  format: 'json_schema' | 'json_object';
  limitParameter: 'max_tokens' | 'max_completion_tokens';
  /** Set where a longer prompt would be cut without a word, or is likely not to fit. */
  contextTokens?: number;
  reportsCost?: boolean;
}

const usual = { format: 'json_schema', limitParameter: 'max_tokens' } as const;

export const providers = {
  openai: {
    ...usual,
    title: 'OpenAI',
    baseUrl: 'https://api.openai.com/v1',
    model: 'gpt-4o',
    keyVariable: 'OPENAI_API_KEY',
    limitParameter: 'max_completion_tokens',
  },
  // Its schemas cannot be streamed, and only some of its models take them.
  groq: {
    title: 'Groq',
    baseUrl: 'https://api.groq.com/openai/v1',
    model: 'llama-3.3-70b-versatile',
    keyVariable: 'GROQ_API_KEY',
    format: 'json_object',
    limitParameter: 'max_completion_tokens',
  },
  openrouter: {
    ...usual,
    title: 'OpenRouter',
    baseUrl: 'https://openrouter.ai/api/v1',
    model: 'anthropic/claude-3.5-sonnet',
    keyVariable: 'OPENROUTER_API_KEY',
    reportsCost: true,
  },
  ollama: {
    ...usual,
    title: 'Ollama',
    baseUrl: 'http://localhost:11434/v1',
    model: 'llama3.2',
    keyVariable: 'OLLAMA_API_KEY',
    contextTokens: 4096,
  },
  llamacpp: {
    ...usual,
    title: 'llama.cpp',
    baseUrl: 'http://localhost:8080/v1',
    model: 'default',
    keyVariable: 'LLAMACPP_API_KEY',
  },
  bedrock: {
    ...usual,
    title: 'Amazon Bedrock',
    baseUrl: 'https://bedrock-runtime.us-east-1.amazonaws.com/openai/v1',
    model: 'openai.gpt-oss-20b-1:0',
    keyVariable: 'AWS_BEARER_TOKEN_BEDROCK',
    limitParameter: 'max_completion_tokens',
  },
} satisfies Record<string, Provider>;

export type ProviderName = keyof typeof providers;
export const providerNames = Object.keys(providers) as [ProviderName, ...ProviderName[]];

/** How to talk to a server: as its preset says, else as most servers understand. */
export function providerDefaults(
  name: ProviderName | undefined,
): Pick<Provider, 'format' | 'limitParameter' | 'contextTokens' | 'reportsCost'> {
  return name ? providers[name] : usual;
}
