import { once } from 'node:events';
import { createServer } from 'node:net';
import { describe, expect, it, onTestFinished } from 'vitest';
import { freePort } from '../../../testing/processes';
import { rig } from '../../../testing/rig';

describe('doctor', () => {
  const findings = async (cli, ...args) => {
    const { code, json } = await cli('doctor', '--json', ...args);
    return { code, ...Object.fromEntries(json().findings.map(({ check, ...finding }) => [check, finding])) };
  };

  it('passes a working phone, notes its limits, and presses nothing', async () => {
    const { cli, device } = await rig();
    expect(await findings(cli, '-d', 'test-phone')).toMatchObject({
      code: 0,
      Screen: { status: 'ok' },
      Helper: { status: 'note', detail: expect.stringContaining('not installed yet') },
      Log: { status: 'ok' },
      Tree: { status: 'note', fix: expect.stringContaining('installs it') },
    });
    await device.shell('input keyevent SLEEP');
    expect((await findings(cli))['test-phone: Screen'].detail).toContain('off');
    expect(device.inputs()).toEqual([]);
  });

  it.each([
    ['ADB_UNAUTHORIZED', (device) => device.setState('unauthorized'), 'tap Allow'],
    ['ADB_OFFLINE', (device) => device.setState('offline'), 'Reconnect'],
    ['UI_AUTOMATION_CONFLICT', (device) => device.answer(/^uiautomator/, 'Killed\n'), 'Appium'],
    ['SCREENSHOT_FAILED', (device) => device.answer(/^screencap/, '', { exitCode: 1 }), 'blocks'],
  ])('names the fix for %s', async (code, breakIt, fix) => {
    const { cli, device } = await rig();
    breakIt(device);
    expect(Object.values(await findings(cli))).toEqual(
      expect.arrayContaining([3, expect.objectContaining({ code, fix: expect.stringContaining(fix) })]),
    );
  });

  it('fails without adb, unless the practice phone is what is asked about', async () => {
    const { cli } = await rig({
      env: { ADB_SERVER_SOCKET: `tcp:${await freePort()}`, ADB_PATH: '/nowhere/adb' },
    });
    expect(await findings(cli)).toMatchObject({ code: 3, adb: { code: 'ADB_NOT_FOUND' } });
    expect((await findings(cli, '-d', 'practice')).code).toBe(0);
  });
});

it('a profile names a device until it is forgotten', async () => {
  const { cli } = await rig();
  await cli('connect', 'practice', '-p', 'demo');
  await cli('-p', 'demo', 'launch', 'shop');
  expect((await cli('snapshot', '-d', 'practice')).stdout).toContain('com.example.shop');
  await cli('forget', 'demo');
  expect(await cli('-p', 'demo', 'home')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('no profile "demo"'),
  });
});

it('pairing is judged by the words of the answer, since adb says OKAY to a wrong code', async () => {
  const server = createServer((socket) =>
    socket.once('data', (request) => {
      const right = String(request).endsWith('host:pair:012345:phone.test:40001');
      const answer = right
        ? 'Successfully paired to phone.test:40001 [guid=a]'
        : 'Failed: Wrong password or connection was dropped.';
      socket.end(`OKAY${answer.length.toString(16).padStart(4, '0')}${answer}`);
    }),
  );
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  const { cli } = await rig({ env: { ADB_SERVER_SOCKET: `tcp:${server.address().port}` } });
  expect((await cli('pair', 'phone.test:40001', '012345')).code).toBe(0);
  expect(await cli('pair', 'phone.test:40001', '999999')).toMatchObject({
    code: 3,
    stderr: expect.stringContaining('Wrong password'),
  });
  expect((await cli('pair', 'phone test', '012345')).code).toBe(2);
});
