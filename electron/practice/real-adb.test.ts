import { loadImage } from '@napi-rs/canvas';
import { randomBytes } from 'node:crypto';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { ownAdb } from '../../testing/own-adb';
import { freePort, start, startCli } from '../../testing/processes';
import { find, lacks } from '../../testing/requirements';
import { rig } from '../../testing/rig';
import { writeFiles } from '../../testing/write-files';
import { createServices } from '../services/services';

/** An adb server of the test's own, which Tapwarden has to start, with `tapwarden practice` connected to it. */
async function connected() {
  const { adb, env, folder } = await ownAdb();
  Object.assign(env, {
    SCRCPY_SERVER_PATH: writeFiles(folder, { scrcpy: 'PK' }),
    SCRCPY_SERVER_VERSION: '3.3.3',
  });
  const cli = (...args) => startCli(args, env).ended;
  const phone = startCli(['practice', '--port', '0', '--json'], env);
  onTestFinished(() => Promise.all([phone.stop(), adb('kill-server')]));
  const { address } = JSON.parse(await phone.firstLine());

  expect(await cli('devices')).toMatchObject({ code: 0, stderr: '' });
  expect(await adb('connect', address)).toMatchObject({ stdout: `connected to ${address}\n`, stderr: '' });
  await adb('wait-for-device');
  return { adb, cli, env, folder, phone, address };
}

