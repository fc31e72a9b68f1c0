import { type Command, InvalidArgumentError, Option } from 'commander';
import { PRACTICE_DEVICE } from '#shared/devices';
import { explain, newError, TapwardenError } from '#shared/errors';
import { diffOf, type Repair } from '#shared/flows/reports';
import { type FlowResult, formatRate, worstOf } from '#shared/flows/results';
import { type Ask, askSchema } from '#shared/runs/events';
import { count } from '#shared/text';
import { junitXml } from '../../flows/junit';
import { prepareJunitFile } from '../../flows/junit-file';
import { formatSkipped, type Plan, planSuite } from '../../flows/parse/discovery';
import { formatDiagnostic, shownPath } from '../../flows/parse/paths';
import { preflight, withInherited } from '../../runner/kinds/flow';
import { RunManager } from '../../runner/run-manager';
import { runSuite } from '../../runner/suite';
import { type CliContext, integerFrom, repeated, table } from '../context';
import { type EvidenceOptions, withEvidenceOptions } from '../evidence-options';
import { formatStack, outcomeCodes, progressLine } from '../progress';
import { terminalApprover } from '../terminal-approver';

interface TestOptions extends EvidenceOptions {
  check?: boolean;
  config?: string;
  junit?: string;
  repeat?: number;
  shard?: [index: number, total: number];
  env?: Record<string, string>;
  includeTags?: string[];
  excludeTags?: string[];
  allowHost?: string[];
  allDevices?: boolean;
  output?: string;
  timeout?: number;
  ask: Ask;
}

/** In CI, a test that nothing verified must not look like one that passed. */
const UNVERIFIED = 5;

const listed = (text: string, all: string[] = []): string[] => [
  ...all,
  ...text
    .split(',')
    .map((item) => item.trim())
    .filter(Boolean),
];

function variable(text: string, all: Record<string, string> = {}): Record<string, string> {
  const [, name, value = ''] = /^([^=\s]+)=([^]*)$/.exec(text) ?? [];
  if (name === undefined) throw new InvalidArgumentError('Give KEY=VALUE.');
  return { ...all, [name]: value };
}

function shard(text: string): [number, number] {
  const [index = 0, total = 0] = /^\d+\/\d+$/.test(text) ? text.split('/').map(Number) : [];
  if (index < 1 || index > total) throw new InvalidArgumentError('Give I/N, counted from 1, such as 2/4.');
  return [index, total];
}

export function addTestCommand(program: Command, session: CliContext): void {
  withEvidenceOptions(program.command('test'))
    .description('Run flows and workflows. -d takes several devices, separated by commas')
    .argument('<paths...>', 'files or folders')
    .option('--check', 'only validate them')
    .option('--config <file>', "use this in place of each folder's config.yaml")
    .option('--junit <file>', 'write a JUnit report')
    .option('--repeat <n>', 'run each test this many times, and report the pass rate', integerFrom(1, 1000))
    .option('--shard <i/n>', 'run only this shard of the flows', shard)
    .option('-e, --env <key=value>', 'set a variable; may be repeated', variable)
    .option('--include-tags <tags>', 'only flows with one of these tags', listed)
    .option('--exclude-tags <tags>', 'no flows with any of these tags', listed)
    .option('--allow-host <host>', "a host that scripts' http may reach; may be repeated", repeated)
    .option('--all-devices', 'share the flows among every attached device')
    .option('--output <folder>', 'where screenshots and videos go; the current folder unless given')
    .option(
      '--timeout <ms>',
      "the timeout for a step's target; the default is 17000",
      integerFrom(0, 3_600_000),
    )
    .addOption(
      new Option('--ask <when>', "which of a goal's actions need your approval")
        .choices(askSchema.options)
        .default('risky'),
    )
    .action(async (paths: string[], options: TestOptions) => {
      const plan = await planSuite(paths, options);
      const { jobs, faults, skipped } = plan;
      for (const text of [...plan.notes, ...faults.map(formatDiagnostic)]) session.note(text);
      const files = jobs.flatMap(({ flows }) => flows.map(({ source }) => source.file));
      const fault = faults.find(({ warning }) => !warning);
      if (fault && (options.check || jobs.length === 0)) {
        const error = newError.INVALID_FLOW(formatDiagnostic(fault), 'Nothing ran.').problem;
        if (session.options.json) session.print({ ok: false, error, faults }, '');
        session.exitCode = 2;
      } else if (jobs.length === 0) {
        throw newError.USAGE(
          `There is no flow to run in ${paths.join(', ')}.`,
          'Check the paths and the tags.',
        );
      } else if (options.check) {
        const lines = [
          ...skipped.map(formatSkipped),
          `${count(files.length, 'flow')} checked, with no errors.`,
        ];
        session.print({ ok: true, files, faults, skipped }, lines.join('\n'));
      } else {
        const [index, total] = options.shard ?? [1, 1];
        // What does not run is reported once, by the first shard.
        const notRun = index === 1 ? plan : { broken: [], skipped: [] };
        await run(
          { ...notRun, jobs: jobs.filter((_, position) => position % total === index - 1) },
          options,
          session,
        );
      }
    });
}

