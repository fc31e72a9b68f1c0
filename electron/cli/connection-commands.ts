import { type Command, Option } from 'commander';
import { profileSchema, type RootMode, rootModeSchema, routesInWords } from '../../shared/devices';
import { explain, TapwardenError } from '../../shared/errors';
import { readDiagnostics } from '../workbench/diagnostics';
import { diagnose } from '../workbench/doctor';
import type { Session } from './session';

const marks = { ok: '✓', note: '·', failed: '✗' };

export function addConnectionCommands(program: Command, session: Session): void {
  const { core, signal } = session;
  const { connections } = core;

  /** A device that is already attached, as one on USB is, needs no connecting. */
  async function attach(name: string): Promise<string> {
    const { devices } = await core.devices.list(signal);
    return devices.some(({ id, problem }) => id === name && !problem)
      ? name
      : (await connections.connect(name, signal)).id;
  }

  async function attachRemembered(): Promise<string[]> {
    const addresses = (await connections.known()).remembered;
    const attempts = await Promise.allSettled(addresses.map(attach));
    const failures = attempts.flatMap((attempt) =>
      attempt.status === 'rejected' ? [TapwardenError.from(attempt.reason)] : [],
    );
    const connected = attempts.flatMap((attempt) => (attempt.status === 'fulfilled' ? [attempt.value] : []));
    const fatal = connected.length === 0 ? failures.pop() : undefined;
    for (const failure of failures) session.note(`${failure.code}: ${explain(failure)}`);
    if (fatal) throw fatal;
    return connected.length > 0 ? connected : [await session.deviceId()];
  }

  program
    .command('doctor')
    .description('Check the set-up and the devices, and name the fix for what is wrong')
    .action(async () => {
      const findings = await diagnose(core, await session.namedDevice(), signal);
      const ok = findings.every(({ status }) => status !== 'failed');
      const lines = findings.map(
        ({ status, check, detail, fix }) =>
          `${marks[status]} ${check}: ${detail}${fix ? `\n    ${fix}` : ''}`,
      );
      session.print({ ok, findings }, lines.join('\n'));
      session.exitCode = ok ? 0 : 3;
    });

  program
    .command('diagnostics')
    .description('Print the versions, the set-up and the end of the log, redacted, for a report of a fault')
    .action(async () => {
      const text = await readDiagnostics(core);
      session.print({ text }, text);
    });

  program
    .command('connect')
    .description('Connect over Wi-Fi, or add "browser" or "x11:DISPLAY"; with -p, save it as that profile')
    .argument('[address]', 'without one: the named device, else every remembered address')
    .addOption(
      new Option('--root-mode <mode>', "whether the profile's input and shell use root").choices(
        rootModeSchema.options,
      ),
    )
    .action(async (address: string | undefined, { rootMode }: { rootMode?: RootMode }) => {
      const profile = profileSchema.shape.name.safeParse(session.options.profile).data;
      if (profile === undefined && (session.options.profile ?? rootMode) !== undefined) {
        throw new TapwardenError(
          'USAGE',
          'A profile needs a name of 1 to 100 characters.',
          'Give it with -p.',
        );
      }
      const named = address ?? (await session.namedDevice());
      const connected = named === undefined ? await attachRemembered() : [await attach(named)];
      const [id] = connected;
      if (profile !== undefined && id !== undefined)
        await connections.saveProfile({ name: profile, device: id, rootMode });
      session.print({ connected }, connected.map((device) => `Connected to ${device}`).join('\n'));
    });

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
    .command('forget')
    .description('Forget a remembered address, an added device or a profile')
    .argument('<name>')
    .action(async (name: string) => {
      await connections.forget(name);
      session.print({ forgotten: name }, `${name} is not remembered any more.`);
    });

  program
    .command('portal-setup')
    .description('Install and switch on the Portal, for fast trees and any text')
    .option('--apk <file>', 'install this file instead of downloading one')
    .action(async ({ apk }: { apk?: string }) => {
      const routes = await connections.setUpPortal(await session.deviceId(), apk, signal);
      session.print({ routes }, `The Portal is on. ${routesInWords(routes)}`);
    });
}
