import type { Readable } from 'node:stream';
import type { Dispatcher, FormData } from 'undici';
import { z } from 'zod';
import { withDeadline } from '#shared/abort';
import { type ErrorCode, messageOf, newError, TapwardenError } from '#shared/errors';
import { oneLine, shorten } from '#shared/text';
import { dispatcherFor } from '../../system/http';
import { readUpTo } from '../../system/streams';
import type { InstallOptions } from '../device';
import type { Server } from './server';

export type Method = 'GET' | 'POST' | 'DELETE';

const COMMAND_TIMEOUT_MS = 120_000;
/** A video comes as one reply. */
const MAX_REPLY_BYTES = 256 * 1024 * 1024;
const MAX_MESSAGE_LENGTH = 500;
/** Each cloud has its own words for it. */
const SESSION_GONE =
  /invalid session id|session not started or terminated|has already finished|unable to find session/i;
const NOT_IMPLEMENTED = ['unknown command', 'unknown method', 'unsupported operation'];

const failureSchema = z.object({ value: z.object({ error: z.string().optional(), message: z.string() }) });

/** An answer of the server that is an error. `name` is the protocol's own code, since statuses are shared. */
export class WebDriverError extends TapwardenError {
  constructor(
    code: ErrorCode,
    message: string,
    next: string,
    override readonly name: string,
    /** The server's own words. */
    readonly said: string,
  ) {
    super(code, message, next);
  }
}

/** For `catch`: gives `undefined` for these errors of the protocol, and throws any other. */
export const unless =
  (...names: string[]) =>
  (error: unknown): undefined => {
    if (!(error instanceof WebDriverError && names.includes(error.name))) throw error;
  };

/** For `catch`, where the server may lack a command or refuse it. A lost link or session is still thrown. */
export function unlessRefused(error: unknown): undefined {
  if (!(error instanceof WebDriverError && ['WEBDRIVER_FAILED', 'NOT_SUPPORTED'].includes(error.code)))
    throw error;
}

export type HttpReply = Pick<Dispatcher.ResponseData, 'statusCode' | 'headers'> & { body: Readable };

export interface SendOptions {
  signal: AbortSignal;
  timeoutMs?: number;
}

/**
 * HTTP for one server. It never repeats a request and never follows a redirect, which is why it is not WebdriverIO's
 * client: that one sends a request again after a timeout or a lost connection.
 */
export class Client {
  /** Set if the server takes a build's bytes, and installs it. */
  readonly sendBuild?: (file: string, options: InstallOptions, signal: AbortSignal) => Promise<void>;

  constructor(
    public server: Server,
    private readonly mask: (text: string) => string,
  ) {}

  get host(): string {
    return new URL(this.server.address).host;
  }

  get authorization(): { authorization?: string } {
    const { user = '', key } = this.server;
    return key === undefined ? {} : { authorization: `Basic ${btoaOf(`${user}:${key}`)}` };
  }

  /** Returns the reply's `value`. */
  async send(method: Method, path: string, body: object | undefined, options: SendOptions): Promise<unknown> {
    const json = method === 'POST' ? JSON.stringify(body ?? {}) : undefined;
    const reply = await this.request(method, new URL(`${this.server.address}/${path}`), json, options);
    return (reply as { value?: unknown } | null)?.value;
  }

  /** Returns the reply's JSON. */
  request(
    method: Method,
    url: URL,
    body: string | FormData | undefined,
    { signal, timeoutMs: ms = COMMAND_TIMEOUT_MS }: SendOptions,
  ): Promise<unknown> {
    const onTimeout = (): Error =>
      newError.DEVICE_TIMEOUT(
        `${url.host} did not answer within ${Math.round(ms / 1000)} s. The request was not sent again.`,
        "Look at the server's log.",
      );
    return withDeadline({ ms, signal, onTimeout }, async (inTime) => {
      const headers = {
        ...this.authorization,
        ...(typeof body === 'string' && { 'content-type': 'application/json; charset=utf-8' }),
      };
      const { statusCode, body: stream } = await this.open(url, { method, headers, body }, inTime);
      const bytes = await readUpTo(stream, MAX_REPLY_BYTES).catch((error: unknown) => {
        throw unreachable(url, error);
      });
      if (!bytes) throw newError.WEBDRIVER_FAILED(`${url.host} answered with more than 256 MB.`);
      return this.parse(url, statusCode, bytes.toString());
    });
  }

