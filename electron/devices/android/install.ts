import { createReadStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import { text } from 'node:stream/consumers';
import { withDeadline } from '../../../shared/abort';
import { TapwardenError } from '../../../shared/errors';
import { quoted } from '../../../shared/words';
import type { InstallOptions } from '../device';
import { commandLine } from './quote';
import type { Shell } from './shell';

const INSTALL_WITHIN_MS = 5 * 60_000;

/** Streams an APK to the package manager. */
export async function installApk(
  shell: Shell,
  apk: string,
  options: InstallOptions,
  outer: AbortSignal,
): Promise<void> {
  const failure = (why: string): TapwardenError =>
    new TapwardenError(
      'INSTALL_FAILED',
      `${apk} was not installed (${why}).`,
      'Use a signed APK. To replace an app, reinstall it, or uninstall a build with another signature first.',
    );
  const found = await stat(apk).catch(() => undefined);
  if (!found?.isFile() || found.size === 0)
    throw failure(found?.isFile() ? 'it is empty' : 'there is no such file');
  const flags = [...(options.reinstall ? ['-r'] : []), ...(options.grantPermissions ? ['-g'] : [])];
  const command = commandLine(['cmd', 'package', 'install', ...flags, '-S', found.size]);
  const onTimeout = (): Error => failure('the phone did not answer; it may be asking you to confirm');
  const answer = await withDeadline({ ms: INSTALL_WITHIN_MS, signal: outer, onTimeout }, async (signal) => {
    const socket = await shell.openService(`exec:${command}`, signal);
    const file = createReadStream(apk, { signal });
    // Ending our side would close the whole stream before the answer.
    file.on('error', (error) => socket.destroy(error)).pipe(socket, { end: false });
    signal.addEventListener('abort', () => socket.destroy());
    return text(socket).finally(() => file.destroy());
  });
  if (!/^Success/m.test(answer)) throw failure(answer.trim() ? quoted(answer) : 'the link was lost');
}
