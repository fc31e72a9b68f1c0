import { z } from 'zod';

/**
 * Every error code, by whose error it is. `refused` is about the screen or the action, so a planner can try something
 * else; `usage` means that nothing ran; `error` says nothing about the app under test. After `disconnected`, a run
 * waits for its device to come back.
 */
export const errorKinds = {
  TARGET_NOT_FOUND: 'refused',
  TARGET_AMBIGUOUS: 'refused',
  TARGET_STALE: 'refused',
  TARGET_DISABLED: 'refused',
  TARGET_OFF_SCREEN: 'refused',
  TARGET_COVERED: 'refused',
  NO_FIELD: 'refused',
  TEXT_UNSUPPORTED: 'refused',
  TEXT_NOT_TYPED: 'refused',
  KEYBOARD_STUCK: 'refused',
  APP_NOT_FOUND: 'refused',
  LAUNCH_FAILED: 'refused',
  INSTALL_FAILED: 'refused',
  APP_COMMAND_FAILED: 'refused',
  TRANSFER_FAILED: 'refused',
  PATH_NOT_ALLOWED: 'refused',
  NEEDS_APPROVAL: 'refused',
  DENIED: 'refused',
  NO_MODEL: 'refused',
  LIMIT_REACHED: 'refused',
  SHELL_FAILED: 'refused',
  CONTENT_TIMEOUT: 'refused',
  SECRET_MISSING: 'refused',
  CLIPBOARD_UNAVAILABLE: 'refused',
  SCREEN_SECURE: 'refused',
  STILL_LOCKED: 'refused',
  NOT_ROTATED: 'refused',
  ACTION_INTERRUPTED: 'refused',
  SETTING_FAILED: 'refused',
  CHECK_FAILED: 'refused',
  STEP_FAILED: 'refused',
  GOAL_FAILED: 'refused',
  SCRIPT_FAILED: 'refused',
  NOT_SUPPORTED: 'refused',
  TUNNEL_FAILED: 'refused',
  PAGE_FAILED: 'refused',
  USAGE: 'usage',
  INVALID_TABLE: 'usage',
  INVALID_ENCODING: 'usage',
  AMBIGUOUS_COLUMNS: 'usage',
  SUITE_NOT_FOUND: 'usage',
  INVALID_SUITE: 'usage',
  INVALID_FLOW: 'usage',
  FILE_CHANGED: 'usage',
  INVALID_ACTION: 'usage',
  INVALID_DUMP: 'usage',
  INVALID_SETTINGS: 'usage',
  DEVICE_AMBIGUOUS: 'usage',
  NO_SNAPSHOT: 'usage',
  RUN_NOT_FOUND: 'usage',
  RUN_DAMAGED: 'usage',
  RUN_TOO_NEW: 'usage',
  RUN_ACTIVE: 'usage',
  RUN_NOT_RECORDED: 'usage',
  INVALID_ARCHIVE: 'usage',
  ADB_NOT_FOUND: 'trouble',
  ADB_SERVER_UNREACHABLE: 'disconnected',
  ADB_OFFLINE: 'disconnected',
  ADB_UNAUTHORIZED: 'disconnected',
  ADB_NO_PERMISSIONS: 'trouble',
  DEVICE_NOT_FOUND: 'disconnected',
  DEVICE_BUSY: 'trouble',
  DEVICE_TIMEOUT: 'trouble',
  DEVICE_LOCKED: 'trouble',
  COMMAND_FAILED: 'trouble',
  COMMAND_REFUSED: 'trouble',
  UI_NOT_IDLE: 'trouble',
  UI_ROOT_UNAVAILABLE: 'trouble',
  UI_AUTOMATION_CONFLICT: 'trouble',
  UI_DUMP_TIMEOUT: 'trouble',
  UI_DUMP_FAILED: 'trouble',
  UI_TRUNCATED: 'trouble',
  UI_EMPTY: 'trouble',
  UI_TOAST_UNREAD: 'trouble',
  GOAL_NOT_UNDERSTOOD: 'trouble',
  CONNECT_FAILED: 'trouble',
  PAIR_FAILED: 'trouble',
  PORTAL_FAILED: 'trouble',
  SCRCPY_FAILED: 'trouble',
  INPUT_REFUSED: 'trouble',
  SCREENSHOT_FAILED: 'trouble',
  RECORDING_FAILED: 'trouble',
  MODEL_UNREACHABLE: 'trouble',
  MODEL_UNAUTHORIZED: 'trouble',
  MODEL_REFUSED: 'trouble',
  MODEL_TIMEOUT: 'trouble',
  MODEL_BAD_REPLY: 'trouble',
  MODEL_CONTEXT_FULL: 'trouble',
  MODEL_OUT_OF_MEMORY: 'trouble',
  MODEL_NO_VISION: 'trouble',
  NO_TESTER: 'trouble',
  STEP_BLOCKED: 'trouble',
  TRACKER_FAILED: 'trouble',
  NO_TREE: 'trouble',
  WEBDRIVER_UNREACHABLE: 'disconnected',
  WEBDRIVER_UNAUTHORIZED: 'trouble',
  WEBDRIVER_NO_DRIVER: 'trouble',
  WEBDRIVER_FAILED: 'trouble',
  SESSION_FAILED: 'trouble',
  SESSION_EXPIRED: 'trouble',
  NO_SESSION: 'trouble',
  SHARE_OFFLINE: 'disconnected',
  SHARE_REFUSED: 'trouble',
  BROWSER_FAILED: 'trouble',
  DESKTOP_FAILED: 'trouble',
  SCRIPT_STOPPED: 'trouble',
  NO_KEYCHAIN: 'trouble',
  PORT_IN_USE: 'trouble',
  FILE_ERROR: 'trouble',
  DISCONNECTED: 'trouble',
  INTERNAL: 'trouble',
  STOPPED: 'stopped',
} as const;

