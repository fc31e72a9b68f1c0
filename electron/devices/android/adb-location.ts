import os from 'node:os';
import path from 'node:path';
import which from 'which';
import { TapwardenError } from '../../../shared/errors';
import type { Settings } from '../../../shared/settings';
import type { Environment } from '../../home/data-folder';

export interface AdbLocation {
  host: string;
  port: number;
  /** The places to look for the binary that starts the server. Empty if it is not ours to start. */
  binaries: string[];
}

const LOOPBACK = ['127.0.0.1', 'localhost', '::1'];

/** Where the adb server is. Variables come before settings, as they do for adb itself. */
export function adbLocation(env: Environment, settings: Settings['adb']): AdbLocation {
  const { host, port } = addressFromVariables(env) ?? settings;
  const address = { host: !host || host === 'localhost' ? '127.0.0.1' : host, port: port ?? 5037 };
  if (!LOOPBACK.includes(address.host)) return { ...address, binaries: [] };
  const named = env.ADB_PATH || settings.path;
  const inSdks = sdkFolders(env).map((sdk) => path.join(sdk, 'platform-tools', 'adb'));
  return { ...address, binaries: named ? [named] : [...inSdks, 'adb'] };
}

export function findBinary({ binaries }: AdbLocation): string | undefined {
  return binaries.map((binary) => which.sync(binary, { nothrow: true })).find((found) => found !== null);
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
  throw new TapwardenError(
    'INVALID_SETTINGS',
    `${setting} is not an adb server's address.`,
    `Set it to ${form}.`,
  );
}

function sdkFolders(env: Environment): string[] {
  const usual = {
    darwin: path.join(os.homedir(), 'Library', 'Android', 'sdk'),
    win32: path.join(env.LOCALAPPDATA ?? os.homedir(), 'Android', 'Sdk'),
  }[os.platform() as string];
  const folders = [
    env.ANDROID_HOME,
    env.ANDROID_SDK_ROOT,
    usual ?? path.join(os.homedir(), 'Android', 'Sdk'),
  ];
  return folders.filter((folder): folder is string => Boolean(folder));
}
