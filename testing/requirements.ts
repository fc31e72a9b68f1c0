import { appendFileSync, existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import which from 'which';
import { appFolder } from '../electron/system/installation';
import { canMountSmallDisk } from './small-disk';

export const root = appFolder + path.sep;
export const corpus = path.join(root, '..', 'shared', 'corpus');

const onPath = (...names) =>
  names.map((name) => which.sync(name, { nothrow: true })).find(Boolean) ?? undefined;

/** Asks for Electron only if it is already there, since asking for it would start a download. */
function electron() {
  const present =
    process.env.ELECTRON_OVERRIDE_DIST_PATH || existsSync(path.join(root, 'node_modules/electron/path.txt'));
  return present ? createRequire(import.meta.url)('electron') : undefined;
}

export const find = {
  adb: () => onPath('adb'),
  ffmpeg: () => onPath('ffmpeg'),
  'the official scrcpy server in SCRCPY_SERVER_PATH': () => process.env.SCRCPY_SERVER_PATH,
  'dbus-run-session': () => onPath('dbus-run-session'),
  'gnome-keyring-daemon': () => onPath('gnome-keyring-daemon'),
  openssl: () => onPath('openssl'),
  mksh: () => onPath('mksh'),
  'Xvfb, xev, xterm, xdotool, maim and xclip': () =>
    ['Xvfb', 'xev', 'xterm', 'xdotool', 'maim', 'xclip'].every((name) => onPath(name)),
  ps: () => onPath('ps'),
  'a mount namespace': canMountSmallDisk,
  Chromium: () => onPath('chromium', 'chromium-browser', 'google-chrome'),
  ChromeDriver: () => onPath('chromedriver'),
  "Electron's binary": electron,
  'a display': () => process.platform !== 'linux' || process.env.DISPLAY,
  'POSIX signals': () => process.platform !== 'win32',
  'a POSIX shell': () => process.platform !== 'win32',
  '../shared': () => existsSync(corpus),
};

/** Whether a suite must be skipped. `npm test` names such suites at its end. */
export function lacks(suite: string, ...needs: (keyof typeof find)[]) {
  const missing = needs.filter((need) => !find[need]());
  const log = process.env.TAPWARDEN_SKIP_LOG;
  if (missing.length > 0 && log) appendFileSync(log, `${suite} (needs ${missing.join(' and ')})\n`);
  return missing.length > 0;
}
