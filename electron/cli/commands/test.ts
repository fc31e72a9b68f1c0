import { type Command, InvalidArgumentError, Option } from 'commander';
import { newError } from '#shared/errors';
import { titleOfResult } from '#shared/flows/results';
import { askSchema } from '#shared/runs/events';
import { type SuiteOptions, suiteOptionsSchema } from '#shared/suites/suite';
import { count } from '#shared/text';
import { MAX_SESSIONS } from '#shared/webdriver';
import { junitXml } from '../../flows/junit';
import { formatSkipped, type Plan, planSuite } from '../../flows/parse/discovery';
import { formatDiagnostic, shownPath } from '../../flows/parse/paths';
import { RunManager } from '../../runner/run-manager';
import { resolveRequest, type SuiteRequest } from '../../runner/suites/request';
import { openSuiteRun } from '../../runner/suites/suite-run';
import { reportOfSuite } from '../../services/suites/exports';
import { type CliContext, integerFrom, repeated } from '../context';
import { withEvidenceOptions } from '../evidence-options';
import { progressLine } from '../progress';
import { JunitFile, prepareReport } from '../report-file';
import { exitCodeOf, suiteJson, suiteText } from '../suite-summary';
import { terminalApprover } from '../terminal-approver';

type TestOptions = Omit<SuiteOptions, 'paths' | 'devices' | 'allowedHosts' | 'timeoutMs'> & {
  check?: boolean;
  junit?: string;
  report?: string;
  env?: Record<string, string>;
  allowHost?: string[];
  allDevices?: boolean;
  timeout?: number;
  resume?: string;
  onlyFailed?: string;
};

interface Reports {
  junit?: JunitFile;
  writeHtml?: (html: string) => Promise<void>;
}

/** These say what a suite run contains, so a resumed one keeps its own. */
const PLAN_OPTIONS =
  'config repeat shard includeTags excludeTags eachDevice data conditions retries build onlyFailed'.split(
    ' ',
  );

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

function buildName(text: string): string {
  const name = suiteOptionsSchema.shape.build.safeParse(text).data;
  if (name === undefined) throw new InvalidArgumentError('Give a name of 1 to 200 characters.');
  return name;
}

function shard(text: string): [number, number] {
  const [index = 0, total = 0] = /^\d+\/\d+$/.test(text) ? text.split('/').map(Number) : [];
  if (index < 1 || index > total) throw new InvalidArgumentError('Give I/N, counted from 1, such as 2/4.');
  return [index, total];
}

export function addTestCommand(program: Command, session: CliContext): void {
  withEvidenceOptions(program.command('test'))
    .description('Run flows and workflows. -d takes several devices, separated by commas')
    .argument('[paths...]', 'files or folders')
    .option('--check', 'only validate them')
    .option('--config <file>', "use this in place of each folder's config.yaml")
    .option('--junit <file>', 'write a JUnit report')
    .option('--report <file>', 'write an HTML report that opens offline')
    .option('--repeat <n>', 'run each test this many times, and report the pass rate', integerFrom(1, 1000))
    .option('--shard <i/n>', 'run only this shard of the flows', shard)
    .option('-e, --env <key=value>', 'set a variable; may be repeated', variable)
    .option('--include-tags <tags>', 'only flows with one of these tags', listed)
    .option('--exclude-tags <tags>', 'no flows with any of these tags', listed)
    .option('--allow-host <host>', "a host that scripts' http may reach; may be repeated", repeated)
    .option('--all-devices', 'use every attached device')
    .option('--each-device', 'run every test on every device; otherwise the tests are shared out')
    .option(
      '--sessions <n>',
      'ask a grid or a cloud for this many sessions at once',
      integerFrom(1, MAX_SESSIONS),
    )
    .option(
      '--install <file>',
      'install this APK, folder of split APKs, IPA or .app first; may be repeated for splits',
      repeated,
    )
    .option('--build <name>', "the build's name; its version unless given", buildName)
    .option('--data <file>', 'run each test for each row of this CSV or XLSX file')
    .option('--encoding <name>', 'the encoding of a data file that is not UTF-8')
    .option(
      '--conditions <list>',
      'run each test in each of these, such as default,dark,font=1.3,language=de,landscape,offline',
      listed,
    )
    .option('--retries <n>', 'retry a test that fails, unless the app has crashed', integerFrom(0, 10))
    .addOption(
      new Option('--only-failed <suite>', 'run what failed or did not run in this suite run').conflicts([
        'conditions',
        'shard',
      ]),
    )
    .addOption(new Option('--resume <suite>', 'continue this suite run').conflicts(PLAN_OPTIONS))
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
      // A bad report path is found now, and not after an hour of tests. No earlier report outlives an error.
      const { junit, report } = options.check ? ({} as TestOptions) : options;
      const reports: Reports = {};
      try {
        if (junit !== undefined) reports.junit = await JunitFile.open(junit, session.services.secrets.mask);
        if (report !== undefined) reports.writeHtml = await prepareReport(report, 'html');
        await checkAndRun(paths, options, reports, session);
      } catch (error) {
        // The error that ended the suite matters more than one in reporting it.
        await reports.junit
          ?.failed(session.signal.aborted ? session.signal.reason : error)
          .catch(() => undefined);
        throw error;
      }
    });
}

