import { rm } from 'node:fs/promises';
import path from 'node:path';
import type { DeviceAction } from '#shared/actions/catalogue';
import { explain, newError, TapwardenError } from '#shared/errors';
import type { Screen } from '#shared/screen/model';
import { isPassword } from '../../actions/fields';
import { type Device, requireFeature } from '../../devices/device';
import { showsSecret } from '../../masking/screens';
import type { RunWriter } from '../../runs/store/run-writer';
import type { Secrets } from '../../storage/secrets';
import { isDisconnect } from '../reconnector';

/** Most phones record no longer. */
const PIECE_MS = 180_000;
/** A recorder that ends sooner without being asked would be started again without end. */
const MIN_PIECE_MS = 1000;

/** A password field shows each character for a moment, and the keyboard shows each key. */
export const mayShowSecret = (action: DeviceAction, screen: Screen, secrets: Secrets): boolean =>
  secrets.occurIn(JSON.stringify(action)) || screen.elements.some(isPassword);

/** Records a run's video in parts. Video cannot be masked, so recording ends at the first secret. */
export class VideoRecorder {
  private readonly finish = new AbortController();
  private recording?: Promise<void>;
  private finishedAt?: number;
  private showedSecret = false;

  constructor(
    private readonly device: Device,
    private readonly runLog: RunWriter,
    private readonly secrets: Secrets,
    private readonly signal: AbortSignal,
  ) {
    this.start();
  }

  async beforeAction(action: DeviceAction, screen: Screen): Promise<void> {
    this.saw(screen);
    if (this.finish.signal.aborted) return;
    if (!mayShowSecret(action, screen, this.secrets)) return this.start();
    await this.end();
    await this.note('The video ends here, because a secret or a password may be typed next.');
  }

  saw(screen: Screen): void {
    if (this.finish.signal.aborted || !showsSecret(screen)) return;
    this.showedSecret = true;
    void this.end();
    void this.note('The screen showed a secret, so the video ends and its last part is not saved.');
  }

  /** Resolves once the last piece is saved. Never rejects. */
  async end(): Promise<void> {
    this.finishedAt ??= Date.now();
    this.finish.abort();
    await this.recording;
  }

  private start(): void {
    this.recording ??= this.recordPieces()
      .catch((thrown: unknown) => {
        if (this.signal.aborted)
          return this.note('The last part of the video is lost, because Stop does not wait for it.');
        // After a disconnect, the next action starts it again.
        if (!isDisconnect(thrown)) this.finish.abort();
        return this.note(`Video could not be recorded. ${explain(TapwardenError.from(thrown))}`);
      })
      .finally(() => (this.recording = undefined));
  }

  private async recordPieces(): Promise<void> {
    const { device, runLog, signal } = this;
    const piece = path.join(runLog.folder, 'filming.tmp');
    while (!this.finish.signal.aborted) {
      const from = new Date();
      try {
        await requireFeature(device, 'video').record(PIECE_MS, piece, { signal, finish: this.finish.signal });
        if (this.showedSecret) return;
        const ms = Math.min(PIECE_MS, (this.finishedAt ?? Date.now()) - from.getTime());
        if (this.finishedAt === undefined && ms < MIN_PIECE_MS)
          throw newError.RECORDING_FAILED('The recorder ended at once.');
        await runLog.record({
          type: 'filmed',
          file: await runLog.adoptVideo(piece),
          from: from.toISOString(),
          ms,
        });
      } finally {
        await rm(piece, { force: true });
      }
    }
  }

  private note(text: string): Promise<void> {
    return this.runLog.record({ type: 'noted', about: 'guard', text }).catch(() => undefined);
  }
}
