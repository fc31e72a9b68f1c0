import type { DeviceAction } from '../../shared/actions/catalogue';
import type { Frame } from '../../shared/screen/model';
import { Gate } from '../actions/gate';
import type { Observer } from '../actions/observer';
import type { EventListener, RunWriter } from '../runs/run-writer';
import type { Core } from './core';

/** What a person does by hand in the window, saved as one run per device until a goal starts there. */
export class ManualRuns {
  private readonly open = new Map<string, RunWriter>();
  private readonly acting = new Set<Promise<unknown>>();

  constructor(
    private readonly core: Core,
    private readonly onEvent: EventListener,
  ) {}

  get ids(): string[] {
    return [...this.open.values()].map(({ id }) => id);
  }

  act(observer: Observer, action: DeviceAction, seen: Frame, signal: AbortSignal): Promise<void> {
    const work = this.submit(observer, action, seen, signal).finally(() => this.acting.delete(work));
    this.acting.add(work);
    return work;
  }

  async end(device: string): Promise<void> {
    await Promise.allSettled(this.acting);
    const journal = this.open.get(device);
    this.open.delete(device);
    await journal?.end({ outcome: 'unverified', reason: 'Done by hand, with no checks.' });
  }

  async close(): Promise<void> {
    await Promise.allSettled(this.acting);
    for (const device of [...this.open.keys()]) await this.end(device);
  }

  private async submit(
    observer: Observer,
    action: DeviceAction,
    seen: Frame,
    signal: AbortSignal,
  ): Promise<void> {
    const { id, name, simulated } = observer.device;
    // Held for one action at a time, so that the command line can use the device in between.
    const release = await this.core.devices.claim(id);
    try {
      const header = { kind: 'manual', goal: 'By hand', device: { id, name, simulated } } as const;
      const journal = this.open.get(id) ?? (await this.core.runs.create(header, this.onEvent));
      this.open.set(id, journal);
      await journal.recordFrame(seen);
      const result = await new Gate(observer, journal, signal).submit({
        action,
        by: 'person',
        seen: seen.screen,
      });
      if (result.status === 'refused') throw result.error;
    } finally {
      await release();
    }
  }
}
