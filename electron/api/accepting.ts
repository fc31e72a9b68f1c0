import pLimit from 'p-limit';
import { errorInfoOf } from '#shared/errors';
import type { SharingState } from '#shared/methods/sharing';
import type { Acceptor } from '../devices/sharing/accept/acceptor';
import type { Services } from '../services/services';

/** Accepts shared devices while the window is open, if the settings say so. */
export class Accepting {
  private readonly mutex = pLimit(1);
  private current?: { key: string; acceptor: Acceptor };
  private isClosed = false;

  constructor(private readonly services: Services) {}

  /** Starts, moves or stops it, as the settings now say. Never rejects. */
  sync(): Promise<Omit<SharingState, 'tokens'>> {
    return this.mutex(async () => {
      const { sharing } = await this.services.preferences.settings();
      const wanted = sharing?.accept && !this.isClosed ? sharing : undefined;
      const key = JSON.stringify(wanted ?? null);
      if (this.current?.key !== key) await this.stop();
      if (wanted && !this.current) {
        // Most people never switch it on, and need not load it.
        const { Acceptor } = await import('../devices/sharing/accept/acceptor');
        this.current = { key, acceptor: await Acceptor.start(this.services, wanted) };
      }
      return { url: this.current?.acceptor.url };
    }).catch((error: unknown) => ({ problem: errorInfoOf(error) }));
  }

  async dropRevoked(): Promise<void> {
    await this.current?.acceptor.dropRevoked();
  }

  close(): Promise<void> {
    this.isClosed = true;
    return this.mutex(() => this.stop());
  }

  private async stop(): Promise<void> {
    const { current } = this;
    this.current = undefined;
    await current?.acceptor.close();
  }
}
