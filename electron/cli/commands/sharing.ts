import type { Command } from 'commander';
import { once } from 'node:events';
import { newError } from '#shared/errors';
import {
  shareCommand,
  SHARED_PREFIX,
  sharedId,
  SHARING_PORT,
  sharingSettingsSchema,
  TOKEN_VARIABLE,
} from '#shared/sharing';
import { quoted } from '#shared/text';
import type { LendEvent } from '../../devices/sharing/lend/lender';
import { readInput } from '../../system/input-file';
import { type CliContext, integerFrom, table } from '../context';
import { readHidden } from '../hidden-input';

const MAX_CA_BYTES = 1024 * 1024;

const now = (): string => new Date().toTimeString().slice(0, 8);

export function addSharingCommands(program: Command, session: CliContext): void {
  addShareCommand(program, session);
  addAcceptCommand(program, session);
  addTokenCommands(program, session);
}

function addShareCommand(program: Command, session: CliContext): void {
  program
    .command('share')
    .description(
      `Lend a device to another Tapwarden, until Ctrl+C. The token is asked for, or read from ${TOKEN_VARIABLE}`,
    )
    .requiredOption('--to <url>', 'where the other Tapwarden accepts devices')
    .option('--ca <file>', 'trust this certificate, or this authority, in place of the usual ones')
    .option(
      '--trusted',
      'allow what can reach this computer: a desktop, a browser, installing through WebDriver',
    )
    .action(async (options: { to: string; ca?: string; trusted?: boolean }) => {
      const [{ lend }, { borrowerUrl }] = await Promise.all([
        import('../../devices/sharing/lend/lender'),
        import('../../devices/sharing/lend/dial'),
      ]);
      const url = borrowerUrl(options.to);
      const device = await session.namedDevice();
      if (!device)
        throw newError.USAGE(
          'A device is shared only if you name it.',
          'Add -d or -p. See "tapwarden devices".',
        );
      const ca = options.ca === undefined ? undefined : await readInput(options.ca, MAX_CA_BYTES);
      const token = (session.env[TOKEN_VARIABLE] || (await readHidden(session, 'Token'))).trim();
      if (!/^[\w-]{1,200}$/.test(token))
        throw newError.USAGE('That is not a token.', 'Copy it again. It begins with tapwarden_share_.');
      const sentences: Record<LendEvent['state'], string> = {
        connected: `${device} is shared with ${url.host}. Ctrl+C stops that at once.`,
        'in use': `In use by ${url.host}.`,
        idle: 'Not in use.',
        waiting: 'Trying again.',
        note: '',
      };
      const onEvent = (event: LendEvent): void => {
        if (event.state !== 'note') session.services.log.write(`Sharing a device: ${event.state}`);
        session.print(event, [now(), event.text, sentences[event.state]].filter(Boolean).join(' '));
      };
      await lend(
        session.services.devices,
        { device, url, token, ca, isTrusted: options.trusted, onEvent },
        session.signal,
      );
      session.note(`${device} is not shared any more.`);
    });
}

function addAcceptCommand(program: Command, session: CliContext): void {
  const { services, signal } = session;
  program
    .command('accept')
    .description('Accept shared devices without the window, until Ctrl+C')
    .option('--address <ip>', 'the address to listen on; as in the settings, or 127.0.0.1')
    .option(
      '--port <n>',
      `as in the settings, or ${SHARING_PORT}; 0 picks a free one`,
      integerFrom(0, 65_535),
    )
    .option('--certificate <file>', 'a PEM certificate, which any address but loopback needs')
    .option('--key <file>', "the certificate's private key")
    .action(async (options: { address?: string; port?: number; certificate?: string; key?: string }) => {
      const { Acceptor } = await import('../../devices/sharing/accept/acceptor');
      const saved = (await services.preferences.settings()).sharing ?? sharingSettingsSchema.parse({});
      const acceptor = await Acceptor.start(services, { ...saved, ...options });
      const { url } = acceptor;
      acceptor.onChange = (device, isConnected) =>
        session.note(`${now()} ${device} has ${isConnected ? 'connected' : 'disconnected'}.`);
      session.print({ url }, `Accepting devices at ${url}. A lender runs: ${shareCommand(url)}`);
      if (!signal.aborted) await once(signal, 'abort');
      await acceptor.close();
    });
}

function addTokenCommands(program: Command, session: CliContext): void {
  const { shareTokens, devices } = session.services;
  const group = program
    .command('share-tokens')
    .description('Manage the tokens with which others lend you a device');
  group
    .command('list', { isDefault: true })
    .description('List the tokens and their devices')
    .action(async () => {
      const listed = (await devices.providerOf(SHARED_PREFIX).list?.(session.signal)) ?? [];
      const tokens = (await shareTokens.list()).map(({ name, device }) => {
        const info = listed.find(({ id }) => id === sharedId(name));
        return {
          name,
          device: sharedId(name),
          state: info ? (info.problem ? 'offline' : 'connected') : 'unused',
          model: device?.name,
        };
      });
      const rows = tokens.map(({ device, state, model = '' }) => [device, state, model]);
      session.print({ tokens }, table(rows) || 'There are no tokens.');
    });
  group
    .command('issue <name>')
    .description('Print a new token for one device, which will be shared:NAME')
    .action(async (name: string) => {
      const token = await shareTokens.issue(name);
      session.print({ name, device: sharedId(name), token }, token);
      session.note(
        `Give this token to the lender of ${sharedId(name)}. It is not saved, and cannot be shown again.`,
      );
    });
  group
    .command('revoke <name>')
    .description('Revoke a token, which disconnects its device')
    .action(async (name: string) => {
      const token = (await shareTokens.list()).find((each) =>
        [each.name, sharedId(each.name)].includes(name),
      );
      if (!token)
        throw newError.USAGE(
          `There is no token named ${quoted(name)}.`,
          'See "tapwarden share-tokens list".',
        );
      await shareTokens.revoke(token.id);
      session.print({ revoked: token.name }, 'The token is revoked.');
    });
}
