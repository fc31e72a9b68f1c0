import { setImmediate } from 'node:timers/promises';
import { type ErrorCode, explain, TapwardenError } from '../../shared/errors';
import { type CommandName, commandOf, conditionSchema } from '../../shared/flows/commands';
import { flag } from '../../shared/flows/values';
import type { Ending, NewEvent } from '../../shared/runs/events';
import { count } from '../../shared/words';
import type { Alarm } from '../actions/alarm';
import type { Gate } from '../actions/gate';
import type { Assistant } from '../actions/prepare';
import type { Witness } from '../actions/witness';
import type { Journal } from '../runs/journal';
import { appCommands } from './commands/apps';
import { performAction } from './commands/catalogue';
import { checkCommands, holds } from './commands/checks';
import { conditionCommands } from './commands/conditions';
import { controlCommands, isForgivable } from './commands/control';
import { pictureCommands } from './commands/pictures';
import { textCommands } from './commands/text';
import { touchCommands } from './commands/touches';
import { Driver, NotFound } from './driver';
import type { Flow, FlowStep, Values } from './flow';
import { Mistyped } from './mistyped';
import { shownPath } from './paths';
import { fittingValues, within } from './patterns';
import { type Performance, type Performer, type Performers, Remark, type Scenery } from './performer';
import { refuseConflicts } from './given-variables';
import { proposeRepair } from './repair';
import { isValues } from './source';
import { parsed } from './validation';
import { Variables } from './variables';

const performers: Performers<CommandName> = {
  ...touchCommands,
  ...textCommands,
  ...checkCommands,
  ...appCommands,
  ...conditionCommands,
  ...pictureCommands,
  ...controlCommands,
};

/** Ends a loop whose condition never changes before its log fills the disk. */
const MOST_COMMANDS = 20_000;

/** Refusals that say nothing about the app under test. */
const NOT_THE_APP: ErrorCode[] = [
  'DENIED',
  'SECRET_MISSING',
  'TEXT_UNSUPPORTED',
  'CLIPBOARD_UNAVAILABLE',
  'ACTION_INTERRUPTED',
  'NO_MODEL',
  'SETTING_FAILED',
  'APP_NOT_FOUND',
  'TRANSFER_FAILED',
  'PATH_NOT_ALLOWED',
  'NOT_SUPPORTED',
  'LIMIT_REACHED',
];

/** A short secret may occur in these by chance, and concealing it would spoil the event. */
const FIXED_KEYS = ['type', 'status', 'about', 'file'];
const NO_COMMAND = { args: undefined, condition: undefined, isCheck: undefined };

/** What is learnt of a step as it is performed, and is still needed if it fails. */
interface Attempt {
  isOptional: boolean;
  check?: Values;
}

export interface Production extends Pick<
  Scenery,
  'device' | 'signal' | 'output' | 'suiteFolder' | 'forbids' | 'pursue'
> {
  gate: Gate;
  journal: Journal;
  witness: Witness;
  alarm: Alarm;
  conceal: (text: string) => string;
  /** Waits while a person holds the run, and says whether they did. */
  checkpoint: () => Promise<boolean>;
  assistant?: Assistant;
  variables: Record<string, string>;
  allowedHosts: string[];
  secrets: string[];
  timeoutMs: number;
}

/** Plays a flow on a device. Never throws. */
export async function playFlow(flow: Flow, production: Production): Promise<Ending> {
  const player = new Player(production);
  try {
    return await player.play(flow);
  } catch (thrown) {
    return player.endingAfter(thrown);
  }
}

class Player {
  private scenery!: Scenery;
  /** The innermost step that each error came from. */
  private readonly blame = new WeakMap<object, FlowStep>();
  private readonly ended = new Set<Flow>();
  private readonly tally = { commands: 0, checks: 0, warnings: 0, isUnchecked: false };
  private readonly logged: string[] = [];

  constructor(private readonly production: Production) {}

