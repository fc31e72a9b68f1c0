import { createWriteStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import { pipeline } from 'node:stream/promises';
import { z } from 'zod';
import { explain, newError, TapwardenError } from '#shared/errors';
import { quoted, shorten } from '#shared/text';
import { webDriverPlatforms } from '#shared/webdriver';
import { withTempFile } from '../../../system/files';
import { sha256 } from '../../../system/hash';
import { readUpTo } from '../../../system/streams';
import { type Method, WebDriverError } from '../../webdriver/client';
import { PhoneDevice } from '../../webdriver/phone-device';
import { statusOf } from '../../webdriver/status';
import type { WebDriverDevice } from '../../webdriver/webdriver-device';
import type { Device } from '../../device';
import { routes } from '../protocol';
import { isAllowed } from './allowed-commands';
import { LentSession } from './lent-session';
import { bodyOf, type Exchange, type Lent, notAllowed, respond } from './serve';
import type { Usage } from './usage';

const MAX_COMMAND_BYTES = 4 * 2 ** 20;
const MAX_BUILD_BYTES = 4 * 2 ** 30;

const installSchema = z.object({
  extension: z.enum(['.apk', '.ipa', '.zip']),
  bytes: z.int().min(1).max(MAX_BUILD_BYTES),
  options: z.object({ reinstall: z.boolean(), grantPermissions: z.boolean() }).partial(),
});

interface LendOptions {
  usage: Usage;
  /** The borrower may do what can reach this computer. */
  isTrusted: boolean;
  /** For the errors of which the borrower is told only that they happened. */
  notify: (text: string) => void;
}

/** The lender answers as a WebDriver server does. Its own server's address, key and capabilities stay here. */
export function lendWebDriver(device: WebDriverDevice, { usage, isTrusted, notify }: LendOptions): Lent {
  const { session } = device;
  const platform = webDriverPlatforms.find((name) => name === device.platform) ?? 'other';
  if (!(device instanceof PhoneDevice) && !isTrusted)
    throw newError.USAGE(
      `${device.id} is not a phone. Whoever drives a desktop or a browser can reach the computer that it runs on.`,
      'Add --trusted if the borrower may do that.',
    );
  const lent = new LentSession(session, usage, platform === 'web');
  const tell = (error: unknown): void => notify(explain(TapwardenError.from(error)));

  async function run(exchange: Exchange): Promise<unknown> {
    const { detail, signal } = exchange;
    const json = await readUpTo(bodyOf(exchange), MAX_COMMAND_BYTES);
    if (!json) throw notAllowed('A command may have at most 4 MB.');
    if (detail === 'GET /status') return statusOf(session.client, signal).then(() => ({ ready: true }));
    if (detail === 'POST /session')
      return lent.begin(signal).catch((error: unknown) => {
        if (signal.aborted || TapwardenError.from(error).code === 'DEVICE_BUSY') throw error;
        // A server repeats the capabilities in such an error.
        tell(error);
        throw newError.SESSION_FAILED('');
      });
    const [, method = '', id = '', path] =
      /^(GET|POST|DELETE) \/session\/([^/]+)(?:\/(.+))?$/.exec(detail) ?? [];
    if (method === 'DELETE' && path === undefined) return lent.end(id);
    const body = JSON.parse(String(json) || '{}') as { script?: unknown } | null;
    if (path === undefined || !body || !isAllowed(platform, method, path, body)) {
      const name =
        typeof body?.script === 'string' ? body.script : path === undefined ? detail : `${method} ${path}`;
      throw notAllowed(
        `The command ${quoted(shorten(name, 60))} is not shared, or not with these arguments.`,
      );
    }
    return lent.use(id, () => session.send(method as Method, path, body, signal));
  }

  async function command(exchange: Exchange): Promise<void> {
    const [status, value] = await run(exchange).then(
      (result) => [200, result ?? null] as const,
      (error: unknown) => [500, failureOf(error)] as const,
    );
    respond(exchange, status, JSON.stringify({ value }));
  }

  /** Pictures are dropped while the link is behind, so that the video stays live. */
  async function mirror({ stream, signal }: Exchange): Promise<void> {
    if (!(device instanceof PhoneDevice)) throw notAllowed('This device has no live video.');
    let waiting: Uint8Array | undefined;
    const flush = (): void => {
      if (!waiting || stream.writableNeedDrain) return;
      stream.write(
        Buffer.concat([Buffer.from(`--frame\r\nContent-Length: ${waiting.length}\r\n\r\n`), waiting]),
      );
      waiting = undefined;
    };
    stream.resume().on('drain', flush);
    for await (const { data } of device.video.mirror(signal)) {
      if (!stream.headersSent) stream.respond({ ':status': 200 });
      waiting = data;
      flush();
    }
  }

  /** The borrower sends the build's bytes, and never a path. */
  async function install(exchange: Exchange): Promise<void> {
    const [{ detail, signal }, { apps }] = [exchange, device as Device];
    if (!apps || session.cloud) throw notAllowed('Only the lender can install a build on this device.');
    if (!isTrusted)
      throw notAllowed(
        "A build is unpacked on the lender's computer, and a simulator runs it there.",
        'The lender can add --trusted.',
      );
    const { data } = installSchema.safeParse(JSON.parse(detail));
    if (!data) throw notAllowed('A build must be an APK, an IPA or a zip, of at most 4 GB.');
    await usage.until(signal);
    await withTempFile(`build${data.extension}`, async (file) => {
      await pipeline(bodyOf(exchange), (chunks) => upTo(chunks, data.bytes), createWriteStream(file), {
        signal,
      });
      if ((await stat(file)).size !== data.bytes) throw newError.TRANSFER_FAILED('The build is incomplete.');
      const { sessionId } = await lent.begin(signal);
      await lent
        .use(sessionId, () => apps.install([file], data.options, signal))
        .catch((error: unknown) => {
          tell(error);
          throw error;
        })
        .finally(() => lent.end(sessionId));
    });
    respond(exchange, 200, '');
  }

  return {
    offer: {
      protocol: 'webdriver',
      platform,
      fingerprint: sha256(device.id),
      hasLiveVideo: device instanceof PhoneDevice && device.video.streamUrl !== undefined,
      idleSeconds: device.server.idleSeconds,
    },
    handlers: { [routes.webDriver]: command, [routes.video]: mirror, [routes.install]: install },
    close: () => lent.close(),
  };
}

async function* upTo(chunks: AsyncIterable<Buffer>, bytes: number): AsyncGenerator<Buffer> {
  let left = bytes;
  for await (const chunk of chunks) {
    if ((left -= chunk.length) < 0) throw notAllowed('The build is larger than was announced.');
    yield chunk;
  }
}

/** The error as WebDriver words it. Throws the ones that are about the link or the lender. */
function failureOf(error: unknown): { error: string; message: string } {
  const { code } = TapwardenError.from(error);
  const onLender = "The lender's terminal says why.";
  if (code === 'SESSION_EXPIRED')
    return { error: 'invalid session id', message: 'the lender has no such session' };
  if (code === 'SESSION_FAILED') return { error: 'session not created', message: onLender };
  if (code === 'WEBDRIVER_UNAUTHORIZED')
    return { error: 'unknown error', message: "The lender's key was refused." };
  if (error instanceof WebDriverError) return { error: error.name, message: error.said };
  throw error;
}
