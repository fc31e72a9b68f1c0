import { readFile } from 'node:fs/promises';
import path from 'node:path';
import { Readable } from 'node:stream';
import { newError } from '#shared/errors';
import build from '#shared/snapshot-helper.json' with { type: 'json' };
import { sha256 } from '../../../system/hash';
import { appFolder } from '../../../system/installation';
import type { Shell } from '../adb/shell';
import type { Apk } from '../features/install';

export const HELPER = build;

/** The APK that came with Tapwarden. Throws unless it has the hash of the build whose protocol we have read. */
export async function helperApk(
  file = path.join(appFolder, 'dist', 'android', 'snapshot-helper.apk'),
): Promise<Apk> {
  const bytes = await readFile(file).catch(() => Buffer.alloc(0));
  if (sha256(bytes) === HELPER.sha256)
    return { name: 'The snapshot helper', size: bytes.length, open: () => Readable.from([bytes]) };
  const message = "Tapwarden's copy of the snapshot helper is missing or was changed.";
  throw newError.FILE_ERROR(message, 'Install Tapwarden again.');
}

/** The version code of the helper on the phone, if the current user has it. */
export async function installedHelper(shell: Shell, signal: AbortSignal): Promise<number | undefined> {
  const list = ['pm', 'list', 'packages', ...(await shell.user(signal))];
  const listed = await shell.output([...list, HELPER.package], { signal });
  if (!listed.split(/\s+/).includes(`package:${HELPER.package}`)) return undefined;
  // Android 7 and earlier cannot list versions. A version that cannot be read counts as an old one.
  const versioned = await shell.run([...list, '--show-versioncode', HELPER.package], { signal });
  const code =
    /versionCode:(\d+)/.exec(versioned.output) ??
    /versionCode=(\d+)/.exec(await shell.dumpsys(['package', HELPER.package], signal));
  return Number(code?.[1] ?? 0);
}
