import { setImmediate } from 'node:timers/promises';
import { explain, newError, TapwardenError } from '#shared/errors';
import { type CommandName, commandOf, conditionSchema } from '#shared/flows/commands';
import type { Repair } from '#shared/flows/reports';
import { flag, isValues, type Values } from '#shared/flows/values';
import type { NewEvent, RunResult } from '#shared/runs/events';
import { DEFAULT_CONDITION } from '#shared/suites/conditions';
import { count } from '#shared/text';
import { type Goal, runGoal } from '../../agent/loop';
import { resultOfError } from '../../session/outcome';
import type { RunSession } from '../../session/run-session';
import type { Flow, FlowStep } from '../parse/flow';
import { shownPath } from '../parse/paths';
import { parsed } from '../parse/validation';
import { proposeRepair } from '../repair/propose';
import { Variables } from '../scripting/variables';
import { matchSafely } from '../selectors/pattern-worker';
import {
  type CommandContext,
  type CommandHandler,
  type CommandHandlers,
  CommandResult,
  type FlowOptions,
  type Tally,
} from './command-context';
import { appCommands } from './commands/apps';
import { assertionCommands, holds } from './commands/assertions';
import { runAction } from './commands/catalogue';
import { controlCommands, isSkippable } from './commands/control';
import { deviceSettingCommands } from './commands/device-settings';
import { judgementCommands } from './commands/judgements';
import { manual } from './commands/manual';
import { screenshotCommands } from './commands/screenshots';
import { textCommands } from './commands/text';
import { touchCommands } from './commands/touches';
import { FlowActions, NotFound } from './flow-actions';
import { refuseConflicts } from './given-variables';
import { Mistyped } from './mistyped';

const handlers: CommandHandlers<CommandName> = {
  ...touchCommands,
  ...textCommands,
  ...assertionCommands,
  ...judgementCommands,
  ...appCommands,
  ...deviceSettingCommands,
  ...screenshotCommands,
  ...controlCommands,
  manual,
};

/** Ends a loop whose condition never changes before its log fills the disk. */
const MAX_COMMANDS = 20_000;

const WORKFLOW_STEPS = 15;

const NO_COMMAND = { args: undefined, condition: undefined, isCheck: undefined };

/** What is known of a step so far, which is still needed if it fails. */
interface Attempt {
  isOptional: boolean;
  check?: Values;
  byModel?: true;
}

/** Never throws. */
export async function runFlow(
  session: RunSession,
  flow: Flow,
  options: FlowOptions,
): Promise<RunResult & { repair?: Repair }> {
  const runner = new FlowRunner(session, flow, options);
  return runner.run().catch((thrown: unknown) => runner.resultOf(thrown));
}

class FlowRunner {
  private readonly actions: FlowActions;
  private readonly variables: Variables;
  private readonly mistyped: Mistyped;
  private readonly cleanups: CommandContext['cleanups'] = new Map();
  /** The innermost step that each error came from. */
  private readonly failedSteps = new WeakMap<object, FlowStep>();
  private readonly ended = new Set<Flow>();
  private readonly tally: Tally = {
    commands: 0,
    checks: 0,
    manualChecks: 0,
    modelChecks: 0,
    warnings: 0,
    isUnchecked: false,
  };
  private readonly logged: string[] = [];
  private current?: FlowStep;

  constructor(
    private readonly session: RunSession,
    private readonly root: Flow,
    private readonly options: FlowOptions,
  ) {
    this.actions = new FlowActions(session, options.timeoutMs, options.secrets, (action, screen) =>
      options.beforeAction?.(action, screen, this.current),
    );
    this.mistyped = new Mistyped(root);
    this.variables = new Variables({
      signal: session.signals.stop,
      allowedHosts: options.allowedHosts,
      platform: session.device.platform,
      log: (text) => this.logged.length < 100 && this.logged.push(text),
    });
  }

  async run(): Promise<RunResult> {
    const { root, options, variables, tally } = this;
    try {
      refuseConflicts(root, options.variables);
      await this.session.observe();
      this.actions.restartBriefWait();
      await variables.within(options.variables, () => this.flow(root, ''));
    } finally {
      variables.close();
      for (const cleanUp of this.cleanups.values())
        await cleanUp().catch((error: unknown) => this.note(explain(TapwardenError.from(error))));
    }
    const { step, error } = this.mistyped.first ?? {};
    if (step && error) {
      this.failedSteps.set(error, step);
      throw error;
    }
    if (tally.isUnchecked)
      return { outcome: 'unverified', reason: "Every step ran, and no check came after the agent's work." };
    const warnings = tally.warnings > 0 ? `, with ${count(tally.warnings, 'warning')}` : '';
    const judges = [
      tally.manualChecks > 0 && `${tally.manualChecks} by a tester`,
      tally.modelChecks > 0 && `${tally.modelChecks} by a model's judgement`,
    ]
      .filter(Boolean)
      .join(', ');
    return {
      outcome: 'passed',
      reason: `Every step ran${tally.checks > 0 ? ` and ${count(tally.checks, 'check')} passed${judges && ` (${judges})`}` : ''}${warnings}.`,
    };
  }

