import os from 'node:os';
import path from 'node:path';
import which from 'which';
import { newError } from '#shared/errors';
import type { Settings } from '#shared/settings';
import type { Environment } from '../../../system/processes';

export interface AdbLocation {
  host: string;
  port: number;
  /** The places to look for the binary that starts the server. Empty if it is not ours to start. */
  binaries: string[];
}

const LOOPBACK = ['127.0.0.1', '::1'];

/** Where the adb server is. Variables come before settings, as they do for adb itself. */
export function adbLocation(env: Environment, settings: Settings['adb']): AdbLocation {
  const { host, port } = addressFromVariables(env) ?? settings;
  const address = { host: !host || host === 'localhost' ? '127.0.0.1' : host, port: port ?? 5037 };
  if (!LOOPBACK.includes(address.host)) return { ...address, binaries: [] };
  const named = (env.ADB_PATH || settings.path)?.trim();
  // Explorer's "Copy as path" adds quotes, and no shell has expanded a tilde in a setting.
  const file = named?.replace(/^"(.*)"$/, '$1').replace(/^~(?=[\\/])/, () => os.homedir());
  return { ...address, binaries: file ? [file] : usualBinaries(env) };
}

/** A place may also be the folder that contains adb. */
export function findBinary({ binaries }: AdbLocation): string | undefined {
  // Windows starts a .cmd or a .bat only through a shell.
  const options = { nothrow: true, pathExt: process.platform === 'win32' ? '.EXE' : undefined } as const;
  return binaries
    .flatMap((binary) => [binary, path.join(binary, 'adb')])
    .map((binary) => which.sync(binary, options))
    .find((found) => found !== null);
}

/**
 * The SDK first, then PATH, and then where installers put adb: an app that is started from the Dock or a
 * launcher does not get the shell's PATH. Not Downloads, where a web page can put a program.
 */
export function usualBinaries(env: Environment, platform = process.platform, home = os.homedir()): string[] {
  const paths = platform === 'win32' ? path.win32 : path.posix;
  const under = (root: string | undefined, ...names: string[]): string[] =>
    root ? [paths.join(root, ...names)] : [];
  const tools = (root: string | undefined, ...names: string[]): string[] =>
    under(root, ...names, 'platform-tools');
  const { LOCALAPPDATA: local, ProgramData: shared, ChocolateyInstall: chocolatey } = env;
  const places = {
    darwin: {
      sdk: tools(home, 'Library/Android/sdk'),
      others: ['/opt/homebrew/bin', '/usr/local/bin', '/opt/local/bin'],
    },
    win32: {
      sdk: tools(local, 'Android/Sdk'),
      others: [
        ...under(local, 'Microsoft/WinGet/Links'),
        ...tools(
          local,
          'Microsoft/WinGet/Packages/Google.PlatformTools_Microsoft.Winget.Source_8wekyb3d8bbwe',
        ),
        ...tools(env.SCOOP ?? paths.join(home, 'scoop'), 'apps/adb/current'),
        ...(chocolatey ? under(chocolatey, 'bin') : under(shared, 'chocolatey/bin')),
        ...tools(env['ProgramFiles(x86)'], 'Android/android-sdk'),
        ...tools(`${env.SystemDrive ?? 'C:'}/`),
      ],
    },
    linux: {
      sdk: tools(home, 'Android/Sdk'),
      others: ['/usr/bin', '/usr/local/bin', ...tools('/opt/android-sdk'), '/home/linuxbrew/.linuxbrew/bin'],
    },
  }[platform === 'darwin' || platform === 'win32' ? platform : 'linux'];
  // A relative entry would find a program in whichever folder is current.
  const onPath = (env.PATH ?? env.Path ?? '')
    .split(paths.delimiter)
    .filter((folder) => paths.isAbsolute(folder));
  const folders = [
    ...tools(env.ANDROID_HOME),
    ...tools(env.ANDROID_SDK_ROOT),
    ...places.sdk,
    ...onPath,
    ...places.others,
    ...tools(home),
  ];
  return folders.map((folder) => paths.join(folder, platform === 'win32' ? 'adb.exe' : 'adb'));
}

function addressFromVariables(env: Environment): { host?: string; port: number } | undefined {
  const { ADB_SERVER_SOCKET: socket, ANDROID_ADB_SERVER_PORT: port } = env;
  if (socket) {
    const [, host, socketPort] = /^tcp:(?:\[?(.+?)\]?:)?(\d+)$/.exec(socket.trim()) ?? [];
    return { host, port: portFrom(socketPort, `ADB_SERVER_SOCKET=${socket}`, 'tcp:PORT or tcp:HOST:PORT') };
  }
  return port ? { port: portFrom(port, `ANDROID_ADB_SERVER_PORT=${port}`, 'a port number') } : undefined;
}

function portFrom(text: string | undefined, setting: string, form: string): number {
  const port = Number(text);
  if (Number.isInteger(port) && port > 0 && port < 65_536) return port;
  throw newError.INVALID_SETTINGS(`${setting} is not an adb server's address.`, `Set it to ${form}.`);
}
