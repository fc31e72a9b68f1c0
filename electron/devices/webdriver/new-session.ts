import { z } from 'zod';
import { sleep } from '#shared/abort';
import { newError, TapwardenError } from '#shared/errors';
import { type Caps, capsSchema } from '#shared/webdriver';
import { type Client, shaped, WebDriverError } from './client';
import { textCapOf } from './server';

const QUEUE_TIMEOUT_MS = 30 * 60_000;
const [FIRST_PAUSE_MS, LONGEST_PAUSE_MS] = [1000, 30_000];
const TELL_AFTER_MS = 15_000;
/** How Selenium Grid and the clouds refuse a session only because every device is in use. */
const IS_FULL =
  /new session request timed out|queue[_ ]size[_ ]exceeded|queue limit|parallel tests are currently in use|concurren(cy|t) .{0,20}limit|too many jobs/i;

const createdSchema = z.object({ sessionId: z.string().min(1), capabilities: capsSchema.default({}) });

export interface NewSession {
  caps: Caps;
  /** What is wanted too, if the server has it. */
  optionalCaps?: Caps;
  /** Ends the waiting. A request that is on its way goes on, because its session would be left open. */
  unwanted: AbortSignal;
  /** Ends that request too. */
  abandoned: AbortSignal;
  notify: (text: string) => void;
}

/** Asks again only after a refusal, which proves that no session was made. */
export async function createSession(
  client: Client,
  { caps, optionalCaps, unwanted, abandoned, notify }: NewSession,
): Promise<z.infer<typeof createdSchema>> {
  const body = {
    capabilities: { alwaysMatch: caps, firstMatch: [...(optionalCaps ? [optionalCaps] : []), {}] },
  };
  const deadline = performance.now() + QUEUE_TIMEOUT_MS;
  const tell = (): void => notify(`Waiting for a session on ${client.host}, which may have a queue.`);
  const telling = setTimeout(tell, TELL_AFTER_MS);
  try {
    for (let pauseMs = FIRST_PAUSE_MS; ; pauseMs = Math.min(pauseMs * 2, LONGEST_PAUSE_MS)) {
      try {
        const timeoutMs = Math.max(deadline - performance.now(), LONGEST_PAUSE_MS);
        return shaped(
          createdSchema,
          await client.send('POST', 'session', body, { signal: abandoned, timeoutMs }),
        );
      } catch (error) {
        const isFull = error instanceof WebDriverError && IS_FULL.test(error.said);
        if (!isFull || performance.now() + pauseMs > deadline) throw explained(error, client, caps);
      }
      await sleep(pauseMs, unwanted);
    }
  } finally {
    clearTimeout(telling);
  }
}

function explained(thrown: unknown, { host }: Client, caps: Caps): TapwardenError {
  const error = TapwardenError.from(thrown);
  // A run waits for a device that has disconnected and asks again, which here could rent a second session.
  if (error.kind === 'disconnected') return newError.SESSION_FAILED(error.message, error.next);
  if (!(error instanceof WebDriverError) || error.code === 'WEBDRIVER_UNAUTHORIZED' || error.name === '')
    return error;
  if (/could not find (a|installed) driver/i.test(error.said)) {
    const driver = textCapOf(caps, 'automationName') ?? '';
    return newError.WEBDRIVER_NO_DRIVER(
      `Appium on ${host} has no driver for ${driver} on ${textCapOf(caps, 'platformName') ?? 'this platform'}.`,
      `Run "appium driver install ${driver.toLowerCase()}" there, and start Appium again.`,
    );
  }
  return newError.SESSION_FAILED(
    `${host} did not start a session: ${error.said}`,
    error.code === 'NOT_SUPPORTED'
      ? "Check the address's path. Clouds use /wd/hub, and Appium uses none."
      : 'Check the capabilities, and that the device is attached and unlocked.',
  );
}
