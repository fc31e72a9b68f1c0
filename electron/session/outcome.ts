import { type ErrorCode, explain, TapwardenError } from '#shared/errors';
import type { RunResult } from '#shared/runs/events';

/** Refusals that come from a limit of the device or of Tapwarden. A goal that fails because of one ends with `error`. */
const DEVICE_LIMITS: ErrorCode[] = [
  'ACTION_INTERRUPTED',
  'TEXT_UNSUPPORTED',
  'CLIPBOARD_UNAVAILABLE',
  'NOT_SUPPORTED',
];

/** A planner can find another way past these, but a test's step cannot. */
const SETUP_ERRORS: ErrorCode[] = [
  'DENIED',
  'SECRET_MISSING',
  'NO_MODEL',
  'SETTING_FAILED',
  'APP_NOT_FOUND',
  'TRANSFER_FAILED',
  'PATH_NOT_ALLOWED',
  'LIMIT_REACHED',
];

export const isDeviceLimit = ({ code }: TapwardenError): boolean => DEVICE_LIMITS.includes(code);

/** The result of a run that an error has ended. In a test, a refused step fails the run. In a goal, only a spent budget does. */
export function resultOfError(thrown: unknown, { inTest = false } = {}): RunResult {
  const error = TapwardenError.from(thrown);
  const reason = explain(error);
  if (error.kind === 'stopped') return { outcome: 'stopped', reason };
  if (error.code === 'NO_TESTER') return { outcome: 'unverified', reason, problem: error.problem };
  const isFailure = inTest
    ? error.kind === 'refused' && !isDeviceLimit(error) && !SETUP_ERRORS.includes(error.code)
    : error.code === 'LIMIT_REACHED';
  return isFailure ? { outcome: 'failed', reason } : { outcome: 'error', reason, problem: error.problem };
}
