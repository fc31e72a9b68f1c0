import path from 'node:path';
import which from 'which';
import { newError } from '#shared/errors';
import type { Environment } from '../../system/processes';

const ON_PATH = ['google-chrome', 'google-chrome-stable', 'chromium', 'chromium-browser'];
const ON_MAC = ['Google Chrome', 'Chromium'].map((app) => `/Applications/${app}.app/Contents/MacOS/${app}`);

/** The user's own Chrome or Chromium. None is ever downloaded. */
export async function findChrome(env: Environment): Promise<string> {
  const { CHROME_PATH: named, LOCALAPPDATA, PROGRAMFILES, 'PROGRAMFILES(X86)': older } = env;
  const onWindows = [LOCALAPPDATA, PROGRAMFILES, older].flatMap((folder) =>
    folder
      ? ['Google/Chrome', 'Chromium'].map((app) => path.join(folder, app, 'Application', 'chrome.exe'))
      : [],
  );
  for (const candidate of named ? [named] : [...ON_PATH, ...ON_MAC, ...onWindows]) {
    const found = await which(candidate, { path: env.PATH, nothrow: true });
    if (found) return found;
  }
  throw newError.BROWSER_FAILED(
    named
      ? `CHROME_PATH names ${named}, which is not a program.`
      : 'Neither Chrome nor Chromium is installed.',
    'Install one, or name its program in CHROME_PATH.',
  );
}
