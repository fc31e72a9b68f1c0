import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import path from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { stopped } from '#shared/errors';
import { enablePortal, makeBare, SERVICES, withoutServer, withServer } from '../../../testing/portals';
import { startCli } from '../../../testing/processes';
import { rig } from '../../../testing/rig';
import { SERIAL } from '../../../testing/test-phone';
import { PORTAL } from '../../practice/portal/presence';
import { STOCK_KEYBOARD } from '../../practice/state';

const signal = new AbortController().signal;
const dumps = (device) => device.commands.filter((command) => command.startsWith('uiautomator'));
const keyboardOf = ({ phone }) => phone.state.settings['secure/default_input_method'];

async function opened(arrange) {
  const setup = await rig();
  arrange(setup.device);
  const android = await setup.services.devices.open(SERIAL, signal);
  return { ...setup, android, read: async () => (await android.read(signal)).screen };
}

describe('the Portal', () => {
  it('is left alone while it is switched off, and when a device is only listed', async () => {
    const { read, android, device, services } = await opened((phone) => phone.withoutHelper());
    await services.devices.list(signal);
    expect(device.commands.filter((command) => !/^getprop|boot_id$/.test(command))).toEqual([]);
    await read();
    expect((await android.connect(signal)).tree).toMatchObject({
      name: 'uiautomator',
      fallback: expect.stringContaining("The Portal's accessibility service is off."),
    });
    expect(device.commands.filter((command) => command.startsWith('content insert'))).toEqual([]);
  });

  it.each([
    [
      'says it is enabled and gives no tree',
      '{"status":"error","error":"No active window or root filtered out"}',
    ],
    ['answers with something else', '<html>'],
    ['gives a tree of nonsense', '{"status":"success","result":{"a11y_tree":[]}}'],
  ])('is passed over when it %s', async (_, reply) => {
    const { read, android, device } = await opened(withoutServer);
    device.answer(/state_full/, `Row: 0 result=${reply}\n`);
    expect((await read()).elements).toHaveLength(8);
    expect((await android.connect(signal)).tree).toMatchObject({
      name: 'uiautomator',
      fallback: expect.stringContaining('gives no tree'),
    });
  });

  it('is reached through its provider when the token is refused', async () => {
    const { read, android, device } = await opened(withServer);
    device.answer(/auth_token/, 'Row: 0 result={"status":"success","result":"wrong"}\n');
    await read();
    expect((await android.connect(signal)).tree).toMatchObject({
      name: 'Portal content provider',
      fallback: expect.stringContaining('Unauthorized.'),
    });
  });

  it('rides out a moment with no window, and is not given up for a dark screen', async () => {
    const { read, device } = await opened(withoutServer);
    await read();
    device.answer(
      /state_full/,
      'Row: 0 result={"status":"error","error":"No active window or root filtered out"}\n',
      { times: 2 },
    );
    expect((await read()).elements).toHaveLength(8);
    await device.shell('input keyevent SLEEP');
    expect((await read()).unreadable.code).toBe('UI_ROOT_UNAVAILABLE');
    expect(dumps(device)).toEqual([]);
  });

  it('is stepped down from when it dies, and never gone back to', async () => {
    const { read, android, device } = await opened(withServer);
    await read();
    device.phone.state.settings['portal/server'] = '0';
    await read();
    expect((await android.connect(signal)).tree.name).toBe('Portal content provider');
    device.phone.state.settings[SERVICES] = '';
    await read();
    enablePortal(device);
    device.commands.length = 0;
    expect((await read()).elements).toHaveLength(8);
    expect((await android.connect(signal)).tree.name).toBe('uiautomator');
    expect(device.commands.filter((command) => /content|8080/.test(command))).toEqual([]);
  });

  it('does not mistake a pulled cable for its own death', async () => {
    const { read, android, device } = await opened(withServer);
    await read();
    device.setState(undefined);
    await expect(read()).rejects.toMatchObject({ code: 'ADB_OFFLINE' });
    device.setState('device');
    await read();
    expect((await android.connect(signal)).tree.name).toBe('Portal over TCP');
  });

  it('finds an app by its label', async () => {
    const { android, device } = await opened(withoutServer);
    device.answer(
      /portal\/packages/,
      'Row: 0 result={"status":"success","result":[{"packageName":"com.google.android.gm","label":"Gmail"}]}\n',
    );
    expect(await android.apps.find('gmail', signal)).toEqual(['com.google.android.gm']);
  });
});

