import { parseDeviceAction } from '../../shared/actions/parse';
import type { Notice, Params } from '../../shared/contract';
import type { DeviceList } from '../../shared/devices';
import { stopped, TapwardenError } from '../../shared/errors';
import type { Decision, Question } from '../actions/approval';
import type { FrameListener } from '../actions/observer';
import type { DeviceRegistry } from '../devices/registry';
import type { LiveRun, RunHooks } from './stage';

interface Live {
  id?: string;
  device: string;
  control: AbortController;
  question?: Question & { answer: (decision: Decision) => void };
  run?: LiveRun;
}

/** Enough of a streaming reply to show that the model is at work. */
const THINKING_TAIL = 600;

/** The goals and flows that the window is supervising. */
export class SupervisedRuns {
  private readonly live = new Set<Live>();

  constructor(
    private readonly devices: DeviceRegistry,
    private readonly notify: (notice: Notice) => void,
  ) {}

  get ids(): string[] {
    return [...this.live].flatMap(({ id }) => id ?? []);
  }

  async start(
    device: string,
    onFrame: FrameListener,
    begin: (hooks: RunHooks) => Promise<LiveRun>,
  ): Promise<LiveRun> {
    const live: Live = { device, control: new AbortController() };
    const run = await begin({
      signal: live.control.signal,
      decide: (question) => new Promise((answer) => (live.question = { ...question, answer })),
      help: () => Promise.resolve(undefined),
      onFrame,
      onThinking: (id, text) => this.notify({ type: 'thinking', run: id, text: text.slice(-THINKING_TAIL) }),
      onEvent: (id, position, event) => {
        // Known from its first event, so that Stop works from the moment the window can show it.
        if (event.type === 'run_started') this.live.add(Object.assign(live, { id }));
        if (event.type === 'decided') live.question = undefined;
        if (event.type === 'run_ended') this.live.delete(live);
        this.notify({ type: 'event', run: id, position, event });
      },
    });
    live.run = run;
    return run;
  }

  /** A decision names its step, so a double click cannot approve the next proposal unseen. */
  async decide({ run, step, edit: input, ...decision }: Params<'runs.decide'>): Promise<void> {
    const live = this.find(run);
    const question = live?.question;
    if (!live || question?.step !== step) {
      throw new TapwardenError('USAGE', `Step ${step} is not waiting for a decision.`, '');
    }
    const edit = input && parseDeviceAction(input);
    if (edit) await question.vet(edit);
    question.answer({ ...decision, edit });
  }

  async steer({ run, order }: Params<'runs.steer'>): Promise<void> {
    const steering = this.find(run)?.run?.steering;
    if (!steering) throw new TapwardenError('USAGE', 'That run has ended.', '');
    switch (order.do) {
      case 'ask':
        return steering.setMode(order.ask);
      case 'hint':
        return steering.hint(order.text);
      case 'pause':
        return steering.pause();
      case 'take_over':
        return steering.takeOver();
      case 'resume':
      case 'step':
        return steering.resume({ oneStep: order.do === 'step' });
    }
  }

  /** The run whose device the person has taken over. */
  takenOver(device: string): LiveRun | undefined {
    return [...this.live].find((live) => live.device === device && live.run?.steering.isTakenOver)?.run;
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
      run?.link.restore(this.devices.disconnectError(device)).catch((error: unknown) => control.abort(error));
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
