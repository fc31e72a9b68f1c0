import { sleep } from '#shared/abort';
import { newError } from '#shared/errors';
import { oneLine, shorten } from '#shared/text';
import type { Shell } from '../adb/shell';

const START_TIMEOUT_MS = 60_000;
const [FIRST_CHECK_MS, THEN_EVERY_MS] = [3000, 1000];

interface FrontActivity {
  /** Distinguishes it from another activity of the same class. */
  token: string;
  /** Its own app, the app that started it, and the apps of its task. */
  apps: string[];
}

/** From `dumpsys activity activities`. */
export function parseFrontActivity(dumpsys: string): FrontActivity | undefined {
  const [, token, app, task] =
    /(?:topResumedActivity=|ResumedActivity: ?|mFocusedActivity: )ActivityRecord\{(\w+) u\d+ ([\w.]+)\/\S+ t(\d+)/.exec(
      dumpsys,
    ) ?? [];
  if (token === undefined || app === undefined) return undefined;
  const apps = dumpsys.split(/^\s*\* Hist\s+#\d+: /m).flatMap((entry) => {
    const [, ownToken, ownApp = '', ownTask] =
      /^ActivityRecord\{(\w+) u\d+ ([\w.]+)\/\S+ t(\d+)/.exec(entry) ?? [];
    const starter = ownToken === token ? /\blaunchedFromPackage=([\w.]+)/.exec(entry)?.[1] : undefined;
    return ownTask === task ? [ownApp, starter ?? []].flat() : [];
  });
  return { token, apps: [app, ...apps] };
}

export const frontActivity = async (shell: Shell, signal: AbortSignal): Promise<FrontActivity | undefined> =>
  parseFrontActivity(await shell.dumpsys(['activity', 'activities'], signal));

interface Start {
  intent: string[];
  /** The app that will open, if that is known. */
  app?: string;
  /** For the message if it does not open. */
  what: string;
  next: string;
}

/** `am start -W` can hang although the activity has opened, so the front activity is watched as well. */
export async function startActivity(shell: Shell, start: Start, outer: AbortSignal): Promise<void> {
  const { intent, app, what, next } = start;
  const before = app === undefined ? await frontActivity(shell, outer) : undefined;
  const finished = new AbortController();
  const signal = AbortSignal.any([outer, finished.signal]);

  async function command(): Promise<void> {
    const options = { signal, timeoutMs: START_TIMEOUT_MS };
    const { output, exitCode } = await shell.run(['am', 'start', '-W', ...intent], options);
    // It exits with 0 when it cannot start something.
    const failure = /^(Error:|Security exception|java\.lang\.\w+Exception).*/m.exec(output)?.[0];
    if (failure === undefined && !exitCode) return;
    const message = `${what} did not open (${shorten(oneLine(failure ?? output), 300)}).`;
    throw newError.LAUNCH_FAILED(message, next);
  }

  async function inFront(): Promise<void> {
    for (let waitMs = FIRST_CHECK_MS; ; waitMs = THEN_EVERY_MS) {
      await sleep(waitMs, signal);
      // The command's own timeout ends the wait if the phone cannot tell.
      const front = await frontActivity(shell, signal).catch(() => undefined);
      if (front && (app === undefined ? front.token !== before?.token : front.apps.includes(app))) return;
    }
  }

  try {
    await Promise.race([command(), inFront()]);
  } finally {
    finished.abort();
  }
}