describe('a borrowed keyboard', () => {
  const goal = 'open Contacts, type "é" into Search contacts';

  it('is given back when nothing arrives in the field, which is reported', async () => {
    const { run, device } = await rig();
    device.answer(/^am broadcast/, 'Broadcast completed: result=0\n');
    expect((await run(goal)).reason).toContain('not what was typed');
    expect(keyboardOf(device)).toBe(STOCK_KEYBOARD);
  });

  it('is given back after Stop', async () => {
    const { begin, device } = await rig();
    const typing = device.hang(/^am broadcast/);
    const { control, finished } = await begin(goal);
    await expect.poll(() => typing.started).toBe(true);
    control.abort(stopped('Stop'));
    expect((await finished).outcome).toBe('stopped');
    await expect.poll(() => keyboardOf(device)).toBe(STOCK_KEYBOARD);
  });

  it('is given back by the next connection after a crash of ours', async () => {
    const { env, cli, device } = await rig();
    const typing = device.hang(/^am broadcast/);
    const running = startCli(['run', goal], env);
    await expect.poll(() => typing.started).toBe(true);
    await running.stop('SIGKILL');
    expect(keyboardOf(device)).toContain('adbkeyboard');
    await cli('snapshot');
    expect(keyboardOf(device)).toBe(STOCK_KEYBOARD);
  });

  it('is never shown a secret', async () => {
    const { run, device } = await rig({ env: { TAPWARDEN_SECRET_WORD: 'mot-secret-é' } });
    expect((await run('open Contacts, type "${secret.WORD}" into Search contacts')).reason).toContain(
      'may log it',
    );
    expect(device.commands.filter((command) => /^(am broadcast|ime set)/.test(command))).toEqual([]);
  });
});

describe('portal-setup', () => {
  const APK = Buffer.alloc(300_000, 'apk');

  /** A phone with no Portal, until a package of the right size is streamed to it. */
  function awaitingInstall(device, answer = 'Success\n') {
    const install = makeBare(device);
    const received = [];
    device.intercept(/^cmd package install/, (name) => async ({ input, write }) => {
      received.push(name, await input.take(Number(/-S (\d+)/.exec(name)[1])));
      if (answer === 'Success\n') install();
      write(Buffer.from(answer));
    });
    return received;
  }

  it('switches it on beside other accessibility services', async () => {
    const { cli, device } = await rig();
    device.phone.state.settings[SERVICES] = 'com.talk/.Back';
    expect((await cli('portal-setup', '--json')).json().routes.tree.name).toBe('Portal content provider');
    expect(device.phone.state.settings[SERVICES]).toBe(
      `com.talk/.Back:${PORTAL}/${PORTAL}.service.MobilerunAccessibilityService`,
    );
  });

  async function withRelease(digest) {
    const releases = createServer(({ url, headers }, response) => {
      const assets = ['release-unsigned', 'debug'].map((kind) => ({
        name: `portal-${kind}.apk`,
        browser_download_url: `http://${headers.host}/${kind}`,
        digest,
      }));
      response.end(url === '/debug' ? APK : JSON.stringify({ assets }));
    });
    await once(releases.listen(0, '127.0.0.1'), 'listening');
    onTestFinished(() => void releases.close());
    const setup = await rig({ env: { PORTAL_RELEASE_URL: `http://127.0.0.1:${releases.address().port}/` } });
    return { ...setup, received: awaitingInstall(setup.device) };
  }

  it('downloads the debug build when the phone has none, grants it nothing, and cleanup removes it', async () => {
    const { cli, device, received } = await withRelease(
      `sha256:${createHash('sha256').update(APK).digest('hex')}`,
    );
    expect((await cli('portal-setup')).stdout).toContain('Tree: Portal');
    expect(received[0]).toBe('exec:cmd package install --user 0 -t -r -S 300000');
    expect(APK.equals(received[1])).toBe(true);

    expect((await cli('cleanup', '--json')).json()).toEqual({ removed: [PORTAL] });
    expect(device.phone.state.installed).not.toHaveProperty([PORTAL]);
    expect(device.phone.state.settings[SERVICES]).toBe('');
  });

  it.each([[`sha256:${'0'.repeat(64)}`], [null]])(
    'installs nothing if the stated hash is %s',
    async (digest) => {
      const { cli, received } = await withRelease(digest);
      expect(await cli('portal-setup')).toMatchObject({ code: 3, stderr: expect.stringContaining('hash') });
      expect(received).toEqual([]);
    },
  );

  it('says why an APK was not installed', async () => {
    const { cli, device, home } = await rig();
    awaitingInstall(device, 'Failure [INSTALL_FAILED_UPDATE_INCOMPATIBLE: signatures do not match]\n');
    writeFileSync(path.join(home, 'a.apk'), APK);
    expect(await cli('portal-setup', '--apk', path.join(home, 'a.apk'))).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('UPDATE_INCOMPATIBLE'),
    });
    expect((await cli('portal-setup', '--apk', path.join(home, 'none.apk'))).code).toBe(2);
  });
});
