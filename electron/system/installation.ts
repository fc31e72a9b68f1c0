import path from 'node:path';
import { fileURLToPath } from 'node:url';
import type { Environment } from './processes';

// The build turns `import.meta.url` into the bundle's path. That and this file are two folders below the app's root.
const here = import.meta.url.startsWith('file:') ? fileURLToPath(import.meta.url) : import.meta.url;
export const appFolder = path.resolve(here, '..', '..', '..');

/** The installed app's resources folder. Undefined in a checkout and in a copy from npm. */
export const resourcesFolder = path.basename(appFolder) === 'app.asar' ? path.dirname(appFolder) : undefined;

/** The AppImage that we run from. A terminal inside another AppImage hands down that one's variables. */
export const ownAppImage = ({ APPDIR, APPIMAGE }: Environment): string | undefined =>
  APPDIR && process.execPath.startsWith(APPDIR + path.sep) ? APPIMAGE : undefined;
