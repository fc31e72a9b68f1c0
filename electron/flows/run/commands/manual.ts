import type { ManualStep } from '#shared/cases/manual-step';
import { explain, newError } from '#shared/errors';
import type { ArgsOf } from '#shared/flows/commands';
import type { Ask } from '#shared/runs/events';
import { quoted } from '#shared/text';
import type { StepOrigin } from '../../../session/tester';
import { isStepOf, stepsIn } from '../../parse/flow';
import { expressionsIn } from '../../scripting/template';
import { type CommandContext, type CommandHandler, CommandResult } from '../command-context';
import { isSkippable } from './control';

async function originOf({ step, flow, appId, variables, tally }: CommandContext): Promise<StepOrigin> {
  const twins = stepsIn(flow).filter(
    (each) =>
      each.source === step.source && isStepOf(each, 'manual') && each.args.action === step.args.action,
  );
  const values: StepOrigin['variables'] = {};
  for (const expression of expressionsIn(step.args))
    values[expression] = await variables.fill(`\${${expression}}`);
  return {
    file: step.source.file,
    action: String(step.args.action),
    occurrence: twins.filter(({ line }) => line < step.line).length,
    appId: appId || undefined,
    hasSteps: tally.commands > 1,
    variables: values,
  };
}

/** Returns what came of it. The agent's opinion is never the step's verdict. */
async function tryWithAgent(
  { action, data, expected }: ArgsOf<'manual'>,
  ask: Ask,
  context: CommandContext,
): Promise<string> {
  const { control, helpers, signals } = context.session;
  const instruction = action.replace(/^(Given|When|Then|And|But) (I )?/, '');
  // The literal planner would take these lines for instructions.
  const details = helpers ? [data && `Test data: ${data}`, expected && `Expected result: ${expected}`] : [];
  const usual = control.ask;
  control.takeInterventions();
  if (ask !== usual) await control.setMode(ask);
  const { outcome, reason } = await context.runGoal({
    goal: [instruction, ...details].filter(Boolean).join('\n'),
  });
  signals.interrupt.throwIfAborted();
  if (control.ask !== usual) await control.setMode(usual);
  await control.resume();
  return outcome === 'passed' || outcome === 'unverified'
    ? 'The agent has finished. Check the result.'
    : `The agent did not finish. ${reason}`;
}

export const manual: CommandHandler<'manual'> = async (args, context) => {
  const { step, session, tally, runInner } = context;
  const { action, data, expected, outdated } = args;
  const asked: ManualStep = {
    action,
    data,
    expected,
    preconditions: tally.commands === 1 ? context.flow.case?.preconditions : undefined,
  };
  const origin = await originOf(context);
  if (step.steps?.length) {
    const checksBefore = tally.checks;
    if (!outdated) await runInner();
    if (!outdated && (!expected || tally.checks > checksBefore)) return undefined;
    asked.automation = outdated ? 'outdated' : 'partial';
  }
  if (!session.control.isAttended)
    throw newError.NO_TESTER(
      `The ${asked.automation === 'partial' ? 'result of the ' : ''}manual step ${quoted(action)} needs a tester, and there is nobody to ask.`,
      'Run the test in the window, where you can also automate the step.',
    );
  for (;;) {
    await session.observe();
    const { answer, comment = '', ask = 'every' } = await session.tester.ask(asked, origin);
    // The tester may have used the device itself.
    await session.observe();
    session.control.takeInterventions();
    context.actions.restartBriefWait();
    if (answer === 'agent') asked.tried = await tryWithAgent(args, ask, context);
    else if (answer === 'automation')
      await runInner().then(
        () =>
          Object.assign(asked, {
            automation: 'partial',
            tried: 'The earlier automation has run. Check the result.',
          }),
        (error: unknown) => {
          if (!isSkippable(error)) throw error;
          asked.tried = `The earlier automation failed. ${explain(error)}`;
        },
      );
    else {
      const message = `The tester marked ${quoted(action)} as ${answer}.`;
      context.markAsCheck({ action, expected });
      if (answer === 'blocked') throw newError.STEP_BLOCKED(message, comment);
      if (answer === 'failed') throw newError.STEP_FAILED(message, comment);
      tally.manualChecks++;
      return new CommandResult('passed', `Marked as passed by the tester. ${comment}`.trim());
    }
  }
};
