import { abortable } from '../../shared/abort';
import type { Ask, Topic } from '../../shared/runs/events';
import type { Alarm } from '../actions/alarm';
import type { Decision, Question, Supervision } from '../actions/approval';
import type { Journal } from '../runs/journal';
import type { News } from './planner';

export interface Person {
  decide: Supervision['decide'];
  /** Missing if nobody is there. Gives their answer, or undefined if they will answer by steering. */
  help?: (question: string) => Promise<string | undefined>;
}

const modeInWords = {
  every: 'before every action',
  risky: 'before risky actions',
  never: 'before no action',
};

/** The person's hold on a run: the mode, pausing, hints and taking over. Each change goes into the run's log. */
export class Steering implements Supervision {
  private hold?: 'paused' | 'took_over' | 'help';
  private pausesAfterStep = false;
  private news: News[] = [];
  private onRelease?: () => void;
  private withdraw?: () => void;
  private device: Promise<unknown> = Promise.resolve();

  constructor(
    public ask: Ask,
    private readonly person: Person,
    private readonly run: { journal: Journal; alarm: Alarm; conceal: (text: string) => string },
  ) {}

  get isAttended(): boolean {
    return this.person.help !== undefined;
  }

  get isHeld(): boolean {
    return this.hold !== undefined;
  }

  get isTakenOver(): boolean {
    return this.hold === 'took_over';
  }

  get hasNews(): boolean {
    return this.news.length > 0;
  }

  setMode(ask: Ask): Promise<void> {
    this.ask = ask;
    return this.run.journal.record({
      type: 'noted',
      about: 'mode',
      text: `You are now asked ${modeInWords[ask]}.`,
      ask,
    });
  }

  /** An action that has begun is finished first. */
  async pause(): Promise<void> {
    if (!this.hold) await this.holdFor('paused', 'Paused.');
  }

  async takeOver(): Promise<void> {
    if (this.isTakenOver) return;
    const noted = this.holdFor('took_over', 'You took over.');
    this.withdraw?.();
    await noted;
  }

  async resume({ oneStep = false } = {}): Promise<void> {
    if (!this.hold) return;
    const about = this.isTakenOver ? 'handed_back' : 'resumed';
    const noted = this.note(
      about,
      this.isTakenOver ? 'You handed back.' : oneStep ? 'One step.' : 'Resumed.',
    );
    this.hold = undefined;
    this.pausesAfterStep = oneStep;
    this.onRelease?.();
    await noted;
  }

  /** A proposal that was made without it is set aside. It also answers a request for help. */
  async hint(given: string): Promise<void> {
    const text = this.run.conceal(given);
    this.news.push({ kind: 'hint', text });
    const noted = this.note('hint', text);
    this.withdraw?.();
    await Promise.all([noted, this.hold === 'help' && this.resume()]);
  }

  tell(news: News): void {
    this.news.push(news);
  }

  takeNews(): News[] {
    return this.news.splice(0);
  }

  decide(question: Question): Promise<Decision> {
    const decision = new Promise<Decision>((resolve, reject) => {
      this.withdraw = () => resolve({ approved: false, withdrawn: true });
      if (this.isTakenOver || this.hasNews) this.withdraw();
      else this.person.decide(question).then(resolve, reject);
    });
    return abortable(decision, this.run.alarm.signal);
  }

  /** Holds the run until the person has answered or handed back. */
  async askForHelp(question: string): Promise<void> {
    await this.holdFor('help', question);
    const answer = await abortable(Promise.resolve(this.person.help?.(question)), this.run.alarm.signal);
    if (answer !== undefined) await (answer === '' ? this.resume() : this.hint(answer));
  }

  /** Waits while the run is held, and says whether it was. */
  async checkpoint(): Promise<boolean> {
    const wasHeld = this.hold !== undefined;
    while (this.hold)
      await abortable(new Promise<void>((resolve) => (this.onRelease = resolve)), this.run.alarm.signal);
    return wasHeld;
  }

  async stepTaken(): Promise<void> {
    if (this.pausesAfterStep) await this.pause();
  }

  /** The planner and the person take turns at the device. */
  inTurn<T>(work: () => Promise<T>): Promise<T> {
    const turn = this.device.then(work);
    this.device = turn.catch(() => undefined);
    return turn;
  }

  private holdFor(hold: NonNullable<Steering['hold']>, text: string): Promise<void> {
    this.hold = hold;
    this.pausesAfterStep = false;
    return this.note(hold, text);
  }

  private note(about: Topic, text: string): Promise<void> {
    return this.run.journal.record({ type: 'noted', about, text });
  }
}
