import type { Usage } from '#shared/runs/events';

export interface Message {
  role: 'system' | 'user' | 'assistant';
  content: string;
}

export interface Tool {
  name: string;
  description: string;
  parameters: { type: 'object'; properties: object; required: string[] };
}

export interface ToolCall {
  name: string;
  /** JSON, as the model wrote it. */
  arguments: string;
}

/** The form of the reply: a JSON object, or calls of tools. */
export type ReplyForm = { schema: object; tools?: undefined } | { schema?: undefined; tools: Tool[] };

export type Request = ReplyForm & {
  messages: Message[];
  /** A JPEG, which goes with the first user message. */
  image?: Uint8Array;
  maxTokens: number;
};

export interface Completion {
  /** Without the reasoning that a server sends separately. */
  text: string;
  calls: ToolCall[];
  usage?: Usage;
  /** The input tokens that were written to a cache, where that costs more. */
  cacheWrites?: number;
  /** In dollars, where the server says. */
  cost?: number;
  /** The limit on its length, if it ran into that. */
  cutAt?: number;
  /** What was said, if the model or the provider's filter declined to answer. */
  refusal?: string;
}

/** One protocol. Retries, timeouts and the wording of errors are left to `Chat`. */
export interface ModelClient {
  models(signal: AbortSignal): Promise<string[]>;
  /** `onProgress` gets the reply so far, whenever the server sends anything. */
  send(request: Request, signal: AbortSignal, onProgress: (reply: Completion) => void): Promise<Completion>;
  /** The classes of errors that its library throws. */
  readonly errors: { APIError: ErrorClass; APIConnectionError: ErrorClass };
  /** Drops the optional parameter that the server's error names. False if it names none that is still sent. */
  adaptTo(issue: string): boolean;
  /** Drops all optional parameters. False if none was left. */
  usePlainRequests(): boolean;
}

type ErrorClass = abstract new (...args: never[]) => Error;

export const LIST_TIMEOUT_MS = 15_000;

/** A reply as it is logged and shown. */
export const replyText = ({ text, calls }: Completion): string =>
  [text, ...calls.map((call) => `${call.name}(${call.arguments})`)].filter(Boolean).join('\n');
