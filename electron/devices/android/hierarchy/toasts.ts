import type { Toast } from '../../device';
import type { Shell } from '../adb/shell';
import { mainWindowsIn, parseToastWindows } from './window-parser';

/** The queue in `dumpsys notification`. Android 11 and later give the text, unless the app draws the toast itself. */
function parseToastQueue(dumpsys: string): Omit<Toast, 'bounds'>[] {
  const records = dumpsys.split(/^ +(?=(?:Text|Custom)?ToastRecord\{)/m).slice(1);
  return records.map((record) => {
    const [, app, text] =
      /^TextToastRecord\{\w+ \d+:([\w.]+)\/.*? text=([^]*?) duration=\d+\}$/m.exec(record) ?? [];
    return { app, text };
  });
}

/** The toast on the screen and the queued ones. They are not in the tree. */
export async function toastsOn(shell: Shell, signal: AbortSignal): Promise<Toast[]> {
  const windows = parseToastWindows(mainWindowsIn(await shell.dumpsys(['window', 'windows'], signal)));
  if (windows.length === 0) return [];
  // If the queue cannot be read, the toast counts as one whose text is unknown.
  const queue = parseToastQueue(
    await shell.dumpsys(['notification'], signal).catch(() => (signal.throwIfAborted(), '')),
  );
  return (queue.length > 0 ? queue : [{}]).map((toast) => ({ ...toast, bounds: windows[0] }));
}
