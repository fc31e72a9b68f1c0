import { InvalidArgumentError } from 'commander';
import { deviceLabel, isDiscovered, PRACTICE_DEVICE } from '#shared/devices';
import { type ErrorInfo, explain, newError, TapwardenError } from '#shared/errors';
import { PRACTICE_IPHONE } from '#shared/webdriver';
import type { Services } from '../services/services';
import type { Environment } from '../system/processes';

export interface GlobalOptions {
  device?: string;
  profile?: string;
  json?: boolean;
}

/** What every command gets: the services, the global options and the two output streams. */
export class CliContext {
  exitCode = 0;
  options: GlobalOptions = {};

  constructor(
    readonly services: Services,
    readonly env: Environment,
    /** Aborts on Ctrl+C. */
    readonly signal: AbortSignal,
  ) {
    services.devices.onNotice = (text) => this.note(text);
  }

  /** The result: `value` under `--json`, else `text`. */
  print(value: unknown, text: string): void {
    process.stdout.write(`${this.options.json ? JSON.stringify(value) : printable(text)}\n`);
  }

  /** Output that came from the device, with nothing added, so that it can be piped. */
  printRaw(text: string): void {
    process.stdout.write(process.stdout.isTTY ? printable(text) : text);
  }

  note(text: string): void {
    process.stderr.write(`${printable(text)}\n`);
  }

  warn(problem: ErrorInfo): void {
    this.note(`${problem.code}: ${explain(problem)}`);
  }

  /** The device that a flag or a variable names, if one does. */
  async namedDevice(): Promise<string | undefined> {
    const { device, profile } = this.options;
    if (device !== undefined) return device;
    return profile === undefined
      ? this.env.ANDROID_SERIAL || undefined
      : this.services.connections.deviceOfProfile(profile);
  }

  /** The attached devices that can be used now. */
  async readyDevices(): Promise<string[]> {
    const { devices, problem } = await this.services.devices.list(this.signal);
    const ready = devices
      .filter(
        (device) =>
          ![PRACTICE_DEVICE, PRACTICE_IPHONE].includes(device.id) && !device.onDemand && !device.problem,
      )
      .map(({ id }) => id);
    if (ready.length > 0) return ready;
    throw problem
      ? TapwardenError.fromProblem(problem)
      : newError.DEVICE_NOT_FOUND('No device is ready.', 'See "tapwarden devices".');
  }

  async deviceId(): Promise<string> {
    const named = await this.namedDevice();
    if (named) return named;
    const { devices, problem } = await this.services.devices.list(this.signal);
    const [only, ...others] = devices.filter(isDiscovered);
    if (only && others.length === 0) return only.id;
    const choices = `Choose with -d: ${devices.map(({ id, simulated }) => deviceLabel({ name: id, simulated })).join(', ')}.`;
    if (only) throw newError.DEVICE_AMBIGUOUS('Several devices are attached.', choices);
    if (problem) throw TapwardenError.fromProblem({ ...problem, message: explain(problem), next: choices });
    throw newError.DEVICE_NOT_FOUND(
      'No device is attached.',
      `Plug one in with USB debugging on. ${choices}`,
    );
  }
}

/** Text from a screen or a model must not reach the terminal as control codes. */
const printable = (text: string): string => text.replace(/[^\P{Cc}\n\t]/gu, '\ufffd');

export const integerFrom =
  (lowest: number, highest: number) =>
  (text: string): number => {
    if (/^\d+$/.test(text) && +text >= lowest && +text <= highest) return +text;
    throw new InvalidArgumentError(`Give a whole number from ${lowest} to ${highest}.`);
  };

export const repeated = (text: string, all: string[] = []): string[] => [...all, text];

export function table(rows: string[][]): string {
  const widths = (rows[0] ?? []).map((_, column) => Math.max(...rows.map((row) => row[column]?.length ?? 0)));
  return rows
    .map((row) =>
      row
        .map((cell, column) => cell.padEnd(widths[column] ?? 0))
        .join('  ')
        .trimEnd(),
    )
    .join('\n');
}
