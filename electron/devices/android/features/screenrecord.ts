import { newError } from '#shared/errors';
import { quoted } from '#shared/text';
import type { RecordOptions, Transferred } from '../../device';
import type { Shell } from '../adb/shell';
import { tempFile } from '../adb/temp-files';
import { Files } from './files';

const INTERRUPT_EVERY_MS = 500;

/** `screenrecord` finishes the MP4 at its time limit, or when it is interrupted. */
export async function recordScreen(
  shell: Shell,
  durationMs: number,
  file: string,
  options: RecordOptions,
): Promise<Transferred> {
  const remote = tempFile('mp4');
  // Only this one: a flow may be recording while its run also records a video.
  const interrupt = (): void => {
    if (options.finish?.aborted)
      shell.run(['pkill', '-INT', '-f', `^screenrecord .*${remote}`], options).catch(() => undefined);
  };
  options.finish?.addEventListener('abort', interrupt);
  // It may not have started yet when the first interrupt comes.
  const interrupting = setInterval(interrupt, INTERRUPT_EVERY_MS);
  try {
    const words = ['screenrecord', '--time-limit', Math.ceil(durationMs / 1000), remote];
    const { output, exitCode } = await shell
      .run(words, {
        signal: options.signal,
        timeoutMs: durationMs + 20_000,
      })
      .finally(() => {
        clearInterval(interrupting);
        options.finish?.removeEventListener('abort', interrupt);
      });
    if (!exitCode && !output.includes('ERROR')) return await new Files(shell).pull(remote, file, options);
    const next = 'Some emulators and phones cannot record. Take frames instead.';
    throw newError.RECORDING_FAILED(`screenrecord answered ${quoted(output)}.`, next);
  } finally {
    await shell.discard(remote, options.signal);
  }
}
