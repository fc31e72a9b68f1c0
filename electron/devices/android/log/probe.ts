import { randomUUID } from 'node:crypto';
import { sleep } from '#shared/abort';
import type { Shell } from '../adb/shell';

const [ATTEMPTS, RETRY_AFTER_MS] = [3, 200];

/** Writes a line to the log at the level of a crash, and returns whether it can be read back. */
export async function logWorks(shell: Shell, signal: AbortSignal): Promise<boolean> {
  const line = `probe ${randomUUID()}`;
  await shell.run(['log', '-p', 'e', '-t', 'Tapwarden', line], { signal });
  for (let attempt = 1; ; attempt++) {
    const logged = await shell.output(['logcat', '-v', 'threadtime', '-t', 2000], { signal });
    // adbd may log the command as well.
    if (logged.includes(`Tapwarden: ${line}`)) return true;
    if (attempt === ATTEMPTS) return false;
    await sleep(RETRY_AFTER_MS, signal);
  }
}
