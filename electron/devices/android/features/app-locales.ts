import { newError } from '#shared/errors';
import { quoted } from '#shared/text';
import type { Shell } from '../adb/shell';

/** An app's own languages, as tags with commas. It is empty if the app follows the system. */
export async function localesOf(shell: Shell, app: string, signal: AbortSignal): Promise<string> {
  const { output } = await shell.run(['cmd', 'locale', 'get-app-locales', app], { signal });
  const [, locales] = /^Locales for .* are \[(.*)\]/m.exec(output) ?? [];
  if (locales !== undefined) return locales;
  throw newError.SETTING_FAILED(
    `The language of ${app} cannot be set (${quoted(output)}).`,
    'That needs Android 13 or later, and the app must be installed.',
  );
}

export async function setLocales(
  shell: Shell,
  app: string,
  locales: string,
  signal: AbortSignal,
): Promise<void> {
  await shell.run(['cmd', 'locale', 'set-app-locales', app, ...(locales ? ['--locales', locales] : [])], {
    signal,
  });
}
