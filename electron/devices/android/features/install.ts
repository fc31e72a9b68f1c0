import { createReadStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import type { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { withDeadline } from '#shared/abort';
import { newError, TapwardenError } from '#shared/errors';
import { quoted } from '#shared/text';
import type { InstallOptions } from '../../device';
import { refusalIn } from '../adb/command-failure';
import { commandLine } from '../adb/quote';
import type { Shell } from '../adb/shell';

const INSTALL_TIMEOUT_MS = 5 * 60_000;
const CONFIRM_ON_PHONE = 'Unlock the phone, try again, and confirm the install on its screen.';

/** By the package manager's code for the failure. */
const advice: [code: RegExp, next: string][] = [
  [
    /USER_RESTRICTED/,
    'On a Xiaomi phone, turn on "Install via USB" in Developer options, and confirm the install on its screen. On a managed phone, ask its administrator.',
  ],
  [/ABORTED|VERIFICATION|CANCEL|Failure \[-99\]/, CONFIRM_ON_PHONE],
  [/ALREADY_EXISTS/, 'Reinstall it to replace the app.'],
  [
    /UPDATE_INCOMPATIBLE/,
    'The installed app has another signature. Uninstall it first, which erases its data.',
  ],
  [/VERSION_DOWNGRADE/, 'A newer version is installed. Uninstall it first, which erases its data.'],
  [/INSUFFICIENT_STORAGE/, 'Free some storage on the phone.'],
  [/NO_MATCHING_ABIS/, "Use an APK that was built for this phone's processor."],
  [/OLDER_SDK|DEPRECATED_SDK/, "Use an APK that was built for this phone's version of Android."],
  [
    /MISSING_SPLIT/,
    'This is one part of a split app. Use a universal APK, or give all its parts to "tapwarden test --install".',
  ],
  [/CERTIFICATE/, 'Use a signed APK.'],
];

export interface Apk {
  /** How messages call it. */
  name: string;
  size: number;
  open: (signal: AbortSignal) => Readable;
}

const notInstalled = (name: string, why: string, next: string): TapwardenError =>
  newError.INSTALL_FAILED(`${name} was not installed (${why}).`, next);

export async function apkFile(name: string): Promise<Apk> {
  const found = await stat(name).catch(() => undefined);
  if (!found?.isFile() || found.size === 0)
    throw notInstalled(name, found?.isFile() ? 'it is empty' : 'there is no such file', 'Check the path.');
  return { name, size: found.size, open: (signal) => createReadStream(name, { signal }) };
}

type Options = InstallOptions & { timeoutMs?: number };

/** Runs a command of the package manager, which reads `apk` if there is one. Returns its answer if it succeeds. */
async function send(
  shell: Shell,
  words: (string | number)[],
  name: string,
  apk: Apk | undefined,
  { timeoutMs = INSTALL_TIMEOUT_MS }: Options,
  outer: AbortSignal,
): Promise<string> {
  const onTimeout = (): Error => notInstalled(name, 'the phone did not answer', CONFIRM_ON_PHONE);
  const answer = await withDeadline({ ms: timeoutMs, signal: outer, onTimeout }, async (signal) => {
    const socket = await shell.openService(`exec:${commandLine(['cmd', 'package', ...words])}`, signal);
    const file = apk?.open(signal);
    // Ending our side would close the whole stream before the answer.
    file?.on('error', (error) => socket.destroy(error)).pipe(socket, { end: false });
    signal.addEventListener('abort', () => socket.destroy());
    return text(socket).finally(() => file?.destroy());
  });
  if (/^Success/m.test(answer)) return answer;
  if (answer.trim() === '') throw notInstalled(name, 'the connection was lost', 'Try again.');
  const next = advice.find(([code]) => code.test(answer))?.[1] ?? 'Check that the file is a complete APK.';
  throw refusalIn(answer, 'pm install') ?? notInstalled(name, quoted(answer), next);
}

/** Streams an APK, or the split APKs of one app, to the package manager. */
export async function installApks(
  shell: Shell,
  apks: Apk[],
  options: Options,
  signal: AbortSignal,
): Promise<void> {
  const [first] = apks;
  if (!first) return;
  const run = (words: (string | number)[], apk?: Apk, stop = signal): Promise<string> =>
    send(shell, words, (apk ?? first).name, apk, options, stop);
  // Android Studio marks its debug builds as test-only, which -t allows.
  const flags = [
    ...(await shell.user(signal)),
    '-t',
    ...(options.reinstall ? ['-r'] : []),
    ...(options.grantPermissions ? ['-g'] : []),
  ];
  const size = apks.reduce((sum, apk) => sum + apk.size, 0);
  if (apks.length === 1) {
    await run(['install', ...flags, '-S', size], first);
    return;
  }
  const session = /\[(\d+)\]/.exec(await run(['install-create', ...flags, '-S', size]))?.[1] ?? '';
  try {
    for (const [at, apk] of apks.entries())
      await run(['install-write', '-S', apk.size, session, `${at}.apk`, '-'], apk);
    await run(['install-commit', session]);
  } catch (error) {
    // The phone would keep the files of an open session for days.
    await run(['install-abandon', session], undefined, AbortSignal.timeout(3000)).catch(() => undefined);
    throw error;
  }
}
