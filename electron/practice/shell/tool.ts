import type { Phone } from '../phone';

export interface Call {
  args: string[];
  stdin: Buffer;
  variables: ReadonlyMap<string, string>;
  phone: Phone;
  /** Whether `/dev/tty` exists, and leads to standard output. */
  terminal: boolean;
  /** Prints now, for a program that does not end by itself. */
  write: (data: Buffer) => void;
  /** Aborts when the stream is closed. */
  hangUp: AbortSignal;
}

export interface Output {
  stdout?: string | Buffer;
  stderr?: string;
  exitCode?: number;
}

export type Tool = (call: Call) => Output | Promise<Output>;

export const lines = (...text: string[]): string => text.map((line) => `${line}\n`).join('');
export const print = (...text: string[]): Output => ({ stdout: lines(...text) });
export const fail = (message: string, exitCode = 1): Output => ({ stderr: lines(message), exitCode });

/** How Android's `cmd` services report an exception. */
export const thrown = (command: string, exception: string): Output =>
  fail(`\nException occurred while executing '${command}':\njava.lang.${exception}`, 255);

export const operands = (args: string[]): string[] => args.filter((arg) => !arg.startsWith('-'));
export const hasFlag = (args: string[], letter: string): boolean =>
  args.some((arg) => /^-[a-z]+$/i.test(arg) && arg.includes(letter));
export const valueAfter = (args: string[], flag: string): string | undefined =>
  args.includes(flag) ? args[args.indexOf(flag) + 1] : undefined;