  async play(flow: Flow): Promise<Ending> {
    const { gate, signal, allowedHosts, timeoutMs } = this.production;
    const { tally } = this;
    refuseConflicts(flow, this.production.variables);
    const variables = new Variables({
      signal,
      allowedHosts,
      platform: this.production.device.platform,
      log: (text) => this.logged.length < 100 && this.logged.push(text),
    });
    const pursue: Scenery['pursue'] = async (goal) => {
      const ending = await this.production.pursue(goal);
      tally.isUnchecked = ending.outcome !== 'passed';
      return ending;
    };
    const loose: Scenery['loose'] = new Map();
    this.scenery = {
      ...this.production,
      driver: new Driver(
        gate,
        this.production.device,
        await gate.observe(),
        timeoutMs,
        this.production.secrets,
        signal,
      ),
      variables,
      mistyped: new Mistyped(flow),
      pursue,
      loose,
    };
    try {
      await variables.within(this.production.variables, () => this.flow(flow, ''));
    } finally {
      variables.close();
      for (const putRight of loose.values())
        await putRight().catch((error: unknown) => this.note(explain(TapwardenError.from(error))));
    }
    const { step, error } = this.scenery.mistyped.first ?? {};
    if (step && error) {
      this.blame.set(error, step);
      throw error;
    }
    if (tally.isUnchecked)
      return { outcome: 'unverified', reason: "Every step ran, and no check came after the agent's work." };
    const warnings = tally.warnings > 0 ? `, with ${count(tally.warnings, 'warning')}` : '';
    return {
      outcome: 'passed',
      reason: `Every step ran${tally.checks > 0 ? ` and ${count(tally.checks, 'check')} held` : ''}${warnings}.`,
    };
  }

  async endingAfter(thrown: unknown): Promise<Ending> {
    const { signal, conceal, assistant, journal } = this.production;
    const error = TapwardenError.from(signal.aborted ? signal.reason : thrown);
    if (error.kind === 'stopped') return { outcome: 'stopped', reason: conceal(explain(error)) };
    const step = this.blame.get(error);
    const message = conceal(`${step ? `${shownPath(step.source.file)}:${step.line}: ` : ''}${error.message}`);
    const problem = { code: error.code, message, next: conceal(error.next) };
    if (error.kind !== 'refused' || NOT_THE_APP.includes(error.code))
      return { outcome: 'error', reason: explain(problem), problem };
    // The failure stands whatever becomes of the search for a repair.
    const repair =
      step && error instanceof NotFound
        ? await proposeRepair(step, error, assistant, signal).catch(() => undefined)
        : undefined;
    if (repair && conceal(JSON.stringify(repair)) === JSON.stringify(repair))
      await journal.record({ type: 'repair_proposed', repair }).catch(() => undefined);
    return { outcome: 'failed', reason: explain(problem) };
  }

  /** The closing hook runs after a failure too, and the first failure is the one that counts. */
  private flow(flow: Flow, outerApp: string): Promise<void> {
    const { variables, signal } = this.scenery;
    const { witness, alarm } = this.production;
    return variables.withEnv(flow.env, async () => {
      const appId = await variables.fill(flow.appId ?? outerApp);
      // In a browser, each site that the flow opens or acts in is under test.
      if (appId !== '' && this.production.device.platform !== 'web') witness.test(appId);
      for (const pattern of await variables.fill(flow.expectedErrors ?? [])) {
        const fitting = (headline: string): Set<string> =>
          fittingValues({ pattern, values: new Set([headline]) });
        // A pattern that cannot be used is an error now, and not when the page fails.
        fitting('');
        witness.expect((headline) => within(200, () => fitting(headline))?.size === 1);
      }
      const failures: unknown[] = [];
      const fail = (error: unknown): void => void failures.push(error);
      this.ended.delete(flow);
      await this.steps(flow.onStart, flow, appId)
        .then(() => this.steps(flow.steps, flow, appId))
        .catch(fail);
      this.ended.delete(flow);
      if (alarm.signal.aborted) failures.unshift(alarm.signal.reason);
      alarm.reset();
      if (!signal.aborted) await this.steps(flow.onComplete, flow, appId).catch(fail);
      if (failures.length > 0) throw failures[0];
    });
  }

  private async steps(steps: FlowStep[], flow: Flow, appId: string): Promise<void> {
    let failure: TapwardenError | undefined;
    // A loop of steps that never wait would otherwise leave no turn for Stop.
    await setImmediate();
    this.scenery.signal.throwIfAborted();
    for (const step of steps) {
      if (this.ended.has(flow)) break;
      await this.step(step, flow, appId).catch((error: unknown) => {
        if (!flow.goesOn || !isForgivable(error)) throw error;
        failure ??= error;
      });
    }
    if (failure) throw failure;
  }