  async resultOf(thrown: unknown): Promise<RunResult & { repair?: Repair }> {
    const {
      signals: { stop },
      secrets,
      helpers,
      log,
    } = this.session;
    const error = TapwardenError.from(stop.aborted ? stop.reason : thrown);
    const step = error.kind === 'stopped' ? undefined : this.failedSteps.get(error);
    const place = step ? `${shownPath(step.source.file)}:${step.line}: ` : '';
    const placed = new TapwardenError(error.code, place + error.message, error.next);
    const result = resultOfError(placed, { inTest: true });
    // A tester's verdict is never retried, so the scheduler must be able to tell it from other failures.
    if (error.code === 'STEP_FAILED') return { ...result, problem: placed.problem };
    if (!step || !(error instanceof NotFound)) return result;
    // The failure remains even if the search for a repair fails.
    const repair = await proposeRepair(step, error, helpers, stop).catch(() => undefined);
    // A masked repair would no longer fit its file.
    if (!repair || secrets.mask(JSON.stringify(repair)) !== JSON.stringify(repair)) return result;
    await log.record({ type: 'repair_proposed', repair }).catch(() => undefined);
    return { ...result, repair };
  }

  /** The closing hook runs after a failure too, and the first failure is the one that counts. */
  private flow(flow: Flow, outerApp: string): Promise<void> {
    const { variables, session } = this;
    const { evidence, signals } = session;
    return variables.withEnv(flow.env, async () => {
      const appId = await variables.fill(flow.appId ?? outerApp);
      // In a browser, each site that the flow opens or acts in is under test.
      if (appId !== '' && session.device.platform !== 'web') evidence?.test(appId);
      if (flow.failOnServerError) evidence?.countFailedRequests();
      for (const pattern of await variables.fill(flow.expectedErrors ?? [])) {
        const fits = async (headline: string): Promise<boolean> =>
          (await matchSafely([{ pattern, values: new Set([headline]) }], signals.stop))[0]?.size === 1;
        // A pattern that cannot be used is an error now, and not when the page fails.
        await fits('');
        evidence?.expect(fits);
      }
      if (flow === this.root) await this.applyCondition(appId);
      const failures: unknown[] = [];
      const fail = (error: unknown): void => void failures.push(error);
      this.ended.delete(flow);
      await this.steps(flow.onStart, flow, appId)
        .then(() => this.steps(flow.steps, flow, appId))
        .catch(fail);
      this.ended.delete(flow);
      if (signals.interrupt.aborted) failures.unshift(signals.interrupt.reason);
      signals.clearCrash();
      if (!signals.stop.aborted) await this.steps(flow.onComplete, flow, appId).catch(fail);
      if (failures.length > 0) throw failures[0];
    });
  }

  private async applyCondition(appId: string): Promise<void> {
    const { condition, installedApp } = this.options;
    const { device, frame, signals } = this.session;
    if (!condition || condition.name === DEFAULT_CONDITION) return;
    if (!device.applyCondition)
      throw newError.NOT_SUPPORTED(
        `${device.name} cannot be set to the condition ${condition.name}.`,
        'Use another device.',
      );
    await device.applyCondition(
      condition,
      { app: appId || installedApp, screen: frame.screen },
      signals.stop,
    );
    await this.session.observe();
  }

  private async steps(steps: FlowStep[], flow: Flow, appId: string): Promise<void> {
    let failure: TapwardenError | undefined;
    // A loop of steps that never wait would otherwise leave no turn for Stop.
    await setImmediate();
    this.session.signals.stop.throwIfAborted();
    for (const step of steps) {
      if (this.ended.has(flow)) break;
      await this.step(step, flow, appId).catch((error: unknown) => {
        if (!flow.continueOnFailure || !isSkippable(error)) throw error;
        failure ??= error;
      });
    }
    if (failure) throw failure;
  }

