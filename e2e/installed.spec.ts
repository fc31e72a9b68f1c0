import { chromium, expect, test } from '@playwright/test';
import { existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import path from 'node:path';
import { awkwardFolder, typed } from '../testing/installed';
import { start } from '../testing/processes';
import { lacks, root } from '../testing/requirements';
import { startTestPhone } from '../testing/test-phone';
import { approve, chooseTestPhone, outcome, runGoal } from './app';

const [EXECUTABLE, RESOURCES] = {
  linux: ['tapwarden-desktop', 'resources'],
  win32: ['Tapwarden.exe', 'resources'],
  darwin: ['Tapwarden.app/Contents/MacOS/Tapwarden', 'Tapwarden.app/Contents/Resources'],
}[process.platform];

const cleanUps = [];
test.afterEach(async () => {
  for (const cleanUp of cleanUps.splice(0).reverse()) await cleanUp();
});

async function pack(folder) {
  const args = ['--no-build', '--dir', `--config.directories.output=${folder}`];
  const env = { TAPWARDEN_HOME: folder, SCRCPY_SERVER_PATH: process.env.SCRCPY_SERVER_PATH };
  const packed = await start(process.execPath, [path.join(root, 'scripts/dist.js'), ...args], env).ended;
  expect(packed.code, packed.stdout + packed.stderr).toBe(0);
  const apps = readdirSync(folder).map((name) => path.join(folder, name));
  return apps.find((app) => existsSync(path.join(app, EXECUTABLE)));
}

/** Over Chromium's own protocol, because a fuse shuts the debugger by which Playwright drives Electron. */
async function openWindow(executable, env) {
  const flags = process.getuid?.() === 0 ? ['--no-sandbox'] : [];
  const app = start(executable, [...flags, '--remote-debugging-port=0'], env);
  cleanUps.push(() => app.stop('SIGKILL'));
  const portFile = path.join(env.TAPWARDEN_HOME, 'window', 'DevToolsActivePort');
  await expect.poll(() => existsSync(portFile) && readFileSync(portFile, 'utf8')).toMatch(/\n/);
  const port = parseInt(readFileSync(portFile, 'utf8'));
  const browser = await chromium.connectOverCDP(`http://127.0.0.1:${port}`, { noDefaults: true });
  const [context] = browser.contexts();
  return context.pages()[0] ?? context.waitForEvent('page');
}

test('the packed app runs a goal in its window and one through its command line', async () => {
  test.skip(
    lacks(
      'the packed app',
      "Electron's binary",
      'a display',
      'the official scrcpy server in SCRCPY_SERVER_PATH',
    ),
  );
  const cwd = awkwardFolder();
  cleanUps.push(() => rmSync(cwd, { recursive: true, force: true, maxRetries: 5 }));
  const app = await pack(cwd);
  const bin = path.join(app, RESOURCES, 'bin');

  const device = await startTestPhone();
  cleanUps.push(device.close);
  const pushed = [];
  device.intercept(/^CLASSPATH/, (name, service) => {
    pushed.push(device.phone.files.read(/CLASSPATH=(\S+)/.exec(name)[1]));
    return service;
  });
  const env = {
    ...device.env,
    TAPWARDEN_HOME: cwd,
    DBUS_SESSION_BUS_ADDRESS: 'unix:path=/nowhere',
    // No server is named and none can be downloaded, which leaves the app's own.
    SCRCPY_SERVER_PATH: '',
    SCRCPY_SERVER_URL: 'data:,',
  };

  const goal = 'open Settings, tap Display, turn on Dark theme';
  await typed(`tapwarden run "${goal}"`, { cwd, bin, env });
  expect(device.phone.state.settings['secure/ui_night_mode']).toBe('2');
  expect(device.phone.helper.isInstalled).toBe(true);
  expect(pushed[0]?.equals(readFileSync(process.env.SCRCPY_SERVER_PATH))).toBe(true);

  // The built-in phone draws with the native library and the fonts.
  await typed('tapwarden screenshot -d practice --out phone.png', { cwd, bin, env });
  expect(readFileSync(path.join(cwd, 'phone.png')).toString('latin1', 1, 4)).toBe('PNG');

  // playwright-core is loaded from the archive.
  if (!lacks('the browser device in the packed app', 'Chromium'))
    await typed('tapwarden ping -d browser', { cwd, bin, env });

  const cli = path.join(app, RESOURCES, 'app.asar/dist/cli/main.cjs');
  const server = start(path.join(app, EXECUTABLE), [cli, 'serve', '--json'], {
    ...env,
    ELECTRON_RUN_AS_NODE: '1',
  });
  cleanUps.push(server.stop);
  const { url } = JSON.parse(await server.firstLine());
  expect(await (await fetch(url)).text()).toContain('<title>Tapwarden</title>');
  await server.stop();

  const page = await openWindow(path.join(app, EXECUTABLE), env);
  // Its thread starts from inside the archive here too.
  await expect(page.getByRole('img', { name: "The device's screen" })).toBeVisible();
  await chooseTestPhone(page);
  await runGoal(page, 'turn off Dark theme');
  await approve(page, 'Tap the "Dark theme" switch');
  await expect.poll(() => device.phone.state.settings['secure/ui_night_mode']).toBe('1');
  await expect(outcome(page)).toContainText('Unverified');
});
