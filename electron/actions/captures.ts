import { mkdir, readdir, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { sleep } from '#shared/abort';
import { newError } from '#shared/errors';
import { count } from '#shared/text';
import { requireFeature } from '../devices/device';
import { requireReplaceable } from '../system/output-file';
import { type ExecutionContext, type Executors, resultMessage, resultOutput } from './executor';

export const timed = (kind: string): string =>
  `${kind}-${new Date().toISOString().replace(/\D/g, '').slice(0, 17)}`;

async function lightUp({ device, signal }: ExecutionContext): Promise<void> {
  await device.display?.wake(signal);
  await device.capture.assertAllowed?.(signal);
}

export const captureExecutors = {
  screenshot: async ({ out }, context) => {
    await lightUp(context);
    // The screen after the step brings its own screenshot.
    if (out === undefined && context.returnsImages) return resultMessage('Taken.');
    const png = await context.picture();
    if (out === undefined && context.folder === undefined) {
      const base64 = Buffer.from(png).toString('base64');
      return { ...resultOutput(base64, { base64 }), ...resultMessage('Taken.') };
    }
    const file = await context.hostPath(out ?? `${timed('screenshot')}.png`);
    await requireReplaceable(file, 'PNG');
    await mkdir(path.dirname(file), { recursive: true });
    await writeFile(file, png);
    return resultOutput(file, { path: file });
  },

  record_screen: async ({ duration_ms = 10_000, out }, context) => {
    const { device, signal, onProgress } = context;
    const file = await context.hostPath(out ?? `${timed('recording')}.mp4`);
    await requireReplaceable(file, 'MP4');
    await device.display?.wake(signal);
    const saved = await requireFeature(device, 'video').record(duration_ms, file, { signal, onProgress });
    return resultOutput(saved.path, { path: saved.path, bytes: saved.bytes });
  },

  frames: async ({ duration_ms = 5000, fps = 2, out }, context) => {
    const folder = await context.hostPath(out ?? timed('frames'));
    await mkdir(folder, { recursive: true });
    if ((await readdir(folder)).length > 0)
      throw newError.PATH_NOT_ALLOWED(`${folder} is not empty.`, 'Name a new folder.');
    await lightUp(context);

    const wanted = Math.ceil((duration_ms * fps) / 1000);
    const taken: { path: string; ms: number }[] = [];
    const started = performance.now();
    const elapsed = (): number => performance.now() - started;
    // A frame is skipped if a slow screenshot has used its time, so that the other frames stay on time.
    for (let slot = 0; slot < wanted; slot = Math.max(slot + 1, Math.round((elapsed() * fps) / 1000))) {
      await sleep(Math.max(0, (slot * 1000) / fps - elapsed()), context.signal);
      const frame = {
        path: path.join(folder, `${String(taken.length + 1).padStart(4, '0')}.png`),
        ms: Math.round(elapsed()),
      };
      await writeFile(frame.path, await context.picture());
      taken.push(frame);
    }
    const shortfall = taken.length < wanted ? ` of ${wanted}, because the device was not faster,` : '';
    return resultOutput(`Saved ${count(taken.length, 'frame')}${shortfall} in ${folder}`, {
      path: folder,
      frames: taken,
    });
  },
} satisfies Partial<Executors>;
