// Electron 25 sometimes does not end after the app has quit: its Node 18 repeats the cleanup of a
// FinalizationRegistry without end (nodejs/node#47748). Later versions of Node do not.
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';

const EXIT_TIMEOUT_MS = 20_000;

/** Runs in the main process, so it can use nothing from this file. */
export const printQuit = ({ app }) => void app.on('quit', (_, code) => console.log(`Quit with ${code}`));

/** Gives `[code, signal]` once the process and its children have ended. One that stays after `printQuit` is killed. */
export async function watchExit(child) {
  const closed = once(child, 'close');
  const quitCode = new Promise((resolve) =>
    createInterface({ input: child.stdout }).on('line', (line) => {
      const [, code] = /^Quit with (\d+)$/.exec(line) ?? [];
      if (code) resolve(Number(code));
    }),
  );
  const late = quitCode.then(() => sleep(EXIT_TIMEOUT_MS, undefined, { ref: false }));
  const ending = await Promise.race([closed, late]);
  if (ending) return ending;
  console.warn('Electron did not end after the app had quit, and was killed.');
  child.kill('SIGKILL');
  await closed;
  return [await quitCode, null];
}