  private async step(step: FlowStep, flow: Flow, appId: string): Promise<void> {
    const { signals } = this.session;
    signals.interrupt.throwIfAborted();
    if (++this.tally.commands > MAX_COMMANDS)
      throw newError.LIMIT_REACHED(
        `The flow has run ${MAX_COMMANDS} commands.`,
        'Look for a repeat that never ends.',
      );
    if (await this.session.waitWhilePaused()) await this.session.observe();
    const words = await this.variables.fill(step.label ?? '', { mayBeUnset: true }).catch(() => step.label);
    await this.record({
      type: 'command_started',
      file: step.source.file,
      line: step.line,
      revision: step.source.revision,
      words: words || step.summary,
    });
    const attempt: Attempt = { isOptional: false };
    this.current = step;
    try {
      const commandResult = await this.runCommand(step, flow, appId, attempt);
      const { status, message } =
        commandResult instanceof CommandResult ? commandResult : new CommandResult('passed', '');
      if (status === 'warned') this.tally.warnings++;
      const { check, byModel, isOptional } = attempt;
      if (check && !isOptional) {
        Object.assign(this.tally, { checks: this.tally.checks + 1, isUnchecked: false });
        if (byModel) this.tally.modelChecks++;
      }
      await this.record({ type: 'command_ended', status, message, check, byModel });
    } catch (thrown) {
      signals.stop.throwIfAborted();
      const error = TapwardenError.from(thrown);
      const isSkipped = attempt.isOptional && isSkippable(error);
      await this.record({
        type: 'command_ended',
        status: isSkipped ? 'warned' : error.code === 'NO_TESTER' ? 'skipped' : 'failed',
        message: explain(error),
        check: attempt.check,
        byModel: attempt.byModel,
      });
      if (!this.failedSteps.has(error)) this.failedSteps.set(error, step);
      if (!isSkipped) throw error;
      this.tally.warnings++;
    }
  }

  private async runCommand(step: FlowStep, flow: Flow, appId: string, attempt: Attempt): Promise<unknown> {
    const { session, variables, actions, mistyped, cleanups, options } = this;
    const { args: definition, condition, isCheck } = 'command' in step ? commandOf(step.command) : NO_COMMAND;
    const conditionHolds = async (): Promise<boolean> =>
      !this.ended.has(flow) &&
      holds(
        parsed(
          await variables.fill(step.condition ?? {}, { mayBeUnset: true }),
          conditionSchema,
          condition ?? '',
        ),
        actions,
        session.device.platform,
      );
    const isSet = async (written: unknown): Promise<boolean> =>
      parsed(await variables.fill(written), flag, 'optional') === true;
    const { env, ...written } = step.args;
    // Maestro also takes it from the command's selector.
    const selector = written.element ?? written.visible ?? written.notVisible ?? written.from;
    attempt.isOptional = await isSet(step.optional ?? (isValues(selector) ? selector.optional : undefined));
    if (condition === 'when' && !(await conditionHolds()))
      return new CommandResult('skipped', 'Its condition is false.');

    const args: Values = await variables.fill(written, {
      mayBeUnset: 'condition' in written || 'script' in written,
    });
    const performance: CommandContext = {
      session,
      device: session.device,
      signal: session.signals.stop,
      actions,
      variables,
      mistyped,
      cleanups,
      output: options.output,
      suiteFolder: options.suiteFolder,
      vision: options.agent.agentConfig.vision,
      runGoal: (goal) => this.runGoal(goal),
      tally: this.tally,
      flow,
      step,
      appId,
      isOptional: attempt.isOptional,
      waitMs: attempt.isOptional ? actions.briefMs : actions.timeoutMs,
      conditionHolds,
      runInner: () =>
        step.subflow ? this.flow(step.subflow, appId) : this.steps(step.steps ?? [], flow, appId),
      note: (text) => this.note(text),
      markAsCheck: (shown) => (attempt.check = { manual: shown }),
      markAsJudged: () => (attempt.byModel = true),
      endFlow: () => this.ended.add(flow),
    };
    if ('action' in step) return runAction(step.action, args, await variables.fill(step.words), performance);
    if (isCheck) attempt.check = { [step.command]: args };
    const runCommand = handlers[step.command] as CommandHandler<CommandName>;
    const run = (): Promise<unknown> =>
      runCommand(definition ? parsed(args, definition, step.command) : {}, performance);
    // A variable that a command sets ends with its scope, so only an `env` opens one.
    return env ? variables.withEnv(env as Record<string, string>, run) : run();
  }

  private async runGoal({
    maxSteps = this.root.continueOnFailure ? WORKFLOW_STEPS : undefined,
    ...goal
  }: Goal): Promise<RunResult> {
    const result = await runGoal(this.session, this.options.agent, { ...goal, maxSteps });
    this.tally.isUnchecked = result.outcome !== 'passed';
    return result;
  }

  private note(text: string): Promise<void> {
    return this.record({ type: 'noted', about: 'flow', text });
  }

  /** What scripts have logged goes first. */
  private async record(event: NewEvent): Promise<void> {
    const notes = this.logged.splice(0).map((text): NewEvent => ({ type: 'noted', about: 'flow', text }));
    for (const each of [...notes, event]) await this.session.log.record(each);
  }
}
