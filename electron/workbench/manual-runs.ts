import type { DeviceAction } from '../../shared/actions/catalogue';
import type { ActResult } from '../../shared/contract';
import { stopped, TapwardenError } from '../../shared/errors';
import { checkOf } from '../../shared/screen/checks';
import type { Frame } from '../../shared/screen/model';
import { shorten } from '../../shared/words';
import type { Host } from '../actions/executor';
import type { StepResult } from '../actions/gate';
import type { Observer } from '../actions/observer';
import { Witness } from '../actions/witness';
import type { Device } from '../devices/device';
import type { EventListener, RunWriter } from '../runs/run-writer';
import type { Core } from './core';
import { handGate } from './hand-gate';

const LONGEST_SHOWN_OUTPUT = 200_000;

export interface HandAction {
  action: DeviceAction;
  seen: Frame;
  host: Host;
}

/** What the window shows of a step that the person took. */
export function actResultOf(result: StepResult, conceal: (text: string) => string): ActResult {
  const { words, message, output } = result;
  if (result.status === 'refused' && !output) throw result.error;
  const text = output && shorten(conceal(output.text + (output.diagnostics ?? '')), LONGEST_SHOWN_OUTPUT);
  return {
    words,
    message,
    output: text,
    problem: result.status === 'refused' ? result.error.problem : undefined,
  };
}

interface OpenRun {
  device: Device;
  journal: RunWriter;
  witness: Witness;
}

/** What a person does by hand in the window, saved as one run per device until a goal starts there. */
export class ManualRuns {
  private readonly open = new Map<string, OpenRun>();
  private readonly acting = new Map<string, { control: AbortController; done: Promise<unknown> }>();

  constructor(
    private readonly core: Core,
    private readonly onEvent: EventListener,
  ) {}

  get ids(): string[] {
    return [...this.open.values()].map(({ journal }) => journal.id);
  }

  async act(observer: Observer, hand: HandAction): Promise<StepResult> {
    const { id } = observer.device;
    // Held for one action at a time, so that the command line can use the device in between.
    const release = await this.core.devices.lock(id);
    const control = new AbortController();
    const work = this.submit(observer, hand, control.signal).finally(async () => {
      this.acting.delete(id);
      await release();
    });
    this.acting.set(id, { control, done: work.catch(() => undefined) });
    return work;
  }

  cancel(device: string, why = 'Stopped by you.'): void {
    this.acting.get(device)?.control.abort(stopped(why));
  }

  /** Notes what an element shows now, for a test to check later. */
  async check(device: Device, seen: Frame, index: number): Promise<void> {
    const element = seen.screen.elements[index - 1];
    if (!element) throw new TapwardenError('USAGE', `There is no element ${index}.`, '');
    await this.acting.get(device.id)?.done;
    const { journal } = await this.runOn(device);
    const picked = checkOf(element, seen.screen);
    await journal.recordFrame(seen);
    await journal.record({ type: 'checked', ...picked, held: true, found: 'You picked it.' });
  }

  /** Gives the run that has ended, if there was one. */
  async end(device: string): Promise<string | undefined> {
    await this.acting.get(device)?.done;
    const run = this.open.get(device);
    this.open.delete(device);
    if (!run) return undefined;
    const ending = await run.witness.close({ outcome: 'unverified', reason: 'Done by hand.' });
    await run.device.endRun?.();
    await run.journal.end(ending);
    return run.journal.id;
  }

  async close(): Promise<void> {
    for (const device of this.acting.keys()) this.cancel(device, 'Tapwarden was closed.');
    await Promise.all(
      [...new Set([...this.acting.keys(), ...this.open.keys()])].map((device) => this.end(device)),
    );
  }

  private async runOn(device: Device): Promise<OpenRun> {
    const { id, name, simulated } = device;
    const known = this.open.get(id);
    if (known) return known;
    const { preferences, runs, secrets } = this.core;
    const { recording } = await preferences.settings();
    const header = { kind: 'manual', goal: 'By hand', device: { id, name, simulated }, recording } as const;
    const journal = await runs.create(header, this.onEvent);
    // Stop ends one action here, and never the run.
    const run = {
      device,
      journal,
      witness: new Witness({ device, journal, secrets, signal: new AbortController().signal }),
    };
    this.open.set(id, run);
    return run;
  }

  private async submit(
    observer: Observer,
    { action, seen, host }: HandAction,
    signal: AbortSignal,
  ): Promise<StepResult> {
    const { journal, witness } = await this.runOn(observer.device);
    await journal.recordFrame(seen);
    const gate = await handGate(this.core, observer, journal, signal, witness);
    await observer.device.beginRun?.(signal);
    try {
      return await gate.submit({
        action,
        by: 'person',
        seen: seen.screen,
        host,
      });
    } catch (error) {
      if (!signal.aborted) throw error;
      // This run goes on, so the step would otherwise seem to be running for ever.
      const { code, message } = TapwardenError.from(signal.reason);
      await journal.record({
        type: 'action_finished',
        step: journal.steps,
        ok: false,
        code,
        message: `${message} It may have reached the device.`,
      });
      throw signal.reason;
    }
  }
}
