import pLimit from 'p-limit';
import { appendFile, mkdir } from 'node:fs/promises';
import path from 'node:path';
import { newError } from '#shared/errors';
import type { ListedBuild } from '#shared/suites/builds';
import type { History, Overview } from '#shared/suites/history';
import type { Release, releaseOf } from '#shared/suites/release';
import type { Suite, SuiteLog, SuiteSummary, Try, UnreadableSuite } from '#shared/suites/suite';
import { formatHolder, type Locks } from '../../storage/locks';
import { writeFileAtomic } from '../../system/atomic-write';
import { Thread } from '../../system/thread';
import { readSuiteLog, suiteFile, textOfSuiteLog } from './suite-log';
import type { jobs } from './suites.thread';

/** A history is made from tens of thousands of results. */
const reader = new Thread<typeof jobs>('suites');

export interface SuiteWriter {
  /** As it was when the writer got its lock. */
  log: SuiteLog;
  append: (added: Try) => Promise<void>;
  close: () => Promise<void>;
}

/** One file for each suite run, to which each try is added as it ends, so that a crash loses none. */
export class SuiteStore {
  private readonly root: string;

  constructor(
    home: string,
    private readonly locks: Locks,
  ) {
    this.root = path.join(home, 'suites');
  }

  async save(log: SuiteLog): Promise<void> {
    await mkdir(this.root, { recursive: true, mode: 0o700 });
    await writeFileAtomic(suiteFile(this.root, log.header.id), textOfSuiteLog(log), { mode: 0o600 });
  }

  /** Only one process at a time adds to a suite run. */
  async open(id: string): Promise<SuiteWriter> {
    const release = await this.locks.take(`suite ${id}`);
    if (typeof release !== 'function')
      throw newError.RUN_ACTIVE(
        `The suite run ${id} is running in ${formatHolder(release)}.`,
        'Wait until it ends.',
      );
    const mutex = pLimit(1);
    return {
      log: await this.log(id).catch((error: unknown) => release().then(() => Promise.reject(error as Error))),
      // A line starts with its line break, because a crash may have left half a line before it.
      append: (added) => mutex(() => appendFile(suiteFile(this.root, id), `\n${JSON.stringify(added)}`)),
      close: () => mutex(release),
    };
  }

  log(id: string): Promise<SuiteLog> {
    return readSuiteLog(this.root, id);
  }

  async read(id: string): Promise<Suite> {
    return reader.call('read', this.root, id, await this.isLive(id));
  }

  /** The newest first. */
  async list(): Promise<{ suites: SuiteSummary[]; unreadable: UnreadableSuite[] }> {
    const listed = await reader.call('list', this.root);
    for (const suite of listed.suites)
      if (suite.state === 'incomplete' && (await this.isLive(suite.id))) suite.state = 'running';
    return listed;
  }

  builds(): Promise<ListedBuild[]> {
    return reader.call('builds', this.root);
  }

  overview(app?: string): Promise<Overview> {
    return reader.call('overview', this.root, app);
  }

  /** Of all tests, or of the one with this key. */
  history(app?: string, test?: string): Promise<History> {
    return reader.call('history', this.root, app, test);
  }

  release(choice: Parameters<typeof releaseOf>[1], known: Parameters<typeof releaseOf>[2]): Promise<Release> {
    return reader.call('release', this.root, choice, known);
  }

  private async isLive(id: string): Promise<boolean> {
    return (await this.locks.holderOf(`suite ${id}`)) !== undefined;
  }
}
