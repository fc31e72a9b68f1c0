import { mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { ACCOUNT } from './apps/shop';
import { type PhoneState, stateSchema } from './state';

const PASSWORD_FIELDS = ['password', 'pinEntry'];

/** A person may type a real password here. The shop's own is on its screen, and must last until the next command. */
const withoutPasswords = (key: string, value: unknown): unknown =>
  PASSWORD_FIELDS.includes(key) && typeof value === 'string' && !ACCOUNT.password.startsWith(value)
    ? '•'.repeat(value.length)
    : value;

/** Lets the window and successive commands, each with a phone of its own, act as one phone. */
export class StateFile {
  private known = '';

  constructor(private readonly file: string) {}

  /** The stored state, if another process has changed it. A damaged file counts as none. */
  changes(): PhoneState | undefined {
    try {
      const text = readFileSync(this.file, 'utf8');
      if (text === this.known) return undefined;
      this.known = text;
      return stateSchema.parse(JSON.parse(text));
    } catch {
      return undefined;
    }
  }

  save(state: PhoneState): void {
    this.known = JSON.stringify(state, withoutPasswords);
    mkdirSync(path.dirname(this.file), { recursive: true, mode: 0o700 });
    const draft = `${this.file}.${process.pid}`;
    writeFileSync(draft, this.known);
    renameSync(draft, this.file);
  }
}
