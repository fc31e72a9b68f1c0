import { randomBytes } from 'node:crypto';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished, test, vi } from 'vitest';
import { framed } from '../../electron/devices/android/adb/server';
import { behindRealAdb } from '../behind-adb';
import { lacks } from '../requirements';
import { rig, tempFolder } from '../rig';
import { SERIAL, startTestPhone } from '../test-phone';
import { lentDevice, never, SHARED } from './lending';

const openService = async (borrower, service: string) =>
  (await borrower.send({ route: '/adb', head: framed(service) })).stream;

test('a shared phone runs a goal, and moves files and video, while its lender holds the lock', async () => {
  const { lender, phone, borrower, lending } = await lentDevice();
  phone.withScrcpy();
  expect(await borrower.listed()).toMatchObject({ platform: 'android', simulated: true });
  expect((await borrower.listed()).discovered).toBeUndefined();
  expect(lending.states()).toEqual(['connected']);

  const { outcome } = await borrower.run('open Settings', { device: SHARED });
  expect([outcome, phone.page().app]).toEqual(['unverified', 'com.android.settings']);
  expect(borrower.device.inputs()).toEqual([]);
  await expect(lender.services.devices.lock(SERIAL)).rejects.toMatchObject({ code: 'DEVICE_BUSY' });

  const [device, bytes] = [await borrower.open(), randomBytes(3_000_000)];
  const [sent, back] = ['sent', 'back'].map((name) => path.join(borrower.home, name));
  writeFileSync(sent, bytes);
  await device.files.push(sent, '/sdcard/big.bin', { signal: never });
  expect((await phone.shell('ls /sdcard')).stdout).toContain('big.bin');
  await device.files.pull('/sdcard/big.bin', back, { signal: never });
  expect(readFileSync(back).equals(bytes)).toBe(true);

  const [types, watching] = [[], new AbortController()];
  for await (const { type } of device.video.mirror(watching.signal)) if (types.push(type) === 2) break;
  watching.abort();
  expect(types).toEqual(['configuration', 'data']);

  await borrower.services.devices.close();
  await expect.poll(lending.states).toEqual(['connected', 'in use', 'idle']);
  const release = await lender.services.devices.lock(SERIAL);
  const before = phone.commands.length;
  await expect(borrower.open()).rejects.toMatchObject({ code: 'DEVICE_BUSY' });
  expect(phone.commands.length).toBe(before);
  await release();
});

test.skipIf(lacks('a phone that is shared from a real adb server', 'adb'))(
  'only one device of a real adb server can be reached',
  async () => {
    const phone = await startTestPhone();
    const { env, serial } = await behindRealAdb(phone.services);
    const lender = await rig({
      device: { ...phone, env: { ...env, SCRCPY_SERVER_PATH: phone.env.SCRCPY_SERVER_PATH } },
    });
    const { borrower, lending } = await lentDevice(lender, { device: serial });
    await (await borrower.hand(SHARED)).act({ action: 'launch', app: 'com.android.settings' });
    expect(phone.page().app).toBe('com.android.settings');

    const refused = [
      ...['host:kill', 'host:devices', 'host:connect:127.0.0.1:1', 'host:disconnect:', 'host:transport-any'],
      ...[`host-serial:${serial}:forward:tcp:0;tcp:1`, 'reverse:forward:tcp:1;tcp:1', 'tcp:1:127.0.0.1'],
      ...['tcpip:5555', 'root:', 'sync:\0host:kill', 'localfilesystem:/tmp/socket', ''],
    ];
    for (const service of refused)
      await expect(openService(borrower, service), service).rejects.toMatchObject({ code: 'NOT_SUPPORTED' });
    expect(lending.events.filter(({ state }) => state === 'note')).toHaveLength(refused.length);
    expect(phone.commands.filter((command) => /^(forward|5555|kill)/.test(command))).toEqual([]);
    expect((await (await borrower.open()).commands.run('echo still here', { signal: never })).stdout).toBe(
      'still here\n',
    );
  },
);

