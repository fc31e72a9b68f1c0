import { randomUUID } from 'node:crypto';
import { TapwardenError } from '../../../shared/errors';
import { quoted } from '../../../shared/words';
import type { TransferOptions, Transferred } from '../device';
import { Files } from './files';
import type { Shell } from './shell';

/** Records to the time limit, at which `screenrecord` finishes the MP4 by itself. */
export async function recordScreen(
  shell: Shell,
  durationMs: number,
  file: string,
  options: TransferOptions,
): Promise<Transferred> {
  const remote = `/data/local/tmp/tapwarden-${randomUUID()}.mp4`;
  try {
    const words = ['screenrecord', '--time-limit', Math.ceil(durationMs / 1000), remote];
    const { output, exitCode } = await shell.run(words, {
      signal: options.signal,
      timeoutMs: durationMs + 20_000,
    });
    if (!exitCode && !output.includes('ERROR')) return await new Files(shell).pull(remote, file, options);
    const next = 'Some emulators and phones cannot record. Take frames instead.';
    throw new TapwardenError('RECORDING_FAILED', `screenrecord answered ${quoted(output)}.`, next);
  } finally {
    void shell.discard(remote);
  }
}
