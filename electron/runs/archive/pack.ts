import { createHash } from 'node:crypto';
import { createReadStream, createWriteStream } from 'node:fs';
import { readFile } from 'node:fs/promises';
import path from 'node:path';
import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { ZipFile } from 'yazl';
import {
  type Annotations,
  MAX_NOTE_LENGTH,
  MAX_TAG_LENGTH,
  MAX_TITLE_LENGTH,
} from '#shared/runs/annotations';
import type { FrameFiles, RunEvent } from '#shared/runs/events';
import { type Screen, screenSchema } from '#shared/screen/model';
import { shorten } from '#shared/text';
import { maskImage, maskScreen } from '../../masking/screens';
import { rewriteTexts } from '../../masking/texts';
import { readShareableLog } from '../reports/shareable-log';
import { DAMAGED_FILES, type ShareableRun } from '../reports/shareable-run';
import { ANNOTATIONS } from '../store/annotations';
import { readJsonAttachment } from '../store/attachments';
import { LOG } from '../store/log-parser';
import { excessOf, logText } from './contents';

/** Opened once to be named by its content and once to be packed, so that none waits in memory. */
type Source = () => Readable;

const sourceOf =
  (make: () => Promise<Uint8Array | string>): Source =>
  () =>
    Readable.from(
      (async function* () {
        yield Buffer.from(await make());
      })(),
    );

const EXPORTED_LIVE = 'Exported while it was still running. It has every step until then.';

/** Chooses what goes into the zip. A file that has a secret taken out of it gets a new name. */
class Packing {
  readonly files = new Map<string, { open: Source; size: number }>();
  private readonly frames = new Map<string, FrameFiles>();
  private repainted = false;

  constructor(private readonly run: ShareableRun) {}

  async events(signal: AbortSignal): Promise<RunEvent[]> {
    const events: RunEvent[] = [];
    for (const event of this.run.events) {
      signal.throwIfAborted();
      events.push(await this.withFiles(event));
    }
    const videos = events.filter((event) => event.type === 'filmed');
    if (videos.length === 0) return events;
    // Video recording stops at a secret, but only at one that was known then.
    if (this.repainted || this.run.heldSecret) {
      this.run.warnings.add('Left out: the video, because a secret cannot be masked in it.');
      return events.filter(({ type }) => type !== 'filmed');
    }
    for (const { file } of videos) await this.add(file);
    return events;
  }

  private async withFiles(event: RunEvent): Promise<RunEvent> {
    const { redact } = this.run;
    switch (event.type) {
      case 'observed': {
        const key = JSON.stringify(event.frame);
        const frame = this.frames.get(key) ?? (await this.addFrame(event.frame));
        this.frames.set(key, frame);
        return { ...event, frame };
      }
      case 'model_replied':
        return {
          ...event,
          prompt: event.prompt && (await this.addJson(event.prompt, redact)),
          // The model's copy of a screenshot has no tree with which to mask it.
          image: event.image && !this.repainted ? await this.add(event.image) : undefined,
        };
      case 'logged': {
        const read = (): Promise<unknown[]> => readShareableLog(this.run, event.file);
        const file = await this.add(
          event.file,
          sourceOf(async () => JSON.stringify(await read())),
        );
        return { ...event, file, lines: (await read().catch(() => undefined))?.length ?? event.lines };
      }
      default:
        return event;
    }
  }

  private async addFrame({ tree, image }: FrameFiles): Promise<FrameFiles> {
    const { folder, secrets, warnings } = this.run;
    const read = (): Promise<Screen> => readJsonAttachment(folder, tree, screenSchema);
    const stored = await read().catch(() => undefined);
    if (!stored) {
      warnings.add(DAMAGED_FILES);
      return { tree };
    }
    if (maskScreen(stored, secrets) === stored)
      return { tree: await this.add(tree), image: image && (await this.add(image)) };
    this.repainted = true;
    const painted = async (png: string): Promise<Uint8Array> =>
      maskImage(await readFile(path.join(folder, png)), maskScreen(await read(), secrets));
    return {
      tree: await this.add(
        tree,
        sourceOf(async () => JSON.stringify(maskScreen(await read(), secrets))),
      ),
      image:
        image &&
        (await this.add(
          image,
          sourceOf(() => painted(image)),
        )),
    };
  }

  private addJson(name: string, rewrite: (text: string) => string): Promise<string> {
    const read = async (): Promise<unknown> =>
      JSON.parse(await readFile(path.join(this.run.folder, name), 'utf8'));
    return this.add(
      name,
      sourceOf(async () => JSON.stringify(rewriteTexts(await read(), rewrite))),
    );
  }

  /** Returns the file's name in the zip. Without `rewritten`, it goes in as it is stored. */
  private async add(name: string, rewritten?: Source): Promise<string> {
    const open = rewritten ?? (() => createReadStream(path.join(this.run.folder, name)));
    const found = await measure(open()).catch(() => undefined);
    const packedName = found && found.hash + path.extname(name);
    if (!packedName || (!rewritten && packedName !== name)) {
      this.run.warnings.add(DAMAGED_FILES);
      return name;
    }
    this.files.set(packedName, { open, size: found.size });
    return packedName;
  }
}

async function measure(stream: AsyncIterable<Buffer>): Promise<{ hash: string; size: number }> {
  const hash = createHash('sha256');
  let size = 0;
  for await (const chunk of stream) {
    hash.update(chunk);
    size += chunk.length;
  }
  return { hash: hash.digest('hex'), size };
}

/** A secret's reference can be longer than its value, and the other side enforces limits on these. */
function withinLimits({ title, tags, notes }: Annotations): Annotations {
  return {
    title: title && shorten(title, MAX_TITLE_LENGTH),
    tags: tags.map((tag) => shorten(tag, MAX_TAG_LENGTH)),
    notes: Object.fromEntries(
      Object.entries(notes).map(([step, note]) => [step, shorten(note, MAX_NOTE_LENGTH)]),
    ),
  };
}

export async function packRun(run: ShareableRun, file: string, signal: AbortSignal): Promise<void> {
  const packing = new Packing(run);
  const events = await packing.events(signal);
  const last = run.events.at(-1);
  if (last && last.type !== 'run_ended' && !run.abandoned)
    events.push({ type: 'run_ended', outcome: 'stopped', reason: EXPORTED_LIVE, at: last.at });
  const log = Buffer.from(logText(events));
  const files = [...packing.files].map(([name, each]) => ({ name, ...each }));
  const excess = excessOf([{ name: LOG, size: log.length }, ...files]);
  if (excess) run.warnings.add(`Tapwarden will not import this zip: ${excess}.`);

  const zip = new ZipFile();
  const output = createWriteStream(file);
  const fail = (error: Error): void => void output.destroy(error);
  zip.on('error', fail);
  zip.addBuffer(log, LOG);
  zip.addBuffer(Buffer.from(JSON.stringify(withinLimits(run.annotations))), ANNOTATIONS);
  for (const { name, open, size } of files) {
    const options = { size, compress: name.endsWith('.json') };
    zip.addReadStreamLazy(name, options, (give) => give(null, open().on('error', fail)));
  }
  zip.end();
  await pipeline(zip.outputStream, output, { signal });
}
