import { type BrowserWindow, dialog } from 'electron';
import type { LogFile } from '../storage/log-file';
import { formatError } from '../storage/redaction';

const [MAX_CRASHES, CRASH_WINDOW_MS] = [3, 60_000];
// Reloading from within the event can bring the main process down too.
const RELOAD_AFTER_MS = 200;
const ERROR_LEVEL = 3;

/** Logs the page's errors, and reloads it after a crash. Runs are in this process, so they continue meanwhile. */
export function watchPage(window: BrowserWindow, log: LogFile, giveUp: () => void): void {
  const { webContents } = window;
  const reload = (): void => {
    if (!window.isDestroyed()) webContents.reload();
  };

  async function askAboutCrashes(): Promise<void> {
    const { response } = await dialog.showMessageBox(window, {
      type: 'error',
      message: 'The window keeps crashing',
      detail: 'Your runs are saved, and one that was going on has not been stopped. Quitting stops it.',
      buttons: ['Try again', 'Quit'],
      cancelId: 0,
      noLink: true,
    });
    if (response === 0) reload();
    else giveUp();
  }

  let crashes: number[] = [];
  webContents.on('render-process-gone', (_event, { reason, exitCode }) => {
    log.write(`The page is gone: ${reason}, exit code ${exitCode}`);
    const now = performance.now();
    crashes = [...crashes.filter((at) => now - at < CRASH_WINDOW_MS), now];
    if (crashes.length < MAX_CRASHES) setTimeout(reload, RELOAD_AFTER_MS);
    else void askAboutCrashes();
  });
  webContents.on('unresponsive', () => log.write('The page does not respond'));
  // Older Electrons give these only as arguments.
  webContents.on('console-message', (_event, level, text, line, source) => {
    if (level < ERROR_LEVEL) return;
    const [, name = 'an error', message = ''] =
      /^(?:Uncaught (?:\(in promise\) )?)?(\w*Error): (.*)/.exec(text) ?? [];
    log.write(`The page: ${formatError(name, message)} at ${source}:${line}`);
  });
}
