import { argumentsOf } from '#shared/actions/arguments';
import { actionNames } from '#shared/actions/catalogue';
import { PRACTICE_DEVICE } from '#shared/devices';
import type { Services } from '../services/services';
import { nextTurn } from '../system/next-turn';

const TIMEOUT_MS = 10_000;

/** Does what is slow only the first time, before anybody waits for it. */
export async function warmUp({ devices }: Services, loaded: Promise<unknown>): Promise<void> {
  const signal = AbortSignal.timeout(TIMEOUT_MS);
  // The window opens on the practice phone. Drawing its first screenshot any sooner would delay the page.
  const [phone] = await Promise.all([devices.open(PRACTICE_DEVICE, signal), loaded]);
  await phone.capture.screenshot(signal);
  // The first prompt would describe them all in one turn.
  for (const name of actionNames) await nextTurn().then(() => argumentsOf(name));
}
