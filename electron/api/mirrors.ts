import type { ServerEvent } from '#shared/contract';
import { errorInfoOf } from '#shared/errors';
import { type Device, requireFeature } from '../devices/device';

export class Mirrors {
  private readonly running = new Map<string, AbortController>();

  constructor(private readonly notify: (notice: ServerEvent) => void) {}

  /** Starts again, because a new viewer can begin only at a configuration and a key frame. */
  start(device: string, open: (signal: AbortSignal) => Promise<Device>): void {
    this.stop(device);
    const control = new AbortController();
    this.running.set(device, control);
    void this.relay(device, open, control.signal);
  }

  stop(device: string): void {
    this.running.get(device)?.abort();
    this.running.delete(device);
  }

  stopAll(): void {
    for (const device of this.running.keys()) this.stop(device);
  }

  private async relay(
    device: string,
    open: (signal: AbortSignal) => Promise<Device>,
    signal: AbortSignal,
  ): Promise<void> {
    try {
      for await (const packet of requireFeature(await open(signal), 'video').mirror(signal)) {
        if (!signal.aborted) this.notify({ type: 'video', device, packet });
      }
    } catch (error) {
      if (!signal.aborted) this.notify({ type: 'video_ended', device, problem: errorInfoOf(error) });
    }
  }
}
