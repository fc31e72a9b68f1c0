import { randomBytes } from 'node:crypto';
import { mkdir, open, readdir, readFile } from 'node:fs/promises';
import path from 'node:path';
import { TapwardenError } from '../../shared/errors';
import { type EventOf, type FrameFiles, RUN_FORMAT, runIdSchema } from '../../shared/runs/events';
import { foldRun, type RunLog } from '../../shared/runs/fold';
import { type RunSummary, summarise } from '../../shared/runs/summary';
import { type Frame, screenSchema } from '../../shared/screen/model';
import { quoted } from '../../shared/words';
import { readText, unlessMissing } from '../home/data-folder';
import type { Leases } from '../home/leases';
import { type ParsedLog, parseLog } from './log-parser';
import { type EventListener, RunWriter } from './run-writer';

export type RunHeader = Omit<EventOf<'run_started'>, 'type' | 'at' | 'format' | 'id'>;

const LOG = 'events.jsonl';

/** The saved runs: a folder each, under `runs/`. */
export class RunStore {
  private readonly root: string;

  constructor(
    home: string,
    private readonly leases: Leases,
  ) {
    this.root = path.join(home, 'runs');
  }

  async create(header: RunHeader, onEvent: EventListener): Promise<RunWriter> {
    const time = new Date().toISOString().slice(0, 19).replace(/[-:]/g, '').replace('T', '-');
    const id = `${time}-${randomBytes(3).toString('hex')}`;
    const folder = this.folderOf(id);
    // The lease tells a reader in another process that this run is alive.
    const release = await this.leases.take(`run ${id}`);
    if (!release) return this.create(header, onEvent);
    try {
      await mkdir(folder, { recursive: true, mode: 0o700 });
      const writer = new RunWriter(id, folder, await open(path.join(folder, LOG), 'ax'), release, onEvent);
      await writer.record({ type: 'run_started', format: RUN_FORMAT, id, ...header });
      return writer;
    } catch (error) {
      await release();
      throw error;
    }
  }

  async read(id: string): Promise<RunLog & ParsedLog> {
    const file = path.join(this.folderOf(id), LOG);
    // Asked first: a run that ends between the two looks would otherwise seem abandoned.
    const alive = await this.leases.isHeld(`run ${id}`);
    const text = await unlessMissing(readText(file));
    if (text === undefined) throw notFound(id);
    const log = parseLog(text, id);
    return { ...log, abandoned: !alive && log.events.at(-1)?.type !== 'run_ended' };
  }

  /** Newest first. A run that cannot be read is listed with the reason. */
  async list(): Promise<RunSummary[]> {
    const entries = (await unlessMissing(readdir(this.root, { withFileTypes: true }))) ?? [];
    const summaries: RunSummary[] = [];
    for (const entry of entries.filter((candidate) => candidate.isDirectory())) {
      const id = entry.name;
      try {
        summaries.push({ ...summarise(foldRun(await this.read(id))), id });
      } catch (error) {
        const { code, message, problem } = TapwardenError.from(error);
        if (code === 'RUN_NOT_FOUND') continue;
        const blank = { goal: '', device: '', simulated: false, startedAt: '', steps: 0, outcome: null };
        summaries.push({ id, ...blank, reason: message, unreadable: problem });
      }
    }
    return summaries.sort((a, b) => b.startedAt.localeCompare(a.startedAt));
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
      throw new TapwardenError('RUN_DAMAGED', message, 'The other steps still open.');
    }
  }

  folderOf(id: string): string {
    if (!runIdSchema.safeParse(id).success) throw notFound(id);
    return path.join(this.root, id);
  }
}

const notFound = (id: string): TapwardenError =>
  new TapwardenError(
    'RUN_NOT_FOUND',
    `There is no run ${quoted(id)}.`,
    'List the runs with "tapwarden runs list".',
  );
