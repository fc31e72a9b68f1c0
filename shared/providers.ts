export const efforts = ['none', 'low', 'medium', 'high'] as const;
export type Effort = (typeof efforts)[number];

/** `full` offers the actions as tools. `short` lists them in the prompt, with examples, and asks for JSON. */
export const promptStyles = ['full', 'short'] as const;
export type PromptStyle = (typeof promptStyles)[number];

/** How to talk to a server. */
export interface ProviderDefaults {
  protocol: 'openai' | 'anthropic';
  prompt: PromptStyle;
  /** The best that it is asked for. One that refuses it is asked for less. */
  format: 'json_schema' | 'json_object';
  limitParameter: 'max_tokens' | 'max_completion_tokens';
  /** Set where a longer prompt would be cut without a word, or is likely not to fit. */
  contextTokens?: number;
  effort?: Effort;
  reportsCost?: boolean;
  /** Whether it caches only the part of a prompt that is marked. */
  needsCacheMark?: boolean;
}

export interface Provider extends ProviderDefaults {
  title: string;
  /** Empty where each customer has their own. */
  baseUrl: string;
  addressExample?: string;
  keyVariable: string;
  /** Whether its key is often set for other tools, so that the key alone does not select it. */
  keyIsShared?: boolean;
}

const usual = {
  protocol: 'openai',
  prompt: 'full',
  format: 'json_schema',
  limitParameter: 'max_tokens',
} as const;

const presets = {
  openai: {
    ...usual,
    title: 'OpenAI',
    baseUrl: 'https://api.openai.com/v1',
    keyVariable: 'OPENAI_API_KEY',
    limitParameter: 'max_completion_tokens',
  },
  anthropic: {
    ...usual,
    title: 'Anthropic',
    protocol: 'anthropic',
    baseUrl: 'https://api.anthropic.com',
    keyVariable: 'ANTHROPIC_API_KEY',
    keyIsShared: true,
  },
  gemini: {
    ...usual,
    title: 'Google Gemini',
    baseUrl: 'https://generativelanguage.googleapis.com/v1beta/openai',
    keyVariable: 'GEMINI_API_KEY',
    keyIsShared: true,
  },
  azure: {
    ...usual,
    title: 'Azure OpenAI',
    baseUrl: '',
    addressExample: 'https://RESOURCE.openai.azure.com/openai/v1',
    keyVariable: 'AZURE_OPENAI_API_KEY',
    keyIsShared: true,
    limitParameter: 'max_completion_tokens',
  },
  // Its schemas cannot be streamed, and only some of its models take them.
  groq: {
    ...usual,
    title: 'Groq',
    baseUrl: 'https://api.groq.com/openai/v1',
    keyVariable: 'GROQ_API_KEY',
    format: 'json_object',
    limitParameter: 'max_completion_tokens',
  },
  openrouter: {
    ...usual,
    title: 'OpenRouter',
    baseUrl: 'https://openrouter.ai/api/v1',
    keyVariable: 'OPENROUTER_API_KEY',
    reportsCost: true,
    needsCacheMark: true,
  },
  // Its models reason by default, for which its default context has no room.
  ollama: {
    ...usual,
    title: 'Ollama',
    prompt: 'short',
    baseUrl: 'http://localhost:11434/v1',
    keyVariable: 'OLLAMA_API_KEY',
    contextTokens: 4096,
    effort: 'none',
  },
  llamacpp: {
    ...usual,
    title: 'llama.cpp',
    prompt: 'short',
    baseUrl: 'http://localhost:8080/v1',
    keyVariable: 'LLAMACPP_API_KEY',
  },
  bedrock: {
    ...usual,
    title: 'Amazon Bedrock',
    baseUrl: 'https://bedrock-runtime.us-east-1.amazonaws.com/openai/v1',
    keyVariable: 'AWS_BEARER_TOKEN_BEDROCK',
    keyIsShared: true,
    limitParameter: 'max_completion_tokens',
  },
} satisfies Record<string, Provider>;

export type ProviderName = keyof typeof presets;
export const providers: Record<ProviderName, Provider> = presets;
export const providerNames = Object.keys(providers) as [ProviderName, ...ProviderName[]];

/** As its preset says, else as most servers understand. */
export const providerDefaults = (name: ProviderName | undefined): ProviderDefaults =>
  name ? providers[name] : usual;