  /** Sends no credentials by itself. */
  async open(
    url: URL,
    options: Pick<Dispatcher.RequestOptions, 'method' | 'headers' | 'body'>,
    signal: AbortSignal,
  ): Promise<HttpReply> {
    const [{ request }, dispatcher] = await Promise.all([import('undici'), dispatcherFor(url)]);
    signal.throwIfAborted();
    // Otherwise a GET is sent again when its connection breaks.
    const once = { idempotent: false };
    return request(url, { ...options, ...once, dispatcher, signal }).catch((error: unknown) => {
      signal.throwIfAborted();
      throw unreachable(url, error);
    });
  }

  private parse(url: URL, status: number, text: string): unknown {
    const json = jsonOf(text);
    const failure = failureSchema.safeParse(json).data?.value;
    if (status < 300 && json !== undefined) return json;
    const [name, said] = [failure?.error ?? '', this.cleaned(failure?.message ?? text)];
    const error = (code: ErrorCode, message: string, next: string): WebDriverError =>
      new WebDriverError(code, message, next, name, said);
    if (status === 401 || status === 403)
      throw error(
        'WEBDRIVER_UNAUTHORIZED',
        `${url.host} refused the user name or the key (${said || status}).`,
        'Connect again with the right --user and --key.',
      );
    if (SESSION_GONE.test(`${name} ${said}`))
      throw error(
        'SESSION_EXPIRED',
        `The session on ${url.host} has ended (${said}).`,
        "Start again, which opens a new session. The server's log or dashboard says why it ended.",
      );
    if (NOT_IMPLEMENTED.includes(name))
      throw error(
        'NOT_SUPPORTED',
        `The driver on ${url.host} cannot do that (${said}).`,
        'Update the driver.',
      );
    if (!failure && status >= 502) throw unreachable(url, new Error(`HTTP ${status}`));
    throw json === undefined
      ? error(
          'WEBDRIVER_FAILED',
          `${url.host} did not answer as a WebDriver server does (HTTP ${status}).`,
          'Check the address and its path. Clouds use /wd/hub, and Appium uses none.',
        )
      : error('WEBDRIVER_FAILED', `${url.host} said: ${said}`, "Look at the server's log.");
  }

  /** A server may repeat the request in its error, credentials included. */
  private cleaned(text: string): string {
    const token = this.authorization.authorization?.slice('Basic '.length);
    const masked = this.mask(token === undefined ? text : text.replaceAll(token, '[key]'));
    return shorten(
      oneLine(masked.replace(/^An unknown server-side error.*?Original error: /, '')),
      MAX_MESSAGE_LENGTH,
    );
  }
}

const btoaOf = (text: string): string => Buffer.from(text).toString('base64');

function jsonOf(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

function unreachable({ host }: URL, error: unknown): TapwardenError {
  const code = (error as { code?: string }).code ?? '';
  return /CERT|SELF_SIGNED|UNABLE_TO_VERIFY/.test(code)
    ? newError.WEBDRIVER_FAILED(
        `The certificate of ${host} is not trusted (${messageOf(error)}).`,
        'Check the address, or name your own authority in NODE_EXTRA_CA_CERTS.',
      )
    : newError.WEBDRIVER_UNREACHABLE(
        `No WebDriver server answers at ${host} (${messageOf(error) || code}).`,
        'Start the server, for example with "appium", and check the address and the network.',
      );
}

/** A reply in the shape that the protocol gives it. */
export function shaped<Value>(schema: z.ZodType<Value>, value: unknown): Value {
  const { success, data } = schema.safeParse(value);
  if (success) return data;
  throw newError.WEBDRIVER_FAILED(
    "The server's answer does not have the form that WebDriver defines.",
    'Update the server and its driver.',
  );
}
