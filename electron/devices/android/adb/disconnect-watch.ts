import { addAbortSignal } from 'node:stream';
import type { AdbServer, AttachedDevice } from './server';

export const ON_NETWORK = /:\d+$|\._tcp\.?$/;

/**
 * When a network connection is lost, adb marks the device offline without telling clients that track the list. An idle
 * stream to the device closes at that moment, so no polling is needed.
 */
export class DisconnectWatch {
  private readonly watched = new Set<string>();

  constructor(
    private readonly server: AdbServer,
    private readonly signal: AbortSignal,
    private readonly onDrop: () => void,
  ) {}

  follow(attached: AttachedDevice[]): void {
    for (const { serial, state } of attached) {
      if (state !== 'device' || !ON_NETWORK.test(serial) || this.watched.has(serial)) continue;
      this.watched.add(serial);
      void this.untilClosed(serial).then(() => {
        this.watched.delete(serial);
        this.onDrop();
      });
    }
  }

  private async untilClosed(serial: string): Promise<void> {
    const stream = await this.server.open(serial, 'sync:', this.signal).catch(() => undefined);
    if (!stream) return;
    await new Promise((resolve) =>
      addAbortSignal(this.signal, stream).on('error', resolve).on('close', resolve).resume(),
    );
  }
}
