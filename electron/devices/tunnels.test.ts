import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { connect } from 'node:net';
import { buffer } from 'node:stream/consumers';
import { expect, it } from 'vitest';
import { enablePortal } from '../../testing/portals';
import { startCli } from '../../testing/processes';
import { lacks } from '../../testing/requirements';
import { rig } from '../../testing/rig';

const dial = (port) => connect(port, '127.0.0.1');
const isRefused = (port) => expect(once(dial(port), 'connect')).rejects.toThrow('ECONNREFUSED');

it.skipIf(lacks('interrupting a tunnel', 'POSIX signals'))(
  "the command line forwards a port to the phone's own server until it is interrupted",
  async () => {
    const { device, env } = await rig();
    enablePortal(device);
    device.phone.state.settings['portal/server'] = '1';
    const tunnel = startCli(['tunnel', '8080', '--json'], env);
    const port = JSON.parse(await tunnel.firstLine()).local_port;
    expect(await (await fetch(`http://127.0.0.1:${port}/ping`)).json()).toMatchObject({ result: 'pong' });
    expect((await tunnel.stop('SIGINT')).code).toBe(0);
    await isRefused(port);
  },
);

it("reaches another host through the phone's nc, byte for byte, once a person has approved", async () => {
  const replies = [{ action: 'tunnel', host: 'db.internal', port: 5432 }, { action: 'done' }];
  const { device, run, services, hand } = await rig({ replies });
  const sent = randomBytes(200_000);
  device.answer(/^which nc$/, '/system/bin/nc\n');
  device.intercept(
    /^nc db.internal 5432 /,
    () =>
      async ({ input, write }) =>
        write((await input.take(sent.length)).reverse()),
  );
  const asked = [];
  await run('Reach the database', {
    ask: 'risky',
    decide: async ({ rule }) => ({ approved: asked.push(rule) > 0 }),
  });
  expect(asked).toEqual(['Tunnels']);

  const [{ localPort }] = services.devices.tunnels.list;
  expect((await buffer(dial(localPort).end(sent))).equals(Buffer.from(sent).reverse())).toBe(true);
  const open = dial(localPort).resume();
  await once(open, 'connect');
  const { act } = await hand();
  expect((await act({ action: 'tunnel', port: 1, local_port: localPort })).error.code).toBe('TUNNEL_FAILED');
  await Promise.all([once(open, 'close'), act({ action: 'close_tunnel', local_port: localPort })]);
  await isRefused(localPort);
});

it('delivers an answer that ends while the client is still sending', async () => {
  const { device, services, hand } = await rig();
  device.answer(/^which nc$/, '/system/bin/nc\n');
  device.intercept(
    /^nc api 80 /,
    () =>
      async ({ write }) =>
        write(Buffer.from('Too large')),
  );
  await (await hand()).act({ action: 'tunnel', host: 'api', port: 80 });
  const [{ localPort }] = services.devices.tunnels.list;
  const client = connect({ port: localPort, host: '127.0.0.1', allowHalfOpen: true });
  client.on('error', () => undefined);
  // More than the system's buffers hold, so the write ends only if the other side reads.
  expect(await new Promise((resolve) => client.write(Buffer.alloc(64_000_000), resolve))).toBeFalsy();
  expect(String(await buffer(client))).toBe('Too large');
});

it('refuses a host where there is no nc, and one that is no name', async () => {
  const { act } = await (await rig()).hand();
  expect((await act({ action: 'tunnel', host: 'db', port: 1 })).message).toContain('has no nc');
  for (const host of ['-e/bin/sh', 'a;reboot'])
    expect(() => act({ action: 'tunnel', host, port: 1 })).toThrow('host');
});
