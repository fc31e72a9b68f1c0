import { z } from 'zod';
import { messageOf, newError, TapwardenError } from '#shared/errors';
import type { LogLine } from '#shared/runs/evidence';
import { oneLine, shorten } from '#shared/text';
import { hostOf, isOfSite } from '../../browser/sites';
import type { LogListener, LogWatch } from '../../device';
import { textCapOf } from '../server';
import type { OpenSession, Session } from '../remote-session';
import { Bidi } from './bidi';

const MAX_LINE_LENGTH = 4000;
const LEVELS: Partial<Record<string, LogLine['level']>> = { debug: 'D', warn: 'W', error: 'E' };

const entrySchema = z.object({
  type: z.string(),
  level: z.string(),
  text: z.string().nullable(),
  stackTrace: z
    .object({
      callFrames: z.array(z.object({ functionName: z.string(), url: z.string(), lineNumber: z.number() })),
    })
    .optional(),
});
const requestSchema = z.object({
  context: z.string().nullable(),
  navigation: z.string().nullable(),
  request: z.object({
    url: z.string().refine((url) => URL.canParse(url)),
    method: z.string(),
    initiatorType: z.string().nullish(),
  }),
  response: z.object({ status: z.number() }).optional(),
});
const contextSchema = z.object({ context: z.string(), parent: z.string().nullish() });
const promptSchema = z.object({ type: z.string(), defaultValue: z.string().optional() });

/** What a browser reports through BiDi: its log, its crashes and its dialogs. */
export class PageEvents {
  /** The address of the page that was read or loaded last. */
  url = '';
  prompt?: z.infer<typeof promptSchema>;
  private connection?: Promise<Bidi>;
  private readonly listeners = new Set<LogListener>();
  /** The frames that pages embed. Any other context is a tab. */
  private readonly frames = new Set<string>();

  constructor(private readonly session: Session) {
    session.on('opened', (open) => {
      this.frames.clear();
      this.connection = this.connect(open);
      this.connection.catch(() => undefined);
    });
  }

  /** Comes before the first page loads. Never rejects. */
  async subscribed(): Promise<void> {
    await this.connection?.catch(() => undefined);
  }

  watch(listener: LogListener, signal: AbortSignal): LogWatch {
    this.listeners.add(listener);
    signal.addEventListener('abort', () => this.listeners.delete(listener));
    return {
      begun: this.session.ready(signal).then(
        () => this.subscribed(),
        () => undefined,
      ),
      // The browser answers after the events that it had before.
      catchUp: async () => {
        if (!this.session.open) return undefined;
        return this.connection
          ?.then((bidi) => bidi.send('browsingContext.getTree', { maxDepth: 0 }))
          .then(
            () => undefined,
            (error: unknown) => TapwardenError.from(error),
          );
      },
    };
  }

  private async connect({ caps, ended }: OpenSession): Promise<Bidi> {
    const [url, { client }] = [textCapOf(caps, 'webSocketUrl'), this.session];
    const missing = (why: string): TapwardenError =>
      newError.NOT_SUPPORTED(`The browser's errors are reported through WebDriver BiDi, which ${why}.`);
    if (url === undefined || !URL.canParse(url)) throw missing('this server does not offer');
    // The key is only for the server that it was given for.
    const isOwn = new URL(url.replace(/^ws/, 'http')).origin === new URL(client.server.address).origin;
    const bidi = await Bidi.open(url, isOwn ? client.authorization : {}, ended).catch((error: unknown) => {
      throw missing(`did not connect (${messageOf(error)})`);
    });
    const on = <Params>(
      name: string,
      schema: z.ZodType<Params>,
      handle: (params: Params) => unknown,
    ): string => {
      bidi.on(name, (params) => {
        const { success, data } = schema.safeParse(params);
        if (success) handle(data);
      });
      return name;
    };
    const events = [
      on('log.entryAdded', entrySchema, (entry) => this.logged(entry)),
      on('network.responseStarted', requestSchema, (answer) => this.answered(answer)),
      on(
        'browsingContext.contextCreated',
        contextSchema,
        ({ context, parent }) => parent && this.frames.add(context),
      ),
      on('browsingContext.userPromptOpened', promptSchema, (prompt) => (this.prompt = prompt)),
    ];
    await bidi.send('session.subscribe', { events });
    return bidi;
  }

  private isPage({ context, navigation }: z.infer<typeof requestSchema>): boolean {
    return navigation !== null && !this.frames.has(context ?? '');
  }

  private logged({ type, level, text, stackTrace }: z.infer<typeof entrySchema>): void {
    const [app, isUncaught] = [hostOf(this.url), type === 'javascript'];
    const frames = isUncaught ? (stackTrace?.callFrames ?? []) : [];
    const lines = frames.map(
      ({ functionName, url, lineNumber }) => `    at ${functionName || url} (${url}:${lineNumber + 1})`,
    );
    const stack = shorten([text ?? '', ...lines].join('\n'), MAX_LINE_LENGTH);
    const time = new Date().toISOString().slice(5, 23).replace('T', ' ');
    for (const { onLine, onCrash } of this.listeners) {
      onLine(
        { time, pid: 0, level: LEVELS[level] ?? 'I', tag: isUncaught ? 'uncaught' : 'console', text: stack },
        app,
      );
      if (isUncaught) onCrash({ kind: 'script', app, headline: oneLine(text ?? ''), stack });
    }
  }

  private answered(answer: z.infer<typeof requestSchema>): void {
    const [{ request, response }, isPage] = [answer, this.isPage(answer)];
    if (isPage) this.url = request.url;
    if (!response || response.status < 500) return;
    // The query may contain form data.
    const { host, hostname, pathname } = new URL(request.url);
    const crash = {
      kind: 'http',
      app: hostOf(this.url),
      headline: `HTTP ${response.status} at ${pathname}`,
    } as const;
    const isByScript =
      /^(fetch|xmlhttprequest)$/.test(request.initiatorType ?? '') && isOfSite(hostname, this.url);
    for (const { onCrash, onFailedRequest } of this.listeners) {
      if (isPage) onCrash({ ...crash, stack: '' });
      else if (isByScript) onFailedRequest?.({ ...crash, stack: `${request.method} ${host}${pathname}` });
    }
  }
}
