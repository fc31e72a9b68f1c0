import { EventEmitter } from 'node:events';
import { abortable } from '#shared/abort';
import { explain, newError, stopped, TapwardenError } from '#shared/errors';
import type { RunResult } from '#shared/runs/events';
import { type Caps, capsSchema, DEFAULT_IDLE_SECONDS } from '#shared/webdriver';
import type { EndHold } from '../device';
import type { ProviderContext } from '../provider';
import { Client, type Method } from './client';
import { type Cloud, cloudOf, type Verdict, withTitle } from './clouds';
import { createSession } from './new-session';
import type { OpenSessions } from './open-sessions';
import { capOf, type Server, withDefaults } from './server';

/** Appium ends a session after 60 s without a command, and BrowserStack after 90. */
const KEEP_ALIVE_MS = 20_000;
/** For a run in which nobody decides. */
const MAX_HELD_IDLE_MS = 30 * 60_000;
const END_TIMEOUT_MS = 30_000;
/** How long quitting waits for a session that is being created, to end it. */
const CLOSE_WAIT_MS = 5000;

export interface OpenSession {
  id: string;
  /** As the server reported them. */
  caps: Caps;
  /** Whether anything was done in it, so that it is no longer as new. */
  isUsed: boolean;
  /** Aborts when it ends. */
  ended: AbortSignal;
}

export interface SessionOptions extends Pick<ProviderContext, 'secrets' | 'notify'> {
  device: string;
  server: Server;
  /** For a server that is not reached over HTTP. */
  client?: Client;
  /** Missing for a server that ends with this process. */
  openSessions?: OpenSessions;
}

interface Current extends OpenSession {
  end: (isEnded: boolean) => Promise<void>;
}

/** A device's WebDriver session. It is opened by the first command, kept alive while it is needed, and then ended. */
export class Session extends EventEmitter<{ opened: [OpenSession] }> {
  readonly client: Client;
  /** What the platform adds to the user's capabilities. */
  defaults: Caps = {};
  optionalCaps?: Caps;
  /** Why the last session ended by itself, if it did. */
  loss?: TapwardenError;
  private current?: Current;
  private opening?: { done: Promise<Current>; unwanted: AbortController; abandoned: AbortController };
  private ending: Promise<unknown> = Promise.resolve();
  private holds = 0;
  /** Set while a run must not get a new session in place of the one that it lost. */
  private isLost = false;
  private title?: string;
  private readonly results: RunResult[] = [];
  private usedAt = 0;
  private requests = 0;

  constructor(private readonly options: SessionOptions) {
    super();
    this.client = options.client ?? new Client(options.server, options.secrets.mask);
  }

  get open(): OpenSession | undefined {
    return this.current;
  }

  get cloud(): Cloud | undefined {
    return cloudOf(this.client.server);
  }

  /** The server's capabilities over the user's. */
  get caps(): Caps {
    return { ...this.client.server.caps, ...this.current?.caps };
  }

  async ready(signal: AbortSignal): Promise<OpenSession> {
    signal.throwIfAborted();
    if (this.isLost && this.loss) throw this.loss;
    if (this.current) return this.current;
    // A request that nobody wanted any more may still be in the queue. It has to end first.
    while (this.opening?.unwanted.signal.aborted)
      await abortable(
        this.opening.done.catch(() => undefined),
        signal,
      );
    await abortable(this.ending, signal);
    return this.open ?? abortable((this.opening ??= this.beginOpening()).done, signal);
  }

  async send(
    method: Method,
    path: string,
    body: object | undefined,
    signal: AbortSignal,
    timeoutMs?: number,
  ): Promise<unknown> {
    const session = await this.ready(signal);
    this.requests++;
    return this.sendTo(session, method, path, body, signal, timeoutMs).finally(() => {
      this.requests--;
      this.usedAt = performance.now();
    });
  }

  get(path: string, signal: AbortSignal): Promise<unknown> {
    return this.send('GET', path, undefined, signal);
  }

