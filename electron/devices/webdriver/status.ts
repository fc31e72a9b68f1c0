import { z } from 'zod';
import { newError, TapwardenError } from '#shared/errors';
import { type Client, WebDriverError } from './client';
import { cloudOf } from './clouds';

const STATUS_TIMEOUT_MS = 15_000;

const statusSchema = z.object({
  message: z.string().max(300).optional(),
  build: z.object({ version: z.string().max(100).optional(), simulated: z.boolean().optional() }).optional(),
});

/** Asks whether a server is there, which opens no session. */
export async function statusOf(client: Client, signal: AbortSignal): Promise<z.infer<typeof statusSchema>> {
  try {
    const value = await client.send('GET', 'status', undefined, { signal, timeoutMs: STATUS_TIMEOUT_MS });
    return statusSchema.safeParse(value).data ?? {};
  } catch (error) {
    if (!(error instanceof WebDriverError) || error.code === 'WEBDRIVER_UNAUTHORIZED')
      throw TapwardenError.from(error);
    // Not every cloud has this route.
    if (cloudOf(client.server)) return {};
    throw newError.WEBDRIVER_FAILED(
      `${client.server.address} is not the address of a WebDriver server.`,
      'Check its path. Clouds use /wd/hub, and Appium uses none.',
    );
  }
}
