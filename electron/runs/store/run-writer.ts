import pLimit from 'p-limit';
import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { access, type FileHandle, open, readFile, rm } from 'node:fs/promises';
import path from 'node:path';
import type { RunResult, EventOf, NewEvent, RunEvent } from '#shared/runs/events';
import type { RecordingLevel } from '#shared/runs/evidence';
import type { Frame } from '#shared/screen/model';
import { maskEvent } from '../../masking/texts';
import { Keystrokes, Passwords, withoutTypingFrom } from '../../masking/typed-secrets';
import type { Release } from '../../storage/locks';
import type { Secrets } from '../../storage/secrets';
import { rename, writeFileAtomic } from '../../system/atomic-write';
import { filesNamedBy, logText } from '../archive/contents';
import { LOG } from './log-parser';
import type { RunLog } from './run-log';

export type EventListener = (run: string, position: number, event: RunEvent) => void;

export const lineOf = (event: RunEvent): Buffer => Buffer.from(`${JSON.stringify(event)}\n`);

export class RunWriter implements RunLog {
  readonly id: string;
  readonly recording: RecordingLevel;
  private position = 0;
  private lastStep = 0;
  private bytes: number;
  private readonly mutex = pLimit(1);
  private readonly passwords = new Passwords();
  private readonly keystrokes = new Keystrokes();

  /** `start` is in the log already. */
  constructor(
    start: EventOf<'run_started'>,
    readonly folder: string,
    private log: FileHandle,
    private readonly release: Release,
    private readonly secrets: Secrets,
    private readonly onEvent: EventListener,
  ) {
    this.id = start.id;
    this.recording = start.recording ?? 'step';
    this.bytes = lineOf(start).length;
    onEvent(this.id, this.position++, start);
  }

  get steps(): number {
    return this.lastStep;
  }

  nextStep(): number {
    return ++this.lastStep;
  }

  /** Events are written one at a time, because a note can come at any moment. */
  record(event: NewEvent): Promise<void> {
    return this.mutex(() => this.append(this.masked(stamped(event))));
  }

  async recordFrame({ screen, image }: Frame): Promise<void> {
    if (this.recording === 'none') return;
    const [tree, picture] = await Promise.all([this.storeJson(screen), image && this.store(image, 'png')]);
    await this.record({ type: 'observed', frame: { tree, image: picture } });
  }

  attach(value: unknown): Promise<string> {
    return this.storeJson(this.passwords.maskedIn(value));
  }

  async maskPassword(password: string, reference: string): Promise<void> {
    if (!this.passwords.add(password, reference)) return;
    const masked = async (name: string): Promise<string> =>
      this.attach(JSON.parse(await readFile(path.join(this.folder, name), 'utf8')));
    await this.rewrite(async (events) => {
      for (const event of events) {
        if (event.type === 'model_replied' && event.prompt) event.prompt = await masked(event.prompt);
        if (event.type === 'logged') event.file = await masked(event.file);
      }
      return this.passwords.maskedIn(events);
    });
  }

  async typedManually(step: number, text: string): Promise<string> {
    const secret = this.keystrokes.add(step, text, this.secrets.mask);
    if (secret) await this.rewrite((events) => Promise.resolve(withoutTypingFrom(secret.from, events)));
    return secret?.text ?? text;
  }

  attachJpeg(image: Uint8Array): Promise<string> {
    return this.store(image, 'jpg');
  }

  /** Adds a video that is already in the run's folder, and returns its new name. */
  async adoptVideo(file: string): Promise<string> {
    const hash = createHash('sha256');
    for await (const chunk of createReadStream(file)) hash.update(chunk as Buffer);
    const name = `${hash.digest('hex')}.mp4`;
    await rename(file, path.join(this.folder, name));
    return name;
  }

  /** Listeners are told of the end even if it cannot be written. The run then opens as incomplete. */
  async end(ending: RunResult): Promise<RunResult> {
    await this.mutex(() => Promise.resolve());
    const event = this.masked(stamped({ type: 'run_ended', ...ending })) as EventOf<'run_ended'>;
    await this.writeLine(event).catch(() => undefined);
    await this.log.close().catch(() => undefined);
    await this.release();
    this.onEvent(this.id, this.position++, event);
    return { outcome: event.outcome, reason: event.reason, problem: event.problem };
  }

  private masked(event: RunEvent): RunEvent {
    return this.passwords.maskedIn(maskEvent(event, this.secrets));
  }

  /** Replaces the log as a whole, and deletes the files that it no longer names. */
  private rewrite(change: (events: RunEvent[]) => Promise<RunEvent[]>): Promise<void> {
    return this.mutex(async () => {
      const file = path.join(this.folder, LOG);
      const events = (await readFile(file, 'utf8'))
        .trimEnd()
        .split('\n')
        .map((line) => JSON.parse(line) as RunEvent);
      const stale = new Set(events.flatMap(filesNamedBy));
      const changed = await change(events);
      const text = logText(changed);
      // Windows replaces no file that is open.
      await this.log.close();
      try {
        await writeFileAtomic(file, text);
        this.bytes = Buffer.byteLength(text);
      } finally {
        this.log = await open(file, 'a');
      }
      for (const name of changed.flatMap(filesNamedBy)) stale.delete(name);
      for (const name of stale) await rm(path.join(this.folder, name), { force: true });
    });
  }

  private storeJson(value: unknown): Promise<string> {
    return this.store(Buffer.from(JSON.stringify(value)), 'json');
  }

  private async append(event: RunEvent): Promise<void> {
    await this.writeLine(event);
    // Whatever reaches the device must be on disk first, even if the power fails.
    if (event.type === 'action_started') await this.log.datasync();
    this.onEvent(this.id, this.position++, event);
  }

  /** A full disk may write half of a line, which would damage the next line. */
  private async writeLine(event: RunEvent): Promise<void> {
    const line = lineOf(event);
    await this.log.appendFile(line).catch(async (error: unknown) => {
      await this.log.truncate(this.bytes).catch(() => undefined);
      throw error;
    });
    this.bytes += line.length;
  }

  private async store(bytes: Uint8Array, extension: string): Promise<string> {
    const name = `${createHash('sha256').update(bytes).digest('hex')}.${extension}`;
    if (this.recording === 'none') return name;
    const file = path.join(this.folder, name);
    await access(file).catch(() => writeFileAtomic(file, bytes, { fsync: false }));
    return name;
  }
}

const stamped = (event: NewEvent): RunEvent => ({ ...event, at: new Date().toISOString() });
