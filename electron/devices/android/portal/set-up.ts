import { createReadStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import type { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { withDeadline } from '../../../../shared/abort';
import { TapwardenError } from '../../../../shared/errors';
import { quoted } from '../../../../shared/words';
import type { Shell } from '../shell';
import { PORTAL_PACKAGES } from './portal';

const SERVICES = 'enabled_accessibility_services';
const INSTALL_WITHIN_MS = 5 * 60_000;

/** Streams an APK to the package manager. Nothing is granted: the Portal asks for far more than it needs. */
export async function installApk(shell: Shell, apk: string, outer: AbortSignal): Promise<void> {
  const { size } = await stat(apk);
  const failure = (why: string): TapwardenError =>
    new TapwardenError(
      'INSTALL_FAILED',
      `${apk} was not installed (${why}).`,
      'Use a signed APK. If another build is on the phone, uninstall that first.',
    );
  if (size === 0) throw failure('it is empty');
  const onTimeout = (): Error => failure('the phone did not answer; it may be asking you to confirm');
  const answer = await withDeadline({ ms: INSTALL_WITHIN_MS, signal: outer, onTimeout }, async (signal) => {
    const socket = await shell.openService(`exec:cmd package install -r -S ${size}`, signal);
    const file: Readable = createReadStream(apk, { signal });
    // Ending our side would close the whole stream before the answer.
    file.on('error', (error) => socket.destroy(error)).pipe(socket, { end: false });
    signal.addEventListener('abort', () => socket.destroy());
    return text(socket).finally(() => file.destroy());
  });
  if (!/^Success/m.test(answer)) throw failure(answer.trim() ? quoted(answer) : 'the link was lost');
}

/** The Portal's keyboard as Android names it, if the phone has that Portal. */
export function portalKeyboard(app: string, keyboards: string[]): string | undefined {
  return keyboards.find((keyboard) => keyboard.startsWith(`${app}/`));
}

/** Switches the Portal's accessibility service on, and leaves every other service as it is. */
export async function enablePortal(
  shell: Shell,
  app: string,
  keyboards: string[],
  signal: AbortSignal,
): Promise<void> {
  // Its classes moved into sub-packages in 0.4.4, and the keyboard's name shows which layout this is.
  const folder = portalKeyboard(app, keyboards)?.includes('.input.') === false ? '' : '.service';
  const service = `${app}/${app}${folder}.${app === PORTAL_PACKAGES[0] ? 'Mobilerun' : 'Droidrun'}AccessibilityService`;
  const current = await shell.setting(SERVICES, signal);
  const others = (current?.split(':') ?? []).filter((entry) => entry !== '' && !entry.startsWith(`${app}/`));
  // Off and on again revives a service that is listed but dead.
  if (current?.includes(`${app}/`)) await shell.putSetting(SERVICES, others.join(':'), signal);
  await shell.putSetting(SERVICES, [...others, service].join(':'), signal);
  await shell.putSetting('accessibility_enabled', '1', signal);
  if ((await shell.setting(SERVICES, signal))?.includes(service)) return;
  throw new TapwardenError(
    'PORTAL_FAILED',
    'The phone did not let adb switch the Portal on.',
    'Switch it on by hand, under Settings → Accessibility.',
  );
}
