import path from 'node:path';
import type { Environment } from './data-folder';

// The build turns `import.meta.url` into the bundle's path, which is two folders below the app's root.
const root = path.resolve(import.meta.url, '..', '..', '..');

/** The installed app's resources folder. Undefined in a checkout and in a copy from npm. */
export const resourcesFolder = path.basename(root) === 'app.asar' ? path.dirname(root) : undefined;

/** The AppImage that we run from. A terminal inside another AppImage hands down that one's variables. */
export const ownAppImage = ({ APPDIR, APPIMAGE }: Environment): string | undefined =>
  APPDIR && process.execPath.startsWith(APPDIR + path.sep) ? APPIMAGE : undefined;
