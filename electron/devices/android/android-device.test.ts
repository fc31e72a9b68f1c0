import { describe, expect, it } from 'vitest';
import { freePort, startCli } from '../../../testing/processes';
import { rig } from '../../../testing/rig';
import { dumpOf, label } from '../../../testing/screens';
import { SERIAL } from '../../../testing/test-phone';
import { adbLocation } from './adb/location';

const signal = new AbortController().signal;

async function attached() {
  const { services, device: phone } = await rig();
  const device = await services.devices.open(SERIAL, signal);
  return { phone, device, read: async () => (await device.read(signal)).screen };
}

describe('reading the screen', () => {
  it.each([
    ['ERROR: could not get idle state.\n', 'UI_NOT_IDLE', 1],
    ['ERROR: null root node returned by UiTestAutomationBridge.\n', 'UI_ROOT_UNAVAILABLE', 3],
    ['Killed\n', 'UI_AUTOMATION_CONFLICT', 3],
    [dumpOf(label('Half', 0)).slice(0, -40), 'UI_DUMP_FAILED', 1],
  ])('names the cause of %j although it exits with 0', async (output, code, tries) => {
    const { phone, read } = await attached();
    phone.answer(/^uiautomator/, output);
    expect(await read()).toMatchObject({
      unreadable: { code },
      elements: [],
      width: 1080,
      app: 'com.android.launcher3',
    });
    expect(phone.commands.filter((command) => command.startsWith('uiautomator'))).toHaveLength(tries);
  });

  it('goes through a file where the terminal gives nothing, and removes the file', async () => {
    const { phone, read } = await attached();
    phone.answer(/dev\/tty/, 'UI hierchary dumped to: /dev/tty\n');
    expect((await read()).elements).toHaveLength(8);
    await expect.poll(() => phone.phone.files.list('/data/local/tmp')).toEqual([]);
  });

  it('removes the file of a command that was killed, when it next connects', async () => {
    const { env, cli, device } = await rig();
    device.answer(/dev\/tty/, 'UI hierchary dumped to: /dev/tty\n');
    const reading = device.hang(/^cat .*xml/);
    const command = startCli(['snapshot'], env);
    await expect.poll(() => reading.started).toBe(true);
    await command.stop('SIGKILL');
    device.phone.files.write('/data/local/tmp/tapwarden-notes.txt', Buffer.from('not ours'));
    expect(device.phone.files.list('/data/local/tmp')).toHaveLength(2);
    await cli('snapshot');
    expect(device.phone.files.list('/data/local/tmp')).toEqual(['tapwarden-notes.txt']);
  });

  it.each([
    [
      'its touchable region',
      'Window #3 Window{1 u0 InputMethod}:\n touchable region=SkRegion((359,1269,1040,1912)(0,2088,1080,2220))\n isVisible=true',
      '',
      [
        [359, 1269, 1040, 1912],
        [0, 2088, 1080, 2220],
      ],
    ],
    [
      'its inset',
      '',
      'InsetsSource type=ITYPE_IME frame=[0,1398][1080,2220] visibleFrame=[0,0][1,1] visible=true',
      [[0, 1398, 1080, 2220]],
    ],
    ['the lower half, when Android does not say', '', '', [[0, 1200, 1080, 2400]]],
    [
      'its window, which overrules a stale mInputShown',
      'Window #3 Window{1 u0 InputMethod}:\n isVisible=false',
      '',
      [],
    ],
  ])('places the keyboard by %s', async (_, windows, displays, keyboard) => {
    const { phone, read } = await attached();
    phone.withoutHelper();
    phone.answer(/window windows/, windows);
    phone.answer(/window displays/, displays);
    phone.answer(/input_method/, '  mShowForced=false mInputShown=true\n');
    expect((await read()).keyboard).toEqual(keyboard);
  });
});