  post(path: string, body: object, signal: AbortSignal): Promise<unknown> {
    return this.send('POST', path, body, signal);
  }

  /** A command that changes what the app shows or stores. */
  async input(path: string, body: object, signal: AbortSignal): Promise<unknown> {
    (await this.ready(signal)).isUsed = true;
    return this.post(path, body, signal);
  }

  /** One of a driver's own commands, such as `mobile: launchApp`. */
  extension(script: string, args: object, signal: AbortSignal, timeoutMs?: number): Promise<unknown> {
    return this.send('POST', 'execute/sync', { script, args: [args] }, signal, timeoutMs);
  }

  /** For work in the background, which neither opens a session nor keeps one from being idle. */
  async ifOpen(
    method: Method,
    path: string,
    body: object | undefined,
    signal: AbortSignal,
  ): Promise<unknown> {
    return this.current && this.sendTo(this.current, method, path, body, signal);
  }

  /** Keeps the session until the last hold has ended. A cloud then shows the worst of their results. */
  hold(title?: string): EndHold {
    this.holds++;
    this.title = title ?? this.title;
    this.isLost = false;
    return async (result, { staysOpen = false } = {}) => {
      if (result && this.results.every(({ outcome }) => outcome !== result.outcome))
        this.results.push(result);
      if (--this.holds > 0) return;
      this.isLost = false;
      this.title = undefined;
      if (!staysOpen) await this.release();
    };
  }

  /** The next command gets a new session, unless this one is as new. */
  async renew(signal: AbortSignal): Promise<void> {
    if (this.current?.isUsed) await abortable(this.release(), signal);
  }

  /** Never rejects. */
  async release(): Promise<void> {
    const { current } = this;
    const verdict = verdictOf(this.results.splice(0));
    this.current = undefined;
    this.opening?.unwanted.abort(stopped('The session is not needed any more.'));
    if (current) this.ending = this.end(current, verdict);
    await this.ending;
  }

  async close(): Promise<void> {
    const { opening } = this;
    await this.release();
    const giveUp = setTimeout(
      () => opening?.abandoned.abort(stopped('Tapwarden was closed.')),
      CLOSE_WAIT_MS,
    );
    await opening?.done.catch(() => undefined);
    clearTimeout(giveUp);
  }

  private beginOpening(): NonNullable<Session['opening']> {
    const [unwanted, abandoned] = [new AbortController(), new AbortController()];
    const done = this.create(unwanted.signal, abandoned.signal).finally(() => (this.opening = undefined));
    return { done, unwanted, abandoned };
  }

  private async create(unwanted: AbortSignal, abandoned: AbortSignal): Promise<Current> {
    const { client, cloud, title, optionalCaps } = this;
    const { device, openSessions, notify, secrets } = this.options;
    const asked = await revealed(withDefaults(client.server.caps, this.defaults), secrets);
    const caps = cloud && title !== undefined ? withTitle(asked, cloud, title) : asked;
    const { sessionId: id, capabilities } = await createSession(client, {
      caps,
      optionalCaps,
      unwanted,
      abandoned,
      notify,
    });
    const entry = { device, address: client.server.address, session: id };
    // A full disk must not leave the session open and unused.
    const unlist = await openSessions?.add(entry).catch(() => undefined);
    const ended = new AbortController();
    const serverIdleMs = Number(capOf(caps, 'newCommandTimeout')) * 1000 || Infinity;
    const everyMs = Math.min(KEEP_ALIVE_MS, serverIdleMs / 3, this.idleMs / 2);
    const timer = setInterval(() => this.keepAlive(session), everyMs).unref();
    const end: Current['end'] = async (isEnded) => {
      clearInterval(timer);
      ended.abort(noSession());
      await unlist?.(isEnded).catch(() => undefined);
    };
    const session: Current = { id, caps: capabilities, isUsed: false, ended: ended.signal, end };
    if (unwanted.aborted) await this.end(session);
    unwanted.throwIfAborted();
    Object.assign(this, { current: session, loss: undefined, usedAt: performance.now() });
    this.emit('opened', session);
    return session;
  }

