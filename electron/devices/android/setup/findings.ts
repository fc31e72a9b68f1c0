import { type Finding, noteFinding, okFinding } from '#shared/devices';
import type { Shell } from '../adb/shell';
import type { Connection } from '../connection';
import { HELPER } from '../helper/apk';
import { logWorks } from '../log/probe';

const modes = {
  session: 'in session mode, which opens a port that any app on the phone can use',
  'one-shot': 'in one-shot mode, which opens no port',
};

/** The lines of `doctor` that only an Android phone has. They install nothing and change no setting. */
export async function androidFindings(
  shell: Shell,
  { helper }: Connection,
  signal: AbortSignal,
): Promise<Finding[]> {
  helper.installation.forget();
  const [hasLog] = await Promise.all([logWorks(shell, signal), helper.check(false, signal)]);
  const { state = { mode: 'one-shot' } } = helper;
  return [
    'problem' in state
      ? noteFinding('Helper', state.problem.message, state.problem.next)
      : okFinding('Helper', `${HELPER.package} is installed, and runs ${modes[state.mode]}.`),
    hasLog
      ? okFinding('Log', 'It works.')
      : noteFinding(
          'Log',
          'The log is silenced. Crashes are still detected, but their reports have no stack.',
          'Choose a "Logger buffer size" other than Off in Developer options, or run: adb shell setprop persist.log.tag V',
        ),
  ];
}
