import { appendFileSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import path from 'node:path';
import { shorten } from '#shared/text';
import { describeError, redact } from './redaction';

const MAX_LOG_BYTES = 1024 * 1024;
const LOGS_KEPT = 3;
const MAX_ENTRY_LENGTH = 4000;

/**
 * Tapwarden's own log. Callers give it codes and names, never a person's or a screen's text. Files are numbered
 * and never renamed, so that several processes can append and rotate at once. It writes at once, in case the
 * process is about to end, and never throws.
 */
export class LogFile {
  readonly folder: string;

  constructor(
    home: string,
    private readonly mask: (text: string) => string,
  ) {
    this.folder = path.join(home, 'logs');
  }

  write(text: string): void {
    const entry = shorten(redact(this.mask(text)), MAX_ENTRY_LENGTH);
    try {
      mkdirSync(this.folder, { recursive: true, mode: 0o700 });
      appendFileSync(this.fileWithRoom(), `${new Date().toISOString()} [${process.pid}] ${entry}\n`);
    } catch {
      // A full disk must not end a run, and there is nowhere left to report it.
    }
  }

  fault(doing: string, error: unknown): void {
    this.write(`${doing}: ${describeError(error)}`);
  }

  lastLines(most: number): string[] {
    try {
      const texts = this.numbers().map((number) => readFileSync(this.fileOf(number), 'utf8'));
      return texts.slice(-2).join('').split('\n').filter(Boolean).slice(-most);
    } catch {
      return [];
    }
  }

  private fileWithRoom(): string {
    const numbers = this.numbers();
    const newest = numbers.at(-1) ?? 1;
    const size = statSync(this.fileOf(newest), { throwIfNoEntry: false })?.size ?? 0;
    if (size < MAX_LOG_BYTES) return this.fileOf(newest);
    for (const old of numbers.slice(0, 1 - LOGS_KEPT)) rmSync(this.fileOf(old), { force: true });
    return this.fileOf(newest + 1);
  }

  private numbers(): number[] {
    return readdirSync(this.folder)
      .flatMap((name) => /^tapwarden-(\d+)\.log$/.exec(name)?.[1] ?? [])
      .map(Number)
      .sort((a, b) => a - b);
  }

  private fileOf(number: number): string {
    return path.join(this.folder, `tapwarden-${number}.log`);
  }
}