test('a reader that is behind slows its own stream, and no other', async () => {
  const { phone, borrower } = await lentDevice();
  const device = await borrower.open();
  phone.answer(/^large$/, Buffer.alloc(40_000_000, 'x'));
  const stream = await openService(borrower, 'exec:large');
  await sleep(300);
  expect((await device.commands.run('echo other', { signal: never })).stdout).toBe('other\n');
  expect(stream.readableLength + stream.inner.readableLength).toBeLessThan(2_000_000);
  let size = 0;
  for await (const chunk of stream) size += chunk.length;
  expect(size).toBe(40_000_000);
});

test('an action that a lost link interrupts is not sent again, and the run continues', async () => {
  const { phone, borrower, wire, lending } = await lentDevice();
  phone.withoutHelper();
  phone.open('com.android.settings');
  phone.intercept(/^input .*(tap|swipe)/, (_, real) => (channel) => (wire.cut(), real(channel)), 1);
  const { events } = await borrower.run('tap "Display"', { device: SHARED });
  expect(events.find(({ type }) => type === 'action_finished').code).toBe('ACTION_INTERRUPTED');
  expect(events.flatMap(({ about }) => (about?.startsWith('link') ? about : []))).toEqual([
    'link_lost',
    'link_restored',
  ]);
  expect(phone.touches).toHaveLength(1);
  expect(lending.states().filter((state) => state === 'connected')).toHaveLength(2);
});

test('a silent link is given up, and a half-received file is not kept', async () => {
  vi.useFakeTimers({ toFake: ['setInterval', 'clearInterval'] });
  onTestFinished(() => void vi.useRealTimers());
  const { phone, borrower, wire, lending } = await lentDevice();
  const [device, file] = [await borrower.open(), path.join(tempFolder(), 'file')];
  writeFileSync(`${file}.sent`, Buffer.alloc(5_000_000));
  await device.files.push(`${file}.sent`, '/sdcard/file', { signal: never });
  const onProgress = () => (wire.silence(), vi.advanceTimersByTime(9000));
  const pulling = device.files.pull('/sdcard/file', file, { signal: never, onProgress });
  await expect(pulling).rejects.toMatchObject({ kind: 'disconnected' });
  expect(existsSync(file)).toBe(false);
  await expect.poll(() => lending.states().filter((state) => state === 'connected')).toHaveLength(2);
  await expect.poll(() => borrower.open().catch(() => undefined)).toBe(device);
  expect(phone.inputs()).toEqual([]);
});

test('stopping ends a command that is running on the phone', async () => {
  const { lender, phone, borrower, lending } = await lentDevice();
  const seen = phone.hang(/sleep/);
  const running = (await borrower.open()).commands
    .run('sleep 100', { signal: never })
    .catch((error) => error);
  await expect.poll(() => seen.started).toBe(true);
  await lending.stop();
  expect(await running).toMatchObject({ kind: 'disconnected' });
  await expect.poll(() => seen.hungUp).toBe(true);
  await borrower.until('offline');
  await (
    await lender.services.devices.lock(SERIAL)
  )();
});

test('an unplugged phone is offline until it is back, and another in its place is not shared', async () => {
  const { phone, borrower, lending } = await lentDevice();
  phone.setState(undefined);
  await borrower.until('offline');
  phone.setState('device');
  await borrower.until('device');
  phone.setState(undefined);
  await borrower.until('offline');
  phone.answer(/getprop ro.serialno/, 'OTHER\n');
  phone.setState('device');
  await expect(lending.ended).rejects.toMatchObject({ code: 'SHARE_REFUSED' });
});

test("a file name from the lender cannot lead out of a pull's folder", async () => {
  const { phone, borrower } = await lentDevice();
  const [device, folder] = [await borrower.open(), tempFolder()];
  const record = (id: string, ...numbers: number[]) =>
    Buffer.concat([Buffer.from(id), Buffer.from(Uint32Array.from(numbers).buffer)]);
  const name = '../outside';
  phone.intercept(/^$/, () => async ({ write, input }) => {
    write(
      Buffer.concat([
        record('STAT', 0o40755, 0, 0),
        record('DENT', 0o100644, 1, 0, name.length),
        Buffer.from(name),
        record('DONE', 0, 0, 0, 0),
      ]),
    );
    await input.take(Infinity).catch(() => undefined);
  });
  await expect(
    device.files.pull('/sdcard/a', path.join(folder, 'inside'), { signal: never }),
  ).rejects.toThrow('cannot be used');
  expect(existsSync(path.join(folder, 'outside'))).toBe(false);
});
