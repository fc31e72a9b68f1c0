import { newError, stopped, TapwardenError } from '#shared/errors';
import { checkOf } from '#shared/screen/checks';
import type { Frame } from '#shared/screen/model';
import type { Services } from '../services/services';
import type { RunSession } from '../session/run-session';
import type { Proposal, StepResult } from '../session/step';
import { offerModel } from './kinds/manual';

export type ManualAction = Required<Pick<Proposal, 'action' | 'seen' | 'host'>>;

/** A person's actions in the window, saved as one run per device until another run starts there. */
export class ManualRuns {
  private readonly sessions = new Map<string, RunSession>();
  private readonly acting = new Map<string, { control: AbortController; done: Promise<unknown> }>();

  constructor(
    private readonly services: Services,
    private readonly open: (device: string) => Promise<RunSession>,
  ) {}

  get ids(): string[] {
    return [...this.sessions.values()].map(({ id }) => id);
  }

  act(device: string, action: ManualAction): Promise<StepResult> {
    return this.during(device, (session, signal) =>
      session.act({ ...action, by: 'person' }, signal).catch(async (error: unknown) => {
        if (!signal.aborted) throw error;
        // This run continues, so the step would otherwise seem to be running for ever.
        const { code, message } = TapwardenError.from(signal.reason);
        const { log } = session;
        await log.record({
          type: 'action_finished',
          step: log.steps,
          ok: false,
          code,
          message: `${message} It may have reached the device.`,
        });
        throw signal.reason;
      }),
    );
  }

  /** Gives `work` the device's manual run, and a signal that `cancel` aborts. */
  async during<Result>(
    device: string,
    work: (session: RunSession, signal: AbortSignal) => Promise<Result>,
  ): Promise<Result> {
    // Held for one action at a time, so that the command line can use the device in between.
    const release = await this.services.devices.lock(device);
    const control = new AbortController();
    const done = this.prepare(device, control.signal)
      .then((session) => work(session, control.signal))
      .finally(async () => {
        this.acting.delete(device);
        await release();
      });
    this.acting.set(device, { control, done: done.catch(() => undefined) });
    return done;
  }

  cancel(device: string, why = 'Stopped by you.'): void {
    this.acting.get(device)?.control.abort(stopped(why));
  }

  /** Records what an element shows now, for a test to assert later. */
  async check(device: string, seen: Frame, index: number): Promise<void> {
    const element = seen.screen.elements[index - 1];
    if (!element) throw newError.USAGE(`There is no element ${index}.`);
    await this.acting.get(device)?.done;
    const { screen, log } = await this.sessionOn(device);
    await screen.use(seen);
    await log.record({
      type: 'checked',
      ...checkOf(element, seen.screen),
      held: true,
      found: 'You selected it.',
    });
  }

  /** Returns the id of the run that has ended, if there was one. */
  async end(device: string): Promise<string | undefined> {
    await this.acting.get(device)?.done;
    const session = this.sessions.get(device);
    this.sessions.delete(device);
    await session?.end({ outcome: 'unverified', reason: 'Done manually.' });
    return session?.id;
  }

  async close(): Promise<void> {
    for (const device of this.acting.keys()) this.cancel(device, 'Tapwarden was closed.');
    await Promise.all(
      [...new Set([...this.acting.keys(), ...this.sessions.keys()])].map((device) => this.end(device)),
    );
  }

  private async sessionOn(device: string): Promise<RunSession> {
    const session = this.sessions.get(device) ?? (await this.open(device));
    this.sessions.set(device, session);
    return session;
  }

  private async prepare(device: string, signal: AbortSignal): Promise<RunSession> {
    // The browser may have been started again, or another phone may have got the address.
    const [now, earlier] = [await this.services.devices.open(device, signal), this.sessions.get(device)];
    if (earlier && earlier.device !== now && this.sessions.delete(device))
      await earlier.end({ outcome: 'unverified', reason: 'Done manually.' });
    const session = await this.sessionOn(device);
    await offerModel(this.services, session);
    await session.prepareDevice(signal);
    return session;
  }
}
