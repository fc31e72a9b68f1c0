import { messageOf, newError, TapwardenError } from '#shared/errors';
import type { AdbLocation } from './location';

/** Why a device that adb lists in this state cannot be driven; undefined if it can. */
export function stateError(serial: string, state: string): TapwardenError | undefined {
  if (state === 'device') return undefined;
  if (state === 'unauthorized' || state === 'authorizing') {
    return newError.ADB_UNAUTHORIZED(
      `${serial} has not allowed this computer to debug it.`,
      'Unlock the phone and tap Allow on the "Allow USB debugging?" prompt. Reconnect the cable if none shows.',
    );
  }
  if (state.startsWith('no permissions')) {
    return newError.ADB_NO_PERMISSIONS(
      `This user may not open the USB connection to ${serial}.`,
      'Install the Android udev rules, join the plugdev group, and plug the phone in again.',
    );
  }
  if (state === 'offline' || state === 'connecting') {
    return newError.ADB_OFFLINE(
      `${serial} is offline: adb knows it, but it does not answer.`,
      'Reconnect the cable, or run "adb connect" again if it is on Wi-Fi. An emulator may still be starting.',
    );
  }
  return newError.ADB_OFFLINE(`${serial} is in ${state} mode.`, 'Restart it into Android.');
}

export function disconnected(serial: string): TapwardenError {
  return newError.ADB_OFFLINE(
    `${serial} was disconnected.`,
    'Check the cable or the Wi-Fi connection, then try again.',
  );
}

/** Translates what adbkit throws while it opens a stream to a device. */
export function deviceError(error: unknown, serial: string): TapwardenError {
  if (error instanceof TapwardenError) return error;
  const message = messageOf(error);
  const state = /device (?:still )?(unauthorized|authorizing|offline|connecting)/.exec(message)?.[1];
  const known = state ?? (message.includes('insufficient permissions') ? 'no permissions' : 'device');
  return stateError(serial, known) ?? disconnected(serial);
}

const GET_ADB =
  'Unzip Android platform-tools (https://developer.android.com/tools/releases/platform-tools) into your home ' +
  'folder, or install the "adb" package on Linux. If adb is elsewhere, name it in Settings or ADB_PATH.';

export function adbNotFound({ binaries }: AdbLocation): TapwardenError {
  const where = binaries.length === 1 ? ` at ${binaries.join()}` : '';
  return newError.ADB_NOT_FOUND(`No adb server is running, and adb was not found${where}.`, GET_ADB);
}

export const notStarted = (binary: string, why: string): TapwardenError =>
  newError.ADB_SERVER_UNREACHABLE(
    `${binary} could not start an adb server (${why}).`,
    'Run "adb start-server" to see why.',
  );

export const serverError = (error: unknown, { host, port }: AdbLocation): TapwardenError =>
  newError.ADB_SERVER_UNREACHABLE(
    `The adb server at ${host}:${port} does not answer (${messageOf(error)}).`,
    'Start it there, or correct the address in Settings or ADB_SERVER_SOCKET.',
  );
