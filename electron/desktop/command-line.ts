import { app } from 'electron';
import { execFile } from 'node:child_process';
import os from 'node:os';
import path from 'node:path';
import { promisify } from 'node:util';
import { newError, TapwardenError } from '#shared/errors';
import { oneLine, shorten } from '#shared/text';
import { ownAppImage, resourcesFolder } from '../system/installation';
import { appImageScript, launcherScript, refuseForeign, writeScript } from './command-script';

const READY = 'Open a new terminal and type "tapwarden --help".';

/** Makes `tapwarden` a command of this user's terminals, and returns a sentence that says so. */
export async function installCommandLine(): Promise<string> {
  if (resourcesFolder === undefined) {
    throw newError.USAGE(
      'This Tapwarden runs from its source folder, not from an installer.',
      'Run "npm link" in that folder to get the command.',
    );
  }
  try {
    if (process.platform === 'win32') return await onWindows(resourcesFolder);
    return await (process.platform === 'darwin' ? onMac : onLinux)(resourcesFolder);
  } catch (error) {
    throw TapwardenError.from(error);
  }
}

async function onLinux(resources: string): Promise<string> {
  const folder = path.join(os.homedir(), '.local', 'bin');
  const appImage = ownAppImage(process.env);
  const script = appImage === undefined ? launcherScript(resources) : appImageScript(appImage);
  await writeScript(path.join(folder, 'tapwarden'), script);
  const next = process.env.PATH?.split(path.delimiter).includes(folder)
    ? READY
    : 'If a terminal does not find it, log out and in again, or add that folder to your PATH.';
  return `The tapwarden command is in ${folder}. ${next}`;
}

async function onMac(resources: string): Promise<string> {
  if (!app.isInApplicationsFolder()) {
    throw newError.USAGE(
      'Tapwarden is not in the Applications folder, so the command would not find it later.',
      'Drag it there, open it from there, and try again.',
    );
  }
  // The only folder for such commands on macOS's own PATH, and it belongs to root.
  const file = '/usr/local/bin/tapwarden';
  await refuseForeign(file);
  const write = `"mkdir -p ${path.dirname(file)} && printf %s " & quoted form of (item 1 of argv) & " > ${file} && chmod 755 ${file}"`;
  const script = `on run argv\ndo shell script ${write} with administrator privileges\nend run`;
  await change('/usr/bin/osascript', ['-e', script, launcherScript(resources)], path.join(resources, 'bin'));
  return `The tapwarden command is in ${path.dirname(file)}. ${READY}`;
}

async function onWindows(resources: string): Promise<string> {
  const folder = path.join(resources, 'bin');
  const script = path.join(resources, 'user-path.ps1');
  const args = ['-NoProfile', '-NonInteractive', '-ExecutionPolicy', 'Bypass', '-File', script];
  await change('powershell.exe', args, folder);
  return `${folder} is on your PATH. ${READY}`;
}

async function change(program: string, args: string[], launcherFolder: string): Promise<void> {
  await promisify(execFile)(program, args, { windowsHide: true }).catch((error: unknown) => {
    const { stderr, message } = error as Error & { stderr?: string };
    throw newError.FILE_ERROR(
      `The command was not installed (${shorten(oneLine(stderr || message), 200)}).`,
      `Try again, or add ${launcherFolder} to your PATH yourself.`,
    );
  });
}
