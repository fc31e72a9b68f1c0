import { createInterface } from 'node:readline/promises';
import { abortable } from '#shared/abort';
import { MAX_SECRET_LENGTH } from '#shared/contract';
import { newError } from '#shared/errors';
import { readInput } from '../system/input-file';
import type { CliContext } from './context';
import { terminalInput } from './terminal-input';

/** From standard input, and never an argument, which the shell's history would keep. */
export async function readHidden({ signal }: CliContext, what: string): Promise<string> {
  let value: string;
  const input = terminalInput();
  if (input) {
    process.stderr.write(`${what} (not shown): `);
    // With no output stream, nothing is echoed.
    const terminal = createInterface({ input, terminal: true });
    terminal.once('SIGINT', () => process.emit('SIGINT'));
    value = await abortable(terminal.question(''), signal).finally(() => terminal.close());
    process.stderr.write('\n');
  } else {
    value = new TextDecoder().decode(await readInput('-', MAX_SECRET_LENGTH)).replace(/[\r\n]+$/, '');
  }
  if (value === '') throw newError.USAGE('The value is empty.', 'Type it, or pipe it in.');
  return value;
}