describe('no unearned success', () => {
  it('reports a launch that am only complains about', async () => {
    const { device } = await attached();
    await expect(device.apps.launch('com.example.shop', { activity: '.Missing' }, signal)).rejects.toThrow(
      'does not exist',
    );
  });

  it('reports input that Android refuses, with the setting that allows it', async () => {
    const { phone, device } = await attached();
    phone.answer(
      /^input/,
      'java.lang.SecurityException: Injecting input events requires the INJECT_EVENTS permission\n',
    );
    await expect(device.input.tap({ x: 1, y: 1 }, signal)).rejects.toMatchObject({
      next: expect.stringContaining('Security settings'),
    });
  });

  it('takes a stream that ends without an exit code for a pulled cable', async () => {
    const { phone, device } = await attached();
    phone.intercept(/^input/, () => async () => undefined);
    await expect(device.input.tap({ x: 1, y: 1 }, signal)).rejects.toMatchObject({ code: 'ADB_OFFLINE' });
  });

  it('sends nothing when it is stopped while it connects', async () => {
    const { phone, device } = await attached();
    const control = new AbortController();
    const tap = device.input.tap({ x: 1, y: 1 }, control.signal);
    control.abort(new Error('Stop'));
    await expect(tap).rejects.toThrow('Stop');
    await device.read(signal);
    expect(phone.inputs()).toEqual([]);
  });
});

it('finds an app by a name, passing over packages with nothing to launch', async () => {
  const { device } = await attached();
  expect(await device.apps.find('Settings', signal)).toEqual(['com.android.settings']);
  expect(await device.apps.find('sett', signal)).toEqual([]);
});

describe('the device list', () => {
  it('explains each state, and keeps a serial with a space whole', async () => {
    const { services, device } = await rig();
    const states = {
      'adb-x (2)._adb-tls-connect._tcp': 'device',
      a: 'unauthorized',
      b: 'offline',
      c: 'no permissions (user in plugdev group)',
    };
    device.deviceTable.replace(
      Object.entries(states).map(([serial, state]) => ({ serial, state, services: device.services })),
    );
    const { devices } = await services.devices.list(signal);
    expect(devices.map(({ id, problem }) => [id, problem?.code])).toEqual([
      ['adb-x (2)._adb-tls-connect._tcp', undefined],
      ['a', 'ADB_UNAUTHORIZED'],
      ['b', 'ADB_OFFLINE'],
      ['c', 'ADB_NO_PERMISSIONS'],
      ['practice', undefined],
    ]);
    await expect(services.devices.open('a', signal)).rejects.toMatchObject({ code: 'ADB_UNAUTHORIZED' });
    await expect(services.devices.open('z', signal)).rejects.toMatchObject({ code: 'DEVICE_NOT_FOUND' });
  });

  it('says how to get adb when there is none, and still offers the practice phone', async () => {
    const { services } = await rig({
      env: { ADB_SERVER_SOCKET: `tcp:${await freePort()}`, ADB_PATH: '/nowhere/adb' },
    });
    const { devices, problem } = await services.devices.list(signal);
    expect(problem).toMatchObject({ code: 'ADB_NOT_FOUND', next: expect.stringContaining('platform-tools') });
    expect(devices).toMatchObject([{ id: 'practice', simulated: true }]);
    expect(
      (await (await services.devices.open('practice', signal)).read(signal)).screen.elements,
    ).toHaveLength(8);
  });
});

it.each([
  [{ ADB_SERVER_SOCKET: 'tcp:lab.example:5040' }, { host: 'lab.example', port: 5040, binaries: [] }],
  [
    { ADB_SERVER_SOCKET: 'tcp:[::1]:5040', ADB_PATH: '/x/adb' },
    { host: '::1', port: 5040, binaries: ['/x/adb'] },
  ],
  [{ ANDROID_ADB_SERVER_PORT: '5041' }, { host: '127.0.0.1', port: 5041 }],
  [{}, { host: 'saved.example', port: 5042 }],
])('locates the adb server from %j', (env, location) => {
  expect(adbLocation(env, { host: 'saved.example', port: 5042 })).toMatchObject(location);
});
