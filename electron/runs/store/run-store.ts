import { mkdir, open, readFile, rm, writeFile } from 'node:fs/promises';
import path from 'node:path';
import { newError, TapwardenError } from '#shared/errors';
import { type EventOf, type FrameFiles, RUN_FORMAT, runIdSchema } from '#shared/runs/events';
import type { LoggedEvents } from '#shared/runs/fold';
import type { ListedRun } from '#shared/runs/summary';
import { type Frame, screenSchema } from '#shared/screen/model';
import { quoted } from '#shared/text';
import { maskEvent } from '../../masking/texts';
import type { Locks } from '../../storage/locks';
import type { LogFile } from '../../storage/log-file';
import type { Secrets } from '../../storage/secrets';
import { rename } from '../../system/atomic-write';
import { readText, unlessMissing } from '../../system/files';
import { logEntryOf } from './log-entries';
import { LOG, type ParsedLog, parseLog, refuseNewerFormat, withStatus } from './log-parser';
import { newId } from './new-id';
import { RunIndex, runReader } from './run-index';
import { type EventListener, lineOf, RunWriter } from './run-writer';

/** A longer log goes to a thread. */
const MAX_INLINE_LENGTH = 128 * 1024;

export type RunHeader = Omit<EventOf<'run_started'>, 'type' | 'at' | 'format' | 'id'>;

export class RunStore {
  private readonly root: string;
  private readonly index: RunIndex;

  constructor(
    home: string,
    private readonly locks: Locks,
    private readonly log: LogFile,
    private readonly secrets: Secrets,
  ) {
    this.root = path.join(home, 'runs');
    this.index = new RunIndex(this.root, (id) => this.isLive(id));
  }

  async create(header: RunHeader, onEvent: EventListener): Promise<RunWriter> {
    const id = newId();
    const folder = this.folderOf(id);
    // The lock tells a reader in another process that this run is alive.
    const release = await this.locks.take(`run ${id}`);
    if (typeof release !== 'function') return this.create(header, onEvent);
    const tell: EventListener = (run, position, event) => {
      const entry = logEntryOf(event);
      if (entry) this.log.write(`Run ${run} ${entry}`);
      onEvent(run, position, event);
    };
    const start = maskEvent(
      {
        type: 'run_started',
        format: RUN_FORMAT,
        id,
        ...header,
        at: new Date().toISOString(),
      } as const,
      this.secrets,
    );
    // A folder whose log lacks its first line would be listed as a damaged run, so it gets its name only after that.
    const draft = path.join(this.root, `.${id}`);
    try {
      await mkdir(draft, { recursive: true, mode: 0o700 });
      await writeFile(path.join(draft, LOG), lineOf(start));
      await rename(draft, folder);
      return new RunWriter(
        start,
        folder,
        await open(path.join(folder, LOG), 'a'),
        release,
        this.secrets,
        tell,
      );
    } catch (error) {
      await rm(draft, { recursive: true, force: true }).catch(() => undefined);
      await release();
      throw error;
    }
  }

  async read(id: string): Promise<LoggedEvents & ParsedLog> {
    // Asked first, because a run that ends in between would seem abandoned.
    const alive = await this.isLive(id);
    const text = await this.textOf(id);
    const log =
      text.length <= MAX_INLINE_LENGTH ? parseLog(text, id) : await runReader.call('parseLog', text, id);
    return withStatus(log, alive);
  }

  /** Deletes a run of this process that has ended and is of no use to anybody, without the trash. */
  discard(id: string): Promise<void> {
    return rm(this.folderOf(id), { recursive: true, force: true, maxRetries: 3 });
  }

  /** Newest first. A run that cannot be read is listed with the reason. */
  list(): Promise<ListedRun[]> {
    return this.index.list();
  }

  /** Whether any process is still writing it. */
  async isLive(id: string): Promise<boolean> {
    return (await this.locks.holderOf(`run ${id}`)) !== undefined;
  }

  /** The folder of a run that exists, and that is not a newer Tapwarden's. */
  async folderToChange(id: string): Promise<string> {
    refuseNewerFormat(await this.textOf(id), id);
    return this.folderOf(id);
  }

  async frame(id: string, { tree, image }: FrameFiles): Promise<Frame> {
    const folder = this.folderOf(id);
    try {
      return {
        screen: screenSchema.parse(JSON.parse(await readText(path.join(folder, tree)))),
        image: image === undefined ? undefined : await unlessMissing(readFile(path.join(folder, image))),
      };
    } catch {
      const message = `This step's screen is missing or damaged (${path.join(folder, tree)}).`;
      throw newError.RUN_DAMAGED(message, 'The other steps still open.');
    }
  }

  folderOf(id: string): string {
    if (!runIdSchema.safeParse(id).success) throw notFound(id);
    return path.join(this.root, id);
  }

  private async textOf(id: string): Promise<string> {
    const text = await unlessMissing(readText(path.join(this.folderOf(id), LOG)));
    if (text === undefined) throw notFound(id);
    return text;
  }
}

const notFound = (id: string): TapwardenError =>
  newError.RUN_NOT_FOUND(`There is no run ${quoted(id)}.`, 'List the runs with "tapwarden runs list".');
