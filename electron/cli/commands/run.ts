import { type Command, InvalidArgumentError, Option } from 'commander';
import { goalSchema } from '#shared/contract';
import { issuesOf, newError } from '#shared/errors';
import { type Ask, askSchema } from '#shared/runs/events';
import { addUsage, formatUsage, type TotalUsage } from '#shared/runs/usage';
import { type Check, checkSchema } from '#shared/screen/checks';
import { visionSchema } from '#shared/settings';
import { RunManager } from '../../runner/run-manager';
import { type CliContext, integerFrom, repeated } from '../context';
import { type EvidenceOptions, withEvidenceOptions } from '../evidence-options';
import { outcomeCodes, progressLine } from '../progress';
import { terminalApprover } from '../terminal-approver';

interface RunOptions extends EvidenceOptions {
  app?: string;
  ask: Ask;
  expect?: string[];
  expectNot?: string[];
  expectState?: Check[];
  expectApp?: string;
  allowApp?: string[];
}

function stateCheck(given: string): Check {
  const at = given.lastIndexOf('=');
  const check = checkSchema.safeParse({
    text: given.slice(0, at),
    is: given
      .slice(at + 1)
      .trim()
      .toLowerCase(),
  }).data;
  if (at > 0 && check) return check;
  throw new InvalidArgumentError('Give a label and a state, such as "Dark theme=on".');
}

const checksOf = ({ expectNot = [], expectState = [], expectApp }: RunOptions): Check[] => [
  ...expectNot.map((text): Check => ({ text, is: 'not visible' })),
  ...expectState,
  ...(expectApp === undefined ? [] : [{ text: expectApp, is: 'in front' } as const]),
];

export function addRunCommand(program: Command, session: CliContext): void {
  withEvidenceOptions(program.command('run'))
    .description('Run a goal')
    .argument('<goal>', 'what to do, in quotes')
    .option('--app <package>', 'the app under test, which is opened first')
    .addOption(
      new Option('--ask <when>', 'which actions need your approval')
        .choices(askSchema.options)
        .default('risky'),
    )
    .option('--expect <text>', 'text that must be on the final screen; may be repeated', repeated)
    .option('--expect-not <text>', 'text that must not be on it; may be repeated', repeated)
    .option(
      '--expect-state <label=state>',
      'on, off, enabled, disabled, selected or focused; may be repeated',
      (text, all?: Check[]) => [...(all ?? []), stateCheck(text)],
    )
    .option('--expect-app <package>', 'the app that must be in front')
    .option('--allow-app <package>', 'an app that may be used besides --app; may be repeated', repeated)
    .addOption(
      new Option('--vision <when>', 'when a screenshot is sent to the model').choices(visionSchema.options),
    )
    .option('--max-cost <dollars>', 'fail if the run would cost more', Number)
    .option('--max-tokens <n>', 'fail if the run would use more tokens', integerFrom(1, 1e9))
    .option('--max-steps <n>', 'fail after this many steps', integerFrom(1, 1000))
    .option('--model <name>', 'the model to ask at the configured endpoint')
    .action(async (goal: string, options: RunOptions) => {
      const request = goalSchema.omit({ device: true }).safeParse({
        goal,
        expect: [],
        ...options,
        checks: checksOf(options),
        allowedApps: options.allowApp,
      });
      if (!request.success) {
        throw newError.USAGE(
          `The run cannot start (${issuesOf(request.error)}).`,
          'See "tapwarden run --help".',
        );
      }
      let spend: TotalUsage | undefined;
      let claim: unknown;
      const runs = new RunManager(session.services, {
        signal: session.signal,
        approver: terminalApprover(session),
        onEvent: (_run, _position, event) => {
          if (event.type === 'model_replied') spend = addUsage(spend, event);
          if (event.type === 'proposed' && event.action.action === 'done') claim = event.action.reason;
          const line = progressLine(event);
          if (line) session.note(line);
        },
      });
      const {
        log: { id, folder },
        ended,
      } = await runs.start({ kind: 'goal', ...request.data, device: await session.deviceId() });
      const { outcome, reason, steps, problem, crash } = await ended;
      const text = `${outcome}: ${problem ? `${problem.code}: ` : ''}${reason}\nRun ${id} is saved in ${folder}`;
      if (spend) session.note(formatUsage(spend));
      const answer = (spend && ['passed', 'unverified'].includes(outcome) && claim) || undefined;
      session.print({ id, outcome, reason, answer, steps, folder, spend, crash, error: problem }, text);
      session.exitCode = outcomeCodes[outcome];
    });
}
