import { type Command, Option } from 'commander';
import { once } from 'node:events';
import path from 'node:path';
import { type PracticeProfile, practiceProfiles } from '#shared/devices';
import { ApiServer } from '../../api/server';
import { openEndpoints } from '../../mcp/endpoints';
import { startConnectableIphone, startConnectablePhone } from '../../practice/start';
import { appFolder } from '../../system/installation';
import { serve } from '../../web/server';
import { type CliContext, integerFrom } from '../context';
import { launchDesktop } from '../desktop-launcher';

const port = integerFrom(0, 65_535);
// adb takes anything on 5555 to 5585 for an emulator.
const PRACTICE_PORT = 6555;
const IPHONE_PORT = 6723;

export function addServingCommands(program: Command, session: CliContext): void {
  const { signal } = session;
  const interrupted = (): Promise<unknown> => (signal.aborted ? Promise.resolve() : once(signal, 'abort'));

  async function serveInterface(onPort: number): Promise<void> {
    const api = new ApiServer(session.services, undefined, openEndpoints);
    try {
      const server = await serve(api, path.join(appFolder, 'dist', 'renderer'), onPort);
      session.print({ url: server.url }, `Open ${server.url}`);
      await interrupted();
      await server.close();
    } finally {
      await api.close();
    }
  }

  program
    .command('serve')
    .description('Serve the interface to a browser on this machine')
    .option('--port <n>', 'a free one unless given', port)
    .action((options: { port?: number }) => serveInterface(options.port ?? 0));

  program
    .command('mcp')
    .description('Serve the devices to an outside agent, as an MCP server on standard input and output')
    .option('--folder <path>', 'the only folder of this computer that the agent may use')
    .action(async ({ folder }: { folder?: string }) => {
      const { serveStdio } = await import('../../mcp/stdio');
      const device = await session.namedDevice();
      await serveStdio(session.services, { device, folder: folder && path.resolve(folder) }, signal);
    });

  program
    .command('practice')
    .description('Start a simulated phone for "adb connect", or a simulated iPhone for a WebDriver client')
    .option(
      '--port <n>',
      `0 picks a free one; the default is ${PRACTICE_PORT}, or ${IPHONE_PORT} for the iPhone`,
      port,
    )
    .addOption(new Option('--ios', 'start the iPhone').conflicts('like'))
    .addOption(
      new Option('--like <kind>', 'behave as this kind of phone does')
        .choices(practiceProfiles)
        .default('plain'),
    )
    .action(async ({ port: given, like, ios }: { port?: number; like: PracticeProfile; ios?: boolean }) => {
      const phone = await (ios
        ? startConnectableIphone(given ?? IPHONE_PORT)
        : startConnectablePhone(given ?? PRACTICE_PORT, like));
      const address = `${ios ? 'http://' : ''}127.0.0.1:${phone.port}`;
      session.print(
        { address, port: phone.port },
        ios
          ? `The practice iPhone (simulated) is a WebDriver server at ${address}`
          : `The practice phone (simulated) is ready: adb connect ${address}`,
      );
      await interrupted();
      await phone.close();
    });

  // Last, because commands that are added later would inherit the setting.
  program.allowExcessArguments().action(async () => {
    const [unknown] = program.args;
    if (unknown !== undefined) program.error(`error: unknown command '${unknown}'`);
    const launchError = await launchDesktop(session);
    if (launchError === undefined || signal.aborted) return;
    session.note(`No window, because ${launchError}: serving the same interface to your browser instead.`);
    await serveInterface(0);
  });
}
