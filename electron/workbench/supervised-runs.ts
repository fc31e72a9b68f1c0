import type { GoalRequest, Notice, Params } from '../../shared/contract';
import type { DeviceList } from '../../shared/devices';
import { stopped, TapwardenError } from '../../shared/errors';
import type { Decision } from '../actions/gate';
import type { FrameListener } from '../actions/observer';
import { disconnected } from '../devices/android/adb-errors';
import type { Core } from './core';
import { type GoalRun, startGoal } from './goal-run';

interface Live {
  id?: string;
  device: string;
  control: AbortController;
  question?: { step: number; answer: (decision: Decision) => void };
  run?: GoalRun;
}

/** Enough of a streaming reply to show that the model is at work. */
const THINKING_TAIL = 600;

/** The goals that the window is supervising. */
export class SupervisedRuns {
  private readonly live = new Set<Live>();

  constructor(
    private readonly core: Core,
    private readonly notify: (notice: Notice) => void,
  ) {}

  get ids(): string[] {
    return [...this.live].flatMap(({ id }) => id ?? []);
  }

  async start(request: GoalRequest, onFrame: FrameListener): Promise<string> {
    const live: Live = { device: request.device, control: new AbortController() };
    const run = await startGoal(this.core, request, {
      signal: live.control.signal,
      decide: ({ step }) => new Promise((answer) => (live.question = { step, answer })),
      onFrame,
      onThinking: (id, text) => this.notify({ type: 'thinking', run: id, text: text.slice(-THINKING_TAIL) }),
      onEvent: (id, position, event) => {
        // Known from its first event, so that Stop works from the moment the window can show it.
        if (event.type === 'run_started') this.live.add(Object.assign(live, { id }));
        if (event.type === 'run_ended') this.live.delete(live);
        this.notify({ type: 'event', run: id, position, event });
      },
    });
    live.run = run;
    return run.id;
  }

  /** A decision names its step, so a double click cannot approve the next proposal unseen. */
  decide({ run, step, approved, reason }: Params<'runs.decide'>): void {
    const live = this.find(run);
    if (live?.question?.step !== step) {
      throw new TapwardenError('USAGE', `Step ${step} is not waiting for a decision.`, '');
    }
    live.question.answer({ approved, reason });
    live.question = undefined;
  }

  async stop(run: string): Promise<void> {
    const live = this.find(run);
    live?.control.abort(stopped('Stopped by you.'));
    await live?.run?.ended;
  }

  /** A run that waits for a person would not otherwise notice that its device has gone. */
  devicesChanged(before: DeviceList, now: DeviceList): void {
    const ready = ({ devices }: DeviceList, id: string): boolean =>
      devices.some((device) => device.id === id && !device.problem);
    for (const { device, control, run, question } of this.live) {
      if (!question || !ready(before, device) || ready(now, device)) continue;
      run?.link.restore(disconnected(device)).catch((error: unknown) => control.abort(error));
    }
  }

  async close(): Promise<void> {
    const runs = [...this.live];
    for (const { control } of runs) control.abort(stopped('Tapwarden was closed during the run.'));
    await Promise.all(runs.flatMap(({ run }) => run?.ended ?? []));
  }

  private find(run: string): Live | undefined {
    return [...this.live].find(({ id }) => id === run);
  }
}
