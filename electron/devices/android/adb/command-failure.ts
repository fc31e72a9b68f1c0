import { newError, TapwardenError } from '#shared/errors';
import { quoted } from '#shared/text';

/** Android's tools often exit with 0 when they fail, and then begin with one of these. */
const FAILURE =
  /^\s*(Exception occurred|java\.lang\.|Security exception|Error:|Can't find service|cmd: |Permission Denial)/;
/** `dumpsys` gives up on a service in the middle of its output. */
const DUMP_TIMEOUT = /^\*\*\* SERVICE .* DUMP TIMEOUT .*/m;

/** Plain Android gives the shell all of these rights. Some makers take them away until a switch is turned on. */
const WITHHELD_RIGHT =
  /(GRANT|REVOKE)_RUNTIME_PERMISSIONS|WRITE_(SECURE_)?SETTINGS|CLEAR_APP_USER_DATA|MANAGE_APP_OPS_MODES|clearing user data is forbidden/;

/** The error for a command that the phone's maker does not let adb run, if that is what the output says. */
export function refusalIn(output: string, command: string): TapwardenError | undefined {
  if (!/SecurityException|Security exception/.test(output) || !WITHHELD_RIGHT.test(output)) return undefined;
  return newError.COMMAND_REFUSED(
    `The phone does not let adb run "${command}".`,
    'In Developer options, turn on "Disable permission monitoring" (OPPO, realme, OnePlus) or "USB debugging (Security settings)" (Xiaomi).',
  );
}

/** The error for a command that failed. `command` must contain nothing secret. */
export function failureIn(
  { output, stderr, exitCode }: { output: string; stderr: string; exitCode?: number },
  command: string,
): TapwardenError | undefined {
  const timeout = DUMP_TIMEOUT.exec(output)?.[0];
  if (!exitCode && !timeout && !FAILURE.test(output) && !FAILURE.test(stderr)) return undefined;
  const said = timeout ?? /^java\.lang\..*/m.exec(output)?.[0] ?? (stderr || output).trim();
  return (
    refusalIn(output, command) ??
    newError.COMMAND_FAILED(
      `"${command}" failed on the phone: ${said ? quoted(said) : `exit code ${exitCode ?? 0}`}.`,
      'Try again. If it fails again, restart the phone.',
    )
  );
}