async function devicesOf({ allDevices }: TestOptions, session: CliContext): Promise<string[]> {
  if (!allDevices) return [...new Set(listed(await session.deviceId()))];
  const { devices, problem } = await session.services.devices.list(session.signal);
  const ready = devices
    .filter((device) => device.id !== PRACTICE_DEVICE && !device.problem)
    .map(({ id }) => id);
  if (ready.length > 0) return ready;
  throw problem
    ? TapwardenError.fromProblem(problem)
    : newError.DEVICE_NOT_FOUND('No device is ready.', 'See "tapwarden devices".');
}

async function run(
  { jobs, broken, skipped }: Pick<Plan, 'jobs' | 'broken' | 'skipped'>,
  options: TestOptions,
  session: CliContext,
): Promise<void> {
  const { services, signal } = session;
  const { repeat = 1, junit } = options;
  const flows = jobs.flatMap((job) => job.flows);
  const settings = {
    ask: options.ask,
    variables: withInherited(services.env, options.env),
    allowedHosts: options.allowHost ?? [],
    output: options.output ?? '.',
    timeoutMs: options.timeout,
    recording: options.recording,
    video: options.video,
  };
  const blocked = await preflight(services, flows, settings, signal);
  // A bad report path is found now, and not after an hour of tests.
  const report = junit === undefined ? undefined : await prepareJunitFile(junit);
  const devices = flows.length > 0 ? await devicesOf(options, session) : [];
  const total = flows.length * repeat;
  const started = performance.now();
  let done = 0;

  const runs = new RunManager(services, {
    signal,
    approver: terminalApprover(session, { mayAsk: devices.length === 1 }),
    onEvent: (_run, _position, event) => {
      const isOfNote = total === 1 || (event.type === 'proposed' && event.needsDecision);
      const line = isOfNote && progressLine(event);
      if (line) session.note(line);
    },
  });
  const ran = await runSuite(runs, {
    jobs,
    blocked,
    devices,
    repeat,
    settings,
    shard: (options.shard?.[0] ?? 1) - 1,
    signal,
    onRetired: (device, error) =>
      devices.length > 1 && session.note(`${device} takes no more flows. ${error.code}: ${explain(error)}`),
    onResult: ({ name, outcome, device, seconds }) =>
      session.note(
        `[${++done}/${total}] ${outcome}: ${name}${device ? ` (${device}, ${seconds.toFixed(1)} s)` : ''}`,
      ),
  });

  const results = [...broken, ...ran];
  await report?.(junitXml(results, flows, (performance.now() - started) / 1000, skipped));
  const outcome = worstOf(results);
  const counts = Object.fromEntries(
    Object.keys(outcomeCodes).map((each) => [
      each,
      results.filter((result) => result.outcome === each).length,
    ]),
  );
  const summary =
    summaryOf(results, repeat) + (skipped.length > 0 ? `, and skipped ${count(skipped.length, 'flow')}` : '');
  session.print(
    { outcome, counts: { ...counts, skipped: skipped.length }, results, skipped },
    [...skipped.map(formatSkipped), summary].join('\n'),
  );
  session.exitCode = outcome === 'unverified' ? UNVERIFIED : outcomeCodes[outcome];
}

export const formatRepair = (repair: Repair): string =>
  [`${shownPath(repair.file)}:${repair.line}: ${repair.reason}`, ...diffOf(repair)].join('\n');

function summaryOf(results: FlowResult[], repeat: number): string {
  if (results.length === 0) return 'This shard has no flows.';
  const notPassed = results.filter(({ outcome }) => outcome !== 'passed');
  const details = notPassed
    .filter(
      ({ file, reason }, position) =>
        notPassed.findIndex((other) => other.file === file && other.reason === reason) === position,
    )
    .map(({ name, outcome, reason, error, id = '', repair, crash }) =>
      [
        `${name}: ${outcome}${id && `, run ${id}`}`,
        `${reason}${error ? ` (${error.code})` : ''}`,
        // The progress of a single run has shown it.
        ...(crash && results.length > 1 ? [formatStack(crash)] : []),
        ...(repair
          ? ['Proposed repair:', formatRepair(repair), `Accept it with: tapwarden runs repair ${id}`]
          : []),
        '',
      ].join('\n'),
    );
  const rates = [...new Set(results.map(({ file }) => file))].map((file) => [
    shownPath(file),
    formatRate(results.filter((each) => each.file === file)),
  ]);
  return [...details, ...(repeat > 1 && rates.length > 1 ? [table(rates)] : []), formatRate(results)].join(
    '\n',
  );
}
