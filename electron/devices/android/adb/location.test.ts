import { mkdirSync, rmSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { awkwardFolder } from '../../../../testing/installed';
import { freePort, start, startCli } from '../../../../testing/processes';
import { find, lacks } from '../../../../testing/requirements';
import { adbLocation, findBinary, usualBinaries } from './location';

it.each([
  ['darwin', '/Users/é', {}, ['/Users/é/Library/Android/sdk/platform-tools/adb', '/opt/homebrew/bin/adb']],
  ['linux', '/home/é', {}, ['/home/é/Android/Sdk/platform-tools/adb', '/home/é/platform-tools/adb']],
  [
    'win32',
    'C:\\é',
    { LOCALAPPDATA: 'C:\\é\\Local' },
    ['C:\\é\\Local\\Android\\Sdk\\platform-tools\\adb.exe'],
  ],
])('on %s looks in the usual places when there is no PATH', (platform, home, env, places) => {
  expect(usualBinaries(env, platform, home)).toEqual(expect.arrayContaining(places));
});

it('prefers the SDK to PATH, and never looks in the current folder', () => {
  const [first, ...rest] = usualBinaries({ ANDROID_HOME: '/sdk', PATH: '.:bin::/tools' }, 'linux', '/home/a');
  expect(first).toBe('/sdk/platform-tools/adb');
  expect(rest).toContain('/tools/adb');
  expect(rest.filter((file) => !file.startsWith('/'))).toEqual([]);
});

it.skipIf(process.platform === 'win32')('finds adb by its file or its folder, pasted with quotes', () => {
  const folder = awkwardFolder();
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const binary = path.join(folder, 'platform-tools', 'adb');
  mkdirSync(path.dirname(binary));
  symlinkSync(process.execPath, binary);
  for (const named of [binary, `"${binary}" `, path.dirname(binary)])
    expect(findBinary(adbLocation({}, { path: named }))).toBe(binary);
  expect(findBinary(adbLocation({ ANDROID_HOME: folder }, {}))).toBe(binary);
});

it.skipIf(lacks('starting an adb server', 'adb', 'a POSIX shell'))(
  'starts the adb of an SDK, with no PATH',
  async () => {
    const folder = awkwardFolder();
    mkdirSync(path.join(folder, 'platform-tools'));
    symlinkSync(find.adb(), path.join(folder, 'platform-tools', 'adb'));
    const port = String(await freePort());
    onTestFinished(async () => {
      await start(find.adb(), ['-P', port, 'kill-server']).ended;
      rmSync(folder, { recursive: true });
    });
    const alone = { ADB_EMU: '0', ADB_USB: '0', ADB_MDNS: '0', ANDROID_ADB_SERVER_PORT: port };
    const env = { ...alone, TAPWARDEN_HOME: folder, HOME: folder, ANDROID_HOME: folder, PATH: '' };
    const { stdout } = await startCli(['doctor', '-d', 'practice'], env).ended;
    expect(stdout).toContain('The server answers');
  },
);