export type ErrorCode = keyof typeof errorKinds;
export type ErrorKind = (typeof errorKinds)[ErrorCode];

/** An error as plain data. The code is any string, because a stored run may come from a later release. */
export const errorInfoSchema = z.object({ code: z.string(), message: z.string(), next: z.string() });
export type ErrorInfo = z.infer<typeof errorInfoSchema>;

export class TapwardenError extends Error {
  constructor(
    readonly code: ErrorCode,
    message: string,
    readonly next: string,
  ) {
    super(message);
  }

  get kind(): ErrorKind {
    return errorKinds[this.code];
  }

  get problem(): ErrorInfo {
    return { code: this.code, message: this.message, next: this.next };
  }

  static fromProblem({ code, message, next }: ErrorInfo): TapwardenError {
    return new TapwardenError(code in errorKinds ? (code as ErrorCode) : 'INTERNAL', message, next);
  }

  static from(error: unknown): TapwardenError {
    if (error instanceof TapwardenError) return error;
    if (error instanceof Error && 'syscall' in error && /^(listen|bind)$/.test(String(error.syscall))) {
      return new TapwardenError('PORT_IN_USE', `${error.message}.`, 'Choose another port with --port.');
    }
    if (error instanceof Error && 'syscall' in error) {
      const next = 'Check the path, its permissions and the free disk space.';
      return new TapwardenError('FILE_ERROR', `${error.message}.`, next);
    }
    return new TapwardenError('INTERNAL', messageOf(error), 'This is a bug in Tapwarden. Please report it.');
  }
}

/** `newError.USAGE(message, next)`: the message names the cause, and `next` says what to do about it. */
export const newError = Object.fromEntries(
  Object.keys(errorKinds).map((code) => [
    code,
    (message: string, next = '') => new TapwardenError(code as ErrorCode, message, next),
  ]),
) as Record<ErrorCode, (message: string, next?: string) => TapwardenError>;

export const errorInfoOf = (error: unknown): ErrorInfo => TapwardenError.from(error).problem;

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

export const explain = ({ message, next }: ErrorInfo): string => `${message} ${next}`.trim();

export const stopped = (why: string): TapwardenError => new TapwardenError('STOPPED', why, '');

/** A schema's errors on one line. */
export function issuesOf(error: z.ZodError): string {
  return error.issues
    .slice(0, 3)
    .map(({ path, message }) => (path.length > 0 ? `${path.join('.')}: ${message}` : message))
    .join('; ');
}