async function checkAndRun(
  paths: string[],
  options: TestOptions,
  reports: Reports,
  session: CliContext,
): Promise<void> {
  const request = await requestOf(paths, options, session);
  const plan = await planSuite(request.options.paths, request.options);
  const { jobs, faults, skipped } = plan;
  for (const text of [...plan.notes, ...faults.map(formatDiagnostic)]) session.note(text);
  const files = jobs.flatMap(({ flows }) => flows.map(({ source }) => source.file));
  const fault = faults.find(({ warning }) => !warning);
  if (fault && (options.check || jobs.length === 0)) {
    const error = newError.INVALID_FLOW(formatDiagnostic(fault), 'Nothing ran.');
    await reports.junit?.failed(error);
    if (session.options.json) session.print({ ok: false, error: error.problem, faults }, '');
    session.exitCode = 2;
  } else if (jobs.length === 0) {
    throw newError.USAGE(
      `There is no flow to run in ${request.options.paths.map(shownPath).join(', ')}.`,
      'Check the paths and the tags.',
    );
  } else if (options.check) {
    const lines = [...skipped.map(formatSkipped), `${count(files.length, 'flow')} checked, with no errors.`];
    session.print({ ok: true, files, faults, skipped }, lines.join('\n'));
  } else {
    await run(request, plan, options, reports, session);
  }
}

async function requestOf(paths: string[], given: TestOptions, session: CliContext): Promise<SuiteRequest> {
  const {
    resume,
    onlyFailed,
    env: variables = {},
    allowHost: allowedHosts = [],
    timeout: timeoutMs,
    output = '.',
  } = given;
  if (paths.length === 0 && (resume ?? onlyFailed) === undefined)
    throw newError.USAGE('No test is named.', 'Give a file or a folder.');
  const devices = [...new Set(listed((await session.namedDevice()) ?? ''))];
  const options = suiteOptionsSchema.parse({ ...given, paths, devices, allowedHosts, timeoutMs, output });
  return resolveRequest(session.services, { options, variables, resume, onlyFailed });
}

async function devicesOf(
  { options }: SuiteRequest,
  { allDevices }: TestOptions,
  session: CliContext,
): Promise<string[]> {
  if (!allDevices && options.devices.length > 0) return options.devices;
  if (!allDevices && !options.eachDevice) return [await session.deviceId()];
  return session.readyDevices();
}

async function run(
  request: SuiteRequest,
  plan: Plan,
  options: TestOptions,
  { junit, writeHtml }: Reports,
  session: CliContext,
): Promise<void> {
  const { services, signal } = session;
  const suiteRun = await openSuiteRun(services, request, plan, {
    signal,
    chooseDevices: () => devicesOf(request, options, session),
    isAttended: process.stdin.isTTY,
  });
  await junit?.running(suiteRun.id);
  const total = suiteRun.planned.length;
  const started = performance.now();
  let done = 0;
  for (const note of suiteRun.notes) session.note(note);
  if (total > 1) session.note(`Suite run ${suiteRun.id}: ${count(total, 'run')}.`);

  const runs = new RunManager(services, {
    signal,
    approver: terminalApprover(session, { mayAsk: suiteRun.devices.length === 1 }),
    onEvent: (_run, _position, event) => {
      const isOfNote = total === 1 || (event.type === 'proposed' && event.needsDecision);
      const line = isOfNote && progressLine(event);
      if (line) session.note(line);
    },
  });
  const suite = await suiteRun.run(runs, {
    onNote: (text) => session.note(text),
    onResult: (result) => {
      const { outcome, flaky, device, id, seconds } = result;
      const where = id === undefined ? '' : ` (${device ?? ''}, ${seconds.toFixed(1)} s)`;
      session.note(
        `[${++done}/${total}] ${outcome}${flaky ? ' (flaky)' : ''}: ${titleOfResult(result)}${where}`,
      );
    },
  });

  await junit?.finished(junitXml(suite, (performance.now() - started) / 1000));
  // A suite that was stopped gets its report too.
  await writeHtml?.((await reportOfSuite(services, suite, new AbortController().signal)).html);
  session.print(suiteJson(suite), suiteText(suite));
  session.exitCode = exitCodeOf(suite);
}
