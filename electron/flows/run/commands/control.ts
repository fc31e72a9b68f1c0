import { newError, TapwardenError } from '#shared/errors';
import { isDeviceLimit } from '../../../session/outcome';
import { type CommandHandlers, CommandResult } from '../command-context';

const MAX_RETRIES = 3;

/** A failure that `optional` and `retry` may ignore. Policy refusals, a tester's verdict, limits, a missing model, script errors and device errors are not. */
export const isSkippable = (error: unknown): error is TapwardenError =>
  error instanceof TapwardenError &&
  error.kind === 'refused' &&
  !isDeviceLimit(error) &&
  error.code !== 'DENIED' &&
  error.code !== 'NO_MODEL' &&
  error.code !== 'STEP_FAILED' &&
  error.code !== 'SCRIPT_FAILED' &&
  error.code !== 'LIMIT_REACHED';

export const controlCommands: CommandHandlers<
  'runFlow' | 'repeat' | 'retry' | 'runScript' | 'evalScript' | 'goal' | 'done'
> = {
  runFlow: (_, { runInner }) => runInner(),
  repeat: async ({ times = Infinity }, { runInner, conditionHolds }) => {
    let rounds = 0;
    for (; rounds < times && (await conditionHolds()); rounds++) await runInner();
    return rounds === 0 && new CommandResult('skipped', 'There was nothing to repeat.');
  },
  retry: async ({ maxRetries = 1 }, { runInner, note }) => {
    const retries = Math.min(maxRetries, MAX_RETRIES);
    for (let retry = 1; ; retry++) {
      try {
        return await runInner();
      } catch (error) {
        if (retry > retries || !isSkippable(error)) throw error;
        await note(`Retry ${retry} of ${retries}.`);
      }
    }
  },
  runScript: (_, { variables, step, actions }) =>
    variables.run(step.script?.code ?? '').then(actions.restartBriefWait),
  // Filling in its text has evaluated it.
  evalScript: (_, { actions }) => Promise.resolve(actions.restartBriefWait()),
  goal: async ({ text, app, maxSteps, formData = {} }, { runGoal, actions }) => {
    const fields = Object.entries(formData).map(([name, value]) => `- ${name}: ${JSON.stringify(value)}`);
    const goal = [text, ...(fields.length > 0 ? ['Fill in exactly these values:', ...fields] : [])].join(
      '\n',
    );
    actions.refuseStraySecrets(goal);
    const { outcome, reason, problem } = await runGoal({ goal, app, maxSteps });
    if (problem) throw TapwardenError.fromProblem(problem);
    if (outcome === 'stopped') throw newError.STOPPED(reason);
    await actions.session.observe();
    if (outcome === 'failed') throw newError.GOAL_FAILED(reason);
  },
  done: ({ reason = '' }, { endFlow }) => {
    endFlow();
    return Promise.resolve(new CommandResult('passed', reason));
  },
};