describe.skipIf(lacks('the real adb server and client', 'adb'))('through real adb', () => {
  it('a goal changes the phone', async () => {
    const { adb, cli, address } = await connected();
    expect((await cli('devices', '--json')).json()[0]).toMatchObject({
      id: address,
      state: 'device',
      simulated: true,
    });
    const run = await cli(
      'run',
      'open Settings, tap Display, turn on Dark theme, check that "Dark theme" is on',
      '--json',
    );
    expect(run.json()).toMatchObject({ outcome: 'passed', steps: 4 });
    expect((await adb('shell', 'settings get secure ui_night_mode')).stdout).toBe('2\n');
  });

  it('connect remembers an address, the Portal works through the server, and failures are failures', async () => {
    const { adb, cli, address } = await connected();
    await adb('disconnect', address);
    expect((await cli('connect', address, '--json')).json()).toEqual({ connected: [address] });
    await adb('disconnect', address);
    expect((await cli('connect')).stdout).toBe(`Connected to ${address}\n`);
    expect((await cli('portal-setup')).stdout).toContain('Tree: Portal content provider. Input: scrcpy.');
    expect(
      (await cli('run', 'open Contacts, type "你好" into Search contacts', '--expect', '你好')).code,
    ).toBe(0);

    const nobody = `127.0.0.1:${await freePort()}`;
    expect(await cli('connect', nobody)).toMatchObject({
      code: 3,
      stderr: expect.stringContaining('CONNECT_FAILED'),
    });
    expect(await cli('pair', nobody, '123456')).toMatchObject({
      code: 3,
      stderr: expect.stringContaining('PAIR_FAILED'),
    });
  });

  it('shell, push, pull and exec-out screencap work', async () => {
    const { adb, cli, env, folder } = await connected();
    expect(await adb('shell', 'echo out; echo err >&2; exit 3')).toMatchObject({
      stdout: 'out\n',
      stderr: 'err\n',
      code: 3,
    });
    expect(
      await start(find.adb(), ['shell'], env, 'echo one\ngetprop ro.build.version.sdk\n').ended,
    ).toMatchObject({ stdout: 'one\n34\n', code: 0 });

    const bytes = randomBytes(3_000_000);
    const [sent, back] = [path.join(folder, 'sent'), path.join(folder, 'back')];
    mkdirSync(path.join(sent, 'inner'), { recursive: true });
    writeFileSync(path.join(sent, 'inner', 'a b é.bin'), bytes);
    writeFileSync(path.join(sent, 'empty'), '');
    expect((await adb('push', sent, '/sdcard/Download/')).code).toBe(0);
    expect((await adb('pull', '/sdcard/Download/sent', back)).code).toBe(0);
    expect(readFileSync(path.join(back, 'inner', 'a b é.bin')).equals(bytes)).toBe(true);
    expect(readFileSync(path.join(back, 'empty'))).toHaveLength(0);
    expect(await adb('push', path.join(sent, 'empty'), '/system/x')).toMatchObject({
      code: 1,
      stdout: expect.stringContaining('Read-only'),
    });
    expect((await adb('pull', '/sdcard/none', back)).code).toBe(1);

    expect((await startCli(['shell', 'cat > /sdcard/piped'], env, bytes).ended).code).toBe(0);
    expect((await adb('exec-out', 'cat /sdcard/piped')).bytes.equals(bytes)).toBe(true);

    // Tapwarden's own transfers must agree with adb's.
    expect((await cli('push', sent, '/sdcard/ours')).code).toBe(0);
    expect((await adb('exec-out', "cat '/sdcard/ours/inner/a b é.bin'")).bytes.equals(bytes)).toBe(true);
    expect((await cli('pull', '/sdcard/Download/sent/inner', folder)).code).toBe(0);
    expect(readFileSync(path.join(folder, 'inner', 'a b é.bin')).equals(bytes)).toBe(true);

    const { width, height } = await loadImage((await adb('exec-out', 'screencap', '-p')).bytes);
    expect([width, height]).toEqual([1080, 2400]);
    expect((await adb('exec-out', 'uiautomator', 'dump', '/dev/tty')).stdout).toMatch(
      /<\/hierarchy>UI hierchary dumped to: \/dev\/tty\n$/,
    );
  });

  it('a phone that goes away ends the run as an error, and the list follows it', async () => {
    const { cli, env, phone, address, folder } = await connected();
    writeFileSync(path.join(folder, 'settings.json'), '{"reconnectSeconds": 1}');
    const states = [];
    const watching = new AbortController();
    onTestFinished(() => watching.abort());
    void createServices(env).devices.watch(
      ({ devices }) => states.push(devices.find(({ id }) => id === address)?.state),
      watching.signal,
    );
    await expect.poll(() => states.at(-1)).toBe('device');

    const running = cli('run', `open Contacts${', scroll down'.repeat(25)}`, '--json');
    await expect.poll(async () => (await cli('runs', 'list', '--json')).json()[0]?.steps).toBeGreaterThan(1);
    await phone.stop('SIGKILL');
    const ended = await running;
    expect([ended.code, ended.json().error.code]).toEqual([3, 'ADB_OFFLINE']);
    expect((await cli('runs', 'show', ended.json().id)).stdout).toContain('1. Open Contacts [ok]');
    await expect.poll(() => states.at(-1)).not.toBe('device');
    watching.abort();
  });

  it('a run connects again by itself when a network link is cut, and goes on', async () => {
    const { adb, cli, address } = await connected();
    const running = cli('run', 'open Settings, tap Display, wait 4 seconds, turn on Dark theme', '--json');
    await expect.poll(async () => (await cli('runs', 'list', '--json')).json()[0]?.steps).toBe(3);
    await adb('disconnect', address);
    const ended = await running;
    expect([ended.json().outcome, ended.stderr]).toEqual([
      'unverified',
      expect.stringContaining('The device is back'),
    ]);
    expect((await adb('shell', 'settings get secure ui_night_mode')).stdout).toBe('2\n');
  });

  it("the adb client also accepts the practice phone's own server", async () => {
    const { device } = await rig();
    const adb = (...args) => start(find.adb(), ['-P', String(device.port), ...args]).ended;
    expect((await adb('devices')).stdout).toContain('test-phone\tdevice');
    expect(await adb('-s', 'test-phone', 'shell', 'wm', 'size')).toMatchObject({
      stdout: 'Physical size: 1080x2400\n',
      code: 0,
    });
  });
});
