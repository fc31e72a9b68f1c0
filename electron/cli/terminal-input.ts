import { fstatSync, openSync } from 'node:fs';
import { ReadStream } from 'node:tty';

const WINDOWS_CONSOLE = '\\\\.\\CONIN$';

let reopened: ReadStream | undefined;

/**
 * The keyboard of the terminal, if a person can answer there.
 * The installed command runs a GUI executable on Windows. Electron connects its output to the console, but its
 * standard input is the null device, so the console is opened by name.
 */
export function terminalInput(): ReadStream | undefined {
  const { stdin, stderr, platform, versions } = process;
  if (stdin.isTTY) return stdin;
  const lacksInput =
    platform === 'win32' && 'electron' in versions && stderr.isTTY && fstatSync(0).isCharacterDevice();
  // Without write access, the console's echo cannot be turned off.
  return lacksInput ? (reopened ??= new ReadStream(openSync(WINDOWS_CONSOLE, 'r+'))) : undefined;
}