  private get idleMs(): number {
    return (this.client.server.idleSeconds ?? DEFAULT_IDLE_SECONDS) * 1000;
  }

  private keepAlive(session: Current): void {
    if (session !== this.current || this.requests > 0) return;
    const limitMs = this.holds > 0 ? Math.max(MAX_HELD_IDLE_MS, this.idleMs) : this.idleMs;
    if (performance.now() - this.usedAt < limitMs)
      return void this.sendTo(session, 'GET', 'timeouts', undefined, session.ended).catch(() => undefined);
    const message = `The session on ${this.client.host} was ended after ${Math.round(limitMs / 1000)} s without a command.`;
    if (this.holds > 0)
      this.lose(newError.SESSION_EXPIRED(message, 'Start again, which opens a new session.'));
    void this.release();
  }

  private lose(error: TapwardenError): void {
    this.loss = error;
    this.isLost = this.holds > 0;
  }

  private async sendTo(
    session: OpenSession,
    method: Method,
    path: string,
    body: object | undefined,
    signal: AbortSignal,
    timeoutMs?: number,
  ): Promise<unknown> {
    try {
      return await this.client.send(method, `${pathOf(session.id)}/${path}`, body, { signal, timeoutMs });
    } catch (error) {
      const { current } = this;
      if (error instanceof TapwardenError && error.code === 'SESSION_EXPIRED' && current === session) {
        this.current = undefined;
        this.lose(error);
        await current.end(true);
      }
      throw error;
    }
  }

  private async end(session: Current, verdict?: Verdict): Promise<void> {
    const { client, cloud, options } = this;
    const tell = (what: string) => (error: unknown) =>
      options.notify(`${what} ${explain(TapwardenError.from(error))}`);
    if (cloud && verdict) {
      const mark = { script: cloud.markScript(verdict), args: [] };
      await this.sendTo(
        session,
        'POST',
        'execute/sync',
        mark,
        new AbortController().signal,
        END_TIMEOUT_MS,
      ).catch(tell(`The result was not marked in ${cloud.name}.`));
    }
    const isEnded = await deleteSession(client, session.id, END_TIMEOUT_MS).then(
      () => true,
      (error: unknown) => (tell('The session may still be open. The next start ends it.')(error), false),
    );
    await session.end(isEnded);
  }
}

const pathOf = (id: string): string => `session/${encodeURIComponent(id)}`;

export const noSession = (): TapwardenError =>
  newError.NO_SESSION(
    'No session is open on this device.',
    'A run starts one, and so does reading its screen.',
  );

/** A session that has ended already counts as deleted. */
export async function deleteSession(client: Client, id: string, timeoutMs: number): Promise<void> {
  await client
    .send('DELETE', pathOf(id), undefined, { signal: new AbortController().signal, timeoutMs })
    .catch((error: unknown) => {
      if (TapwardenError.from(error).code !== 'SESSION_EXPIRED') throw error;
    });
}

/** A dashboard knows only passed and failed. A session that proves nothing is left unmarked. */
function verdictOf(results: RunResult[]): Verdict | undefined {
  const bad = results.find(({ outcome }) => outcome === 'failed' || outcome === 'error');
  if (bad) return { isPassed: false, reason: `${bad.outcome}: ${bad.reason}` };
  const [first, ...others] = results;
  return first?.outcome === 'passed' && others.length === 0
    ? { isPassed: true, reason: first.reason }
    : undefined;
}

async function revealed(caps: Caps, secrets: SessionOptions['secrets']): Promise<Caps> {
  const reveal = async (value: unknown): Promise<unknown> => {
    if (typeof value === 'string') return secrets.reveal(value);
    if (Array.isArray(value)) return Promise.all(value.map(reveal));
    if (typeof value !== 'object' || value === null) return value;
    const entries = Object.entries(value).map(async ([name, each]) => [name, await reveal(each)] as const);
    return Object.fromEntries(await Promise.all(entries));
  };
  return capsSchema.parse(await reveal(caps));
}
