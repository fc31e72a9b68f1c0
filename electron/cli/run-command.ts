import { type Command, Option } from 'commander';
import { createInterface } from 'node:readline/promises';
import { goalSchema } from '../../shared/contract';
import { issuesOf, stopped, TapwardenError } from '../../shared/errors';
import { type Ask, askSchema, type Outcome, type RunEvent } from '../../shared/runs/events';
import { checkInWords } from '../../shared/screen/checks';
import type { Supervision } from '../actions/gate';
import { startGoal } from '../workbench/goal-run';
import { integerFrom, type Session } from './session';

const exitCodes: Record<Outcome, number> = { passed: 0, unverified: 0, failed: 1, error: 3, stopped: 4 };

interface RunOptions {
  app?: string;
  ask: Ask;
  expect?: string[];
  maxSteps?: number;
  model?: string;
}

export function addRunCommand(program: Command, session: Session): void {
  program
    .command('run')
    .description('Run a goal')
    .argument('<goal>', 'what to do, in quotes')
    .option('--app <package>', 'the app under test, which is opened first')
    .addOption(
      new Option('--ask <when>', 'which actions need your approval')
        .choices(askSchema.options)
        .default('risky'),
    )
    .option(
      '--expect <text>',
      'text that must be on the final screen; may be repeated',
      (text, all?: string[]) => [...(all ?? []), text],
    )
    .option('--max-steps <n>', 'fail after this many steps', integerFrom(1, 1000))
    .option('--model <name>', 'the model to ask at the configured endpoint')
    .action(async (goal: string, options: RunOptions) => {
      const request = goalSchema.omit({ device: true }).safeParse({ goal, expect: [], ...options });
      if (!request.success) {
        throw new TapwardenError(
          'USAGE',
          `The run cannot start (${issuesOf(request.error)}).`,
          'See "tapwarden run --help".',
        );
      }
      const { id, folder, ended } = await startGoal(
        session.core,
        { ...request.data, device: await session.deviceId() },
        {
          signal: session.signal,
          decide: askOnTerminal,
          onEvent: (_run, _position, event) => {
            const line = progressLine(event);
            if (line) session.note(line);
          },
        },
      );
      const { outcome, reason, steps, problem } = await ended;
      const text = `${outcome}: ${problem ? `${problem.code}: ` : ''}${reason}\nRun ${id} is saved in ${folder}`;
      session.print({ id, outcome, reason, steps, folder, error: problem }, text);
      session.exitCode = exitCodes[outcome];
    });
}

function progressLine(event: RunEvent): string | undefined {
  switch (event.type) {
    case 'run_started':
      return `${event.planner?.name ?? ''} on ${event.device.name}${event.device.simulated ? ' (simulated)' : ''}`;
    case 'proposed':
      return `${event.step}. ${event.words}${event.think ? `\n   ${event.think}` : ''}`;
    case 'action_finished':
      return event.message && `   ${event.ok ? '✓' : '✗'} ${event.message}`;
    case 'checked':
      return `${checkInWords(event.check)}\n   ${event.held ? '✓' : '✗'} ${event.found}`;
    case 'noted':
      return event.text;
    case 'model_replied':
      return event.fault && `   The model's reply was not usable: ${event.fault}`;
    default:
      return undefined;
  }
}

const askOnTerminal: Supervision['decide'] = async ({ words, risk }) => {
  if (!process.stdin.isTTY) {
    const next = 'Run it in a terminal or the window, or pass --ask never.';
    const message = `${words} needs approval${risk ? `. ${risk},` : ','} and there is nobody to ask.`;
    throw new TapwardenError('STOPPED', message, next);
  }
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  // Ctrl+C and Ctrl+D close the prompt, and leave its question unanswered.
  const closed = new Promise<undefined>((resolve) => terminal.once('close', () => resolve(undefined)));
  const answerTo = async (question: string): Promise<string> => {
    const answer = await Promise.race([terminal.question(question).catch(() => undefined), closed]);
    if (answer === undefined) throw stopped('Stopped by you.');
    return answer.trim();
  };
  try {
    for (;;) {
      const answer = await answerTo(`   ${risk ? `${risk}. ` : ''}Approve? [y]es, [n]o, [s]top: `);
      if (/^y(es)?$/i.test(answer)) return { approved: true };
      if (/^s(top)?$/i.test(answer)) throw stopped('Stopped by you.');
      if (/^no?$/i.test(answer))
        return { approved: false, reason: await answerTo('   Reason, for the planner: ') };
    }
  } finally {
    terminal.close();
  }
};