  private async step(step: FlowStep, flow: Flow, appId: string): Promise<void> {
    const { signal, alarm, checkpoint } = this.production;
    alarm.signal.throwIfAborted();
    if (++this.tally.commands > MOST_COMMANDS)
      throw new TapwardenError(
        'LIMIT_REACHED',
        `The flow has run ${MOST_COMMANDS} commands.`,
        'Look for a repeat that never ends.',
      );
    if (await checkpoint()) await this.scenery.driver.refresh();
    const words = await this.scenery.variables
      .fill(step.label ?? '', { mayBeUnset: true })
      .catch(() => step.label);
    await this.record({
      type: 'command_started',
      file: step.source.file,
      line: step.line,
      words: words || step.summary,
    });
    const attempt: Attempt = { isOptional: false };
    try {
      const remark = await this.perform(step, flow, appId, attempt);
      const { status, message } = remark instanceof Remark ? remark : new Remark('passed', '');
      if (status === 'warned') this.tally.warnings++;
      if (attempt.check && !attempt.isOptional)
        Object.assign(this.tally, { checks: this.tally.checks + 1, isUnchecked: false });
      await this.record({ type: 'command_ended', status, message, check: attempt.check });
    } catch (thrown) {
      signal.throwIfAborted();
      const error = TapwardenError.from(thrown);
      const isForgiven = attempt.isOptional && isForgivable(error);
      await this.record({
        type: 'command_ended',
        status: isForgiven ? 'warned' : 'failed',
        message: explain(error),
        check: attempt.check,
      });
      if (!this.blame.has(error)) this.blame.set(error, step);
      if (!isForgiven) throw error;
      this.tally.warnings++;
    }
  }

  private async perform(step: FlowStep, flow: Flow, appId: string, attempt: Attempt): Promise<unknown> {
    const { variables, driver } = this.scenery;
    const { args: definition, condition, isCheck } = 'command' in step ? commandOf(step.command) : NO_COMMAND;
    const conditionHolds = async (): Promise<boolean> =>
      !this.ended.has(flow) &&
      holds(
        parsed(
          await variables.fill(step.condition ?? {}, { mayBeUnset: true }),
          conditionSchema,
          condition ?? '',
        ),
        driver,
        this.production.device.platform,
      );
    const isSet = async (written: unknown): Promise<boolean> =>
      parsed(await variables.fill(written), flag, 'optional') === true;
    const { env = {}, ...written } = step.args;
    // Maestro also takes it from the command's selector.
    const selector = written.element ?? written.visible ?? written.notVisible ?? written.from;
    attempt.isOptional = await isSet(step.optional ?? (isValues(selector) ? selector.optional : undefined));
    if (condition === 'when' && !(await conditionHolds()))
      return new Remark('skipped', 'Its condition does not hold.');

    const args: Values = await variables.fill(written, {
      mayBeUnset: 'condition' in written || 'script' in written,
    });
    const performance: Performance = {
      ...this.scenery,
      step,
      appId,
      isOptional: attempt.isOptional,
      waitMs: attempt.isOptional ? driver.briefMs : driver.timeoutMs,
      conditionHolds,
      playInner: () =>
        step.subflow ? this.flow(step.subflow, appId) : this.steps(step.steps ?? [], flow, appId),
      note: (text) => this.note(text),
      endFlow: () => this.ended.add(flow),
    };
    if ('action' in step)
      return performAction(step.action, args, await variables.fill(step.words), performance);
    if (isCheck) attempt.check = { [step.command]: args };
    const perform = performers[step.command] as Performer<CommandName>;
    return variables.withEnv(env as Record<string, string>, () =>
      perform(definition ? parsed(args, definition, step.command) : {}, performance),
    );
  }

  private note(text: string): Promise<void> {
    return this.record({ type: 'noted', about: 'flow', text });
  }

  /** What scripts have logged goes first. */
  private async record(event: NewEvent): Promise<void> {
    const { journal, conceal } = this.production;
    const notes = this.logged.splice(0).map((text): NewEvent => ({ type: 'noted', about: 'flow', text }));
    for (const each of [...notes, event])
      await journal.record(
        JSON.parse(
          JSON.stringify(each, (key, value: unknown) =>
            typeof value === 'string' && !FIXED_KEYS.includes(key) ? conceal(value) : value,
          ),
        ) as NewEvent,
      );
  }
}
