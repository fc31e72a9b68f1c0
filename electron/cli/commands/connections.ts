import { type Command, Option } from 'commander';
import path from 'node:path';
import { type Finding, formatBackends, profileSchema, type RootMode, rootModeSchema } from '#shared/devices';
import { newError, TapwardenError } from '#shared/errors';
import { formatSelfTest, selfTestSummary } from '#shared/self-test';
import { DEFAULT_IDLE_SECONDS, MAX_CAPS_LENGTH, MAX_IDLE_SECONDS } from '#shared/webdriver';
import { readDiagnostics } from '../../services/diagnostics';
import { diagnose } from '../../services/doctor';
import { selfTest } from '../../services/self-test';
import { forget, saveWebDriverDevice } from '../../services/webdriver-devices';
import { readInput } from '../../system/input-file';
import { type CliContext, integerFrom } from '../context';

interface ServerOptions {
  caps?: string;
  user?: string;
  key?: string;
  uploadUrl?: string;
  idle?: number;
}

const marks = { ok: '✓', note: '·', failed: '✗' };

const findingLine = ({ status, check, detail, fix }: Finding): string =>
  `${marks[status]} ${check}: ${detail}${fix ? `\n    ${fix}` : ''}`;

export function addConnectionCommands(program: Command, session: CliContext): void {
  const { services, signal } = session;
  const { connections } = services;

  /** A device that is already attached, as one on USB is, needs no connecting. */
  async function attach(name: string): Promise<string> {
    const { devices } = await services.devices.list(signal);
    return devices.some(({ id, problem }) => id === name && !problem)
      ? name
      : (await services.devices.add(name, signal)).id;
  }

  async function attachRemembered(): Promise<string[]> {
    const addresses = (await connections.known()).remembered;
    const attempts = await Promise.all(
      addresses.map((address) => attach(address).catch((error: unknown) => TapwardenError.from(error))),
    );
    const connected = attempts.filter((attempt) => typeof attempt === 'string');
    const failures = attempts.filter((attempt) => typeof attempt !== 'string');
    const fatal = connected.length === 0 ? failures.pop() : undefined;
    for (const failure of failures) session.warn(failure);
    if (fatal) throw fatal;
    return connected.length > 0 ? connected : [await session.deviceId()];
  }

  async function connectWebDriver(
    address: string | undefined,
    { caps, idle, ...login }: ServerOptions,
  ): Promise<void> {
    const name = session.options.profile;
    if (address === undefined || name === undefined || caps === undefined)
      throw newError.USAGE(
        'A WebDriver device needs an address, a name and capabilities.',
        'Use "tapwarden connect URL -p NAME --caps JSON".',
      );
    const json = /^\s*['"]?[{[]/.test(caps)
      ? caps
      : new TextDecoder().decode(await readInput(caps, MAX_CAPS_LENGTH));
    const request = { ...login, name, address, caps: json, idleSeconds: idle };
    const { id } = await saveWebDriverDevice(services, request, { signal, lasts: false });
    session.print(
      { connected: [id] },
      `Saved ${id}. No session was opened. To try one: tapwarden doctor -p ${JSON.stringify(name)}`,
    );
  }

  async function runSelfTest(out: string | undefined): Promise<void> {
    const id = await session.deviceId();
    session.note(`Testing ${id} on the search page of its Settings, for about a minute. Do not touch it.`);
    const { report, file } = await selfTest(services, id, signal, out && path.resolve(out));
    const ok = report.results.every(({ status }) => status !== 'failed');
    const lines = [...report.results.map(formatSelfTest).map(findingLine), selfTestSummary(report)];
    session.print({ ok, file, report }, `${lines.join('\n')}\nThe report contains no personal data: ${file}`);
    session.exitCode = ok ? 0 : 3;
  }

  program
    .command('doctor')
    .description('Check the setup and the devices, and say how to fix each problem')
    .option('--self-test', 'try every way to read, tap, type and record on a phone, and save a report')
    .addOption(new Option('--out <file>', "where to save the self-test's report").implies({ selfTest: true }))
    .action(async (options: { selfTest?: boolean; out?: string }) => {
      if (options.selfTest) return runSelfTest(options.out);
      const findings = await diagnose(services, await session.namedDevice(), signal);
      const ok = findings.every(({ status }) => status !== 'failed');
      session.print({ ok, findings }, findings.map(findingLine).join('\n'));
      session.exitCode = ok ? 0 : 3;
    });

  program
    .command('diagnostics')
    .description('Print the versions, the setup and the end of the log, redacted, for a bug report')
    .action(async () => {
      const text = await readDiagnostics(services);
      session.print({ text }, text);
    });

  program
    .command('connect')
    .description(
      'Connect over Wi-Fi, or add "browser", "x11:DISPLAY" or the URL of a WebDriver server; with -p, save it as that profile',
    )
    .argument('[address]', 'without one: the named device, else every remembered address')
    .addOption(
      new Option('--root-mode <mode>', "whether the profile's input and shell use root").choices(
        rootModeSchema.options,
      ),
    )
    .option(
      '--dedicated',
      'mark it as a test phone with nothing private: faster, but any app on it can read and tap its screen',
    )
    .option('--no-dedicated', 'remove that mark')
    .option('--caps <json>', "a WebDriver session's capabilities, or a file that has them")
    .option('--user <name>', 'the user name for a WebDriver server')
    .option('--key <key>', 'its access key, or ${secret.NAME}')
    .option(
      '--upload-url <url>',
      'where builds go, if a cloud is reached through another address than its own',
    )
    .option(
      '--idle <seconds>',
      `end a session that no run uses after this time; the default is ${DEFAULT_IDLE_SECONDS}`,
      integerFrom(1, MAX_IDLE_SECONDS),
    )
    .action(
      async (
        address: string | undefined,
        { rootMode, dedicated, ...server }: { rootMode?: RootMode; dedicated?: boolean } & ServerOptions,
      ) => {
        if (/^https?:/i.test(address ?? '') || Object.keys(server).length > 0)
          return connectWebDriver(address, server);
        const profile = profileSchema.shape.name.safeParse(session.options.profile).data;
        if (profile === undefined && (session.options.profile ?? rootMode) !== undefined) {
          throw newError.USAGE('A profile needs a name of 1 to 100 characters.', 'Give it with -p.');
        }
        const named =
          address ?? (await (dedicated === undefined ? session.namedDevice() : session.deviceId()));
        const connected = named === undefined ? await attachRemembered() : [await attach(named)];
        const [id] = connected;
        if (profile !== undefined && id !== undefined)
          await connections.saveProfile({ name: profile, device: id, rootMode });
        if (dedicated !== undefined && id !== undefined) await connections.dedicate(id, dedicated, signal);
        session.print({ connected }, connected.map((device) => `Connected to ${device}`).join('\n'));
      },
    );

  program
    .command('pair')
    .description('Pair with a phone for Wireless debugging')
    .argument('<address>', 'as shown under "Pair device with pairing code"')
    .argument('<code>', 'the six digits shown there')
    .action(async (address: string, code: string) => {
      await connections.pair(address, code, signal);
      session.print(
        { paired: address },
        'Paired. Now connect to the address on the Wireless debugging page, which has another port.',
      );
    });

  program
    .command('forget <name>')
    .description('Forget a remembered address, an added device or a profile')

    .action(async (name: string) => {
      await forget(services, name);
      session.print({ forgotten: name }, `${name} is not remembered any more.`);
    });

  program
    .command('helper-setup')
    .description('Install the snapshot helper now, also if the phone has refused it before')
    .action(async () => {
      await connections.setUpHelper(await session.deviceId(), signal);
      session.print({ ok: true }, 'The snapshot helper is installed.');
    });

  program
    .command('cleanup')
    .description('Remove everything that Tapwarden has put on a phone')
    .option('--portal', 'remove the Portal even if Tapwarden did not install it')
    .action(async ({ portal = false }: { portal?: boolean }) => {
      const id = await session.deviceId();
      const removed = await connections.cleanUp(id, portal, signal);
      const lines = [
        ...removed.map((app) => `Removed ${app}.`),
        `Nothing that Tapwarden put on ${id} is left.`,
      ];
      session.print({ removed }, lines.join('\n'));
    });

  program
    .command('portal-setup')
    .description('Install and switch on the Portal, which is used where the snapshot helper cannot be')
    .option('--apk <file>', 'install this file instead of downloading one')
    .action(async ({ apk }: { apk?: string }) => {
      const backends = await connections.setUpPortal(await session.deviceId(), apk, signal);
      session.print({ routes: backends }, `The Portal is on. ${formatBackends(backends)}`);
    });
}
