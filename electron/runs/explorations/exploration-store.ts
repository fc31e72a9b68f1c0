import { mkdir, readdir, readFile, rm, stat } from 'node:fs/promises';
import path from 'node:path';
import { errorInfoOf, newError, type ErrorInfo, type TapwardenError } from '#shared/errors';
import { explorationSchema, type Exploration, type ExplorationSummary } from '#shared/explore/exploration';
import { lruCache } from '#shared/lru';
import { runIdSchema } from '#shared/runs/events';
import { quoted } from '#shared/text';
import { rewriteTexts } from '../../masking/texts';
import type { Locks } from '../../storage/locks';
import type { Secrets } from '../../storage/secrets';
import { writeFileAtomic } from '../../system/atomic-write';
import { readText, unlessMissing } from '../../system/files';

const FILE = 'exploration.json';
/** These contain ids, paths and times of our own, which a short secret would otherwise break. */
const UNMASKED = ['id', 'run', 'startedAt', 'flow', 'file', 'app'];

export interface ExplorationWriter {
  id: string;
  folder: string;
  save: (exploration: Exploration) => Promise<void>;
  saveImage: (screen: number, webp: Uint8Array) => Promise<void>;
  close: () => Promise<void>;
}

/** One folder for each exploration. Its file is replaced whole as it goes, so a killed one keeps its findings. */
export class ExplorationStore {
  private readonly root: string;
  private readonly summaries = lruCache<Omit<ExplorationSummary, 'isRunning'>>(1000);

  constructor(
    home: string,
    private readonly locks: Locks,
    private readonly secrets: Secrets,
  ) {
    this.root = path.join(home, 'explorations');
  }

  async create(id: string): Promise<ExplorationWriter> {
    const release = await this.locks.take(`exploration ${id}`);
    if (typeof release !== 'function') throw active(id);
    const folder = this.folderOf(id);
    await mkdir(path.join(folder, 'screens'), { recursive: true, mode: 0o700 });
    return {
      id,
      folder,
      save: (exploration) =>
        writeFileAtomic(path.join(folder, FILE), JSON.stringify(this.masked(exploration)), { mode: 0o600 }),
      saveImage: (screen, webp) => writeFileAtomic(this.imageFile(id, screen), webp, { fsync: false }),
      close: release,
    };
  }

  masked(exploration: Exploration): Exploration {
    return this.secrets.any ? rewriteTexts(exploration, this.secrets.mask, UNMASKED) : exploration;
  }

  async read(id: string): Promise<Exploration> {
    const file = path.join(this.folderOf(id), FILE);
    const text = await unlessMissing(readText(file));
    if (text === undefined) throw notFound(id);
    try {
      return explorationSchema.parse(JSON.parse(text));
    } catch {
      throw newError.RUN_DAMAGED(
        `${file} is damaged, or was written by a newer Tapwarden.`,
        'Update Tapwarden, or delete that exploration.',
      );
    }
  }

  image(id: string, screen: number): Promise<Uint8Array> {
    return readFile(this.imageFile(id, screen));
  }

  /** Newest first. */
  async list(): Promise<{ explorations: ExplorationSummary[]; unreadable: ErrorInfo[] }> {
    const [explorations, unreadable]: [ExplorationSummary[], ErrorInfo[]] = [[], []];
    for (const id of ((await unlessMissing(readdir(this.root))) ?? []).sort().reverse()) {
      const found = await stat(path.join(this.root, id, FILE)).catch(() => undefined);
      if (!found) continue;
      try {
        const isRunning = await this.isRunning(id);
        explorations.push({
          ...(await this.summaries(`${id} ${found.mtimeMs}`, () => this.summaryOf(id))),
          isRunning,
        });
      } catch (error) {
        unreadable.push(errorInfoOf(error));
      }
    }
    return { explorations: explorations.sort((a, b) => b.startedAt.localeCompare(a.startedAt)), unreadable };
  }

  async isRunning(id: string): Promise<boolean> {
    return (await this.locks.holderOf(`exploration ${id}`)) !== undefined;
  }

  /** Its runs stay, and so do the tests that it saved elsewhere. */
  async delete(id: string): Promise<void> {
    if (await this.isRunning(id)) throw active(id);
    if (!(await unlessMissing(stat(this.folderOf(id))))) throw notFound(id);
    await rm(this.folderOf(id), { recursive: true });
  }

  private async summaryOf(id: string): Promise<Omit<ExplorationSummary, 'isRunning'>> {
    const { startedAt, build, devices, steps, ending, start, screens, crashes } = await this.read(id);
    return {
      id,
      startedAt,
      build,
      devices,
      steps,
      ending,
      app: start.app,
      screens: screens.length,
      crashes: crashes.length,
    };
  }

  private imageFile(id: string, screen: number): string {
    return path.join(this.folderOf(id), 'screens', `${screen}.webp`);
  }

  private folderOf(id: string): string {
    if (!runIdSchema.safeParse(id).success) throw notFound(id);
    return path.join(this.root, id);
  }
}

const active = (id: string): TapwardenError =>
  newError.RUN_ACTIVE(`The exploration ${id} is still running.`, 'Stop it, or wait until it ends.');

const notFound = (id: string): TapwardenError =>
  newError.RUN_NOT_FOUND(
    `There is no exploration ${quoted(id)}.`,
    'List them with "tapwarden explorations list".',
  );
