import { randomUUID } from 'node:crypto';
import { createServer, type IncomingMessage, type Server, type ServerResponse } from 'node:http';
import { z } from 'zod';
import { messageOf } from '#shared/errors';
import { listenOnLoopback } from '../../system/loopback';
import { readUpTo } from '../../system/streams';
import type { Listener } from '../adb/listen';
import { appOf } from './extensions';
import type { IPhone } from './iphone';
import { streamMjpeg } from './mjpeg';
import { argumentsOf, type IphoneSession, ProtocolError } from './protocol';
import { routes } from './routes';

const MAX_BODY_BYTES = 1024 * 1024;
const DEFAULT_IDLE_SECONDS = 60;

const objectSchema = z.record(z.string(), z.unknown());
const patterns = Object.entries(routes).map(
  ([route, handle]) => [new RegExp(`^${route.replaceAll('*', '([^/]+)')}$`), handle] as const,
);

/** The sessions of one phone. As with WebDriverAgent, a new one ends the one before it. */
class Driver {
  private session?: IphoneSession;
  private expiry?: NodeJS.Timeout;

  constructor(
    private readonly phone: IPhone,
    private readonly mjpegServerPort: number,
  ) {}

  async answer(request: IncomingMessage): Promise<unknown> {
    // Only a web page sends this header, and no page may drive the phone.
    if (request.headers.origin !== undefined)
      throw new ProtocolError('invalid argument', 'Requests from web pages are refused.');
    const [, id, path = ''] = /^\/(?:session\/([^/]+)\/?)?(.*)$/.exec(request.url ?? '') ?? [];
    const [route, body] = [`${request.method ?? ''} ${path}`, await bodyOf(request)];
    if (id === undefined && route === 'GET status')
      return { ready: true, message: 'The practice iPhone is simulated.', build: { simulated: true } };
    if (id === undefined && route === 'POST session') return this.phone.transact(() => this.open(body));
    const { session, phone } = this;
    if (id !== undefined && id !== session?.id)
      throw new ProtocolError('invalid session id', 'A session is either terminated or not started');
    this.expiry?.refresh();
    if (id !== undefined && route === 'DELETE ') return this.end();
    for (const [pattern, handle] of patterns) {
      const [isIt, ...parts] = pattern.exec(route) ?? [];
      if (isIt && session && id !== undefined)
        return phone.transact(() => handle({ phone, session, body, parts }));
    }
    throw new ProtocolError('unknown command', 'The requested resource could not be found.');
  }

  end(): void {
    clearTimeout(this.expiry);
    this.session?.recording?.end.abort();
    this.session = this.expiry = undefined;
  }

  private open(body: unknown): object {
    const shape = {
      capabilities: z.object({
        alwaysMatch: objectSchema.default({}),
        firstMatch: z.array(objectSchema).default([]),
      }),
    };
    const { alwaysMatch, firstMatch } = argumentsOf(shape, body).capabilities;
    const given = Object.fromEntries(
      Object.entries({ ...alwaysMatch, ...firstMatch[0] }).map(([name, value]) => [
        name.replace('appium:', ''),
        value,
      ]),
    );
    if (!/^ios$/i.test(String(given.platformName)))
      throw new ProtocolError('session not created', 'The practice iPhone needs the platformName iOS.');
    if (given.bundleId !== undefined) this.phone.launch(appOf(given), given.noReset !== true);
    this.end();
    const own = {
      platformName: 'iOS',
      platformVersion: '18.0',
      deviceName: 'Practice iPhone',
      mjpegServerPort: this.mjpegServerPort,
    };
    this.session = { id: randomUUID(), capabilities: { ...given, ...own }, elements: new Map() };
    const idleSeconds = Number(given.newCommandTimeout ?? DEFAULT_IDLE_SECONDS);
    if (idleSeconds > 0) this.expiry = setTimeout(() => this.end(), idleSeconds * 1000).unref();
    return { sessionId: this.session.id, capabilities: this.session.capabilities };
  }
}

async function bodyOf(request: IncomingMessage): Promise<Record<string, unknown>> {
  const bytes = await readUpTo(request, MAX_BODY_BYTES);
  try {
    return objectSchema.parse(JSON.parse(bytes?.length === 0 ? '{}' : String(bytes)));
  } catch {
    throw new ProtocolError('invalid argument', 'The body is not a JSON object of at most 1 MB.');
  }
}

function reply(response: ServerResponse, status: number, value: unknown = null): void {
  response
    .writeHead(status, { 'Content-Type': 'application/json; charset=utf-8' })
    .end(JSON.stringify({ value }));
}

function close(server: Server): Promise<unknown> {
  server.closeAllConnections();
  return new Promise((resolve) => server.close(resolve));
}

/** Serves a phone on loopback, as Appium with its XCUITest driver would. */
export async function serveIphone(phone: IPhone, port: number): Promise<Listener> {
  const video = createServer((_, response) => void streamMjpeg(phone, response));
  const driver = new Driver(phone, await listenOnLoopback(video, 0));
  const server = createServer((request, response) => {
    driver.answer(request).then(
      (value) => reply(response, 200, value),
      (thrown: unknown) => {
        const { status, error, message } =
          thrown instanceof ProtocolError ? thrown : new ProtocolError('unknown error', messageOf(thrown));
        reply(response, status, { error, message, stacktrace: '' });
      },
    );
  });
  return {
    port: await listenOnLoopback(server, port).catch((error: unknown) =>
      close(video).then(() => Promise.reject(error as Error)),
    ),
    close: async () => {
      driver.end();
      await Promise.all([close(server), close(video)]);
    },
  };
}
