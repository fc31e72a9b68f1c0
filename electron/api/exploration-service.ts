import { newError, stopped } from '#shared/errors';
import type { ExploreOptions } from '#shared/explore/exploration';
import { ExplorationRun } from '../runner/explore/exploration-run';
import type { RunManager } from '../runner/run-manager';

interface Running {
  id?: string;
  devices: string[];
  control: AbortController;
  ended: Promise<unknown>;
}

/** The explorations that this window has started. */
export class ExplorationService {
  private readonly running = new Set<Running>();

  constructor(private readonly runs: RunManager) {}

  get isRunning(): boolean {
    return this.running.size > 0;
  }

  /** Returns its id once it has begun. */
  async start(options: ExploreOptions): Promise<string> {
    const used = [
      ...[...this.running].flatMap(({ devices }) => devices),
      ...this.runs.active.map(({ device }) => device.id),
    ];
    const busy = options.devices.find((device) => used.includes(device));
    if (busy)
      throw newError.DEVICE_BUSY(`${busy} is in use by another run.`, 'Wait for that to end, or stop it.');
    const control = new AbortController();
    const opened = ExplorationRun.open(this.runs, options, control.signal);
    const ended = opened
      .then(
        (run) => run.run(),
        () => undefined,
      )
      .finally(() => this.running.delete(entry));
    const entry: Running = { devices: options.devices, control, ended };
    this.running.add(entry);
    return (entry.id = (await opened).state.id);
  }

  async stop(id: string): Promise<void> {
    const entry = [...this.running].find((each) => each.id === id);
    if (!entry && (await this.runs.services.explorations.isRunning(id)))
      throw newError.RUN_ACTIVE(
        'This exploration runs in another Tapwarden process.',
        'Stop it there, with Ctrl+C.',
      );
    entry?.control.abort(stopped('Stopped by you.'));
    await entry?.ended;
  }

  /** The runs' own signal must have aborted. */
  async close(): Promise<void> {
    for (const { control } of this.running) control.abort(this.runs.host.signal.reason);
    await Promise.all([...this.running].map(({ ended }) => ended));
  }
}
