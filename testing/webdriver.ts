import path from 'node:path';
import { expect, onTestFinished } from 'vitest';
import which from 'which';
import { saveWebDriverDevice } from '../electron/services/webdriver-devices';
import { flowRig } from './flows';
import { installPeer } from './peers';
import { freePort, start } from './processes';
import { find } from './requirements';
import { tempFolder } from './rig';
import { IOS, startHub } from './webdriver-servers';
import { writeFiles } from './write-files';

export async function saveDevice(services, address: string, caps: object, more = {}) {
  const request = { name: 'lab', address, caps: JSON.stringify(caps), ...more };
  return (await saveWebDriverDevice(services, request, { signal: new AbortController().signal, lasts: true }))
    .id;
}

/** A rig with one saved WebDriver device. The server closes after the rig has ended its sessions. */
export async function webDriverRig(server, caps: object, { device = {}, ...options } = {}) {
  onTestFinished(server.close);
  const world = await flowRig(options);
  const id = await saveDevice(world.services, server.address, caps, device);
  const play = (app: string, commands: string, settings = {}) =>
    world.playFile(writeFiles(world.home, { 'flow.yaml': `appId: ${app}\n---\n${commands.trim()}\n` }), {
      device: id,
      ...settings,
    });
  return { ...world, id, server, play };
}

export const iphoneRig = async ({ caps = {}, slots = 1, ...options } = {}) =>
  webDriverRig(await startHub({ slots }), { ...IOS, ...caps }, options);

/** Starts a program that serves WebDriver on the port that `argsFor` is given. */
export async function startServerProgram(program: string, argsFor: (port: number) => string[], env = {}) {
  const port = await freePort();
  const [running, address] = [start(program, argsFor(port), env), `http://127.0.0.1:${port}`];
  await expect
    .poll(
      () =>
        fetch(`${address}/status`).then(
          ({ ok }) => ok,
          () => false,
        ),
      { timeout: 50_000, interval: 100 },
    )
    .toBe(true);
  return { address, close: () => running.stop() };
}

export const startChromeDriver = () =>
  startServerProgram(which.sync('chromedriver'), (port) => [`--port=${port}`]);

export const chromeCaps = (...args: string[]) => ({
  browserName: 'chrome',
  'goog:chromeOptions': {
    binary: find.Chromium(),
    args: [
      '--headless',
      '--window-size=1280,860',
      ...(process.getuid?.() === 0 ? ['--no-sandbox'] : []),
      '--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup',
      ...args,
    ],
  },
});

export const SHOP_SIGN_IN = `
- launchApp: {clearState: true}
- tapOn: Email
- inputText: demo@example.com
- tapOn: Password
- inputText: practice
- hideKeyboard
- tapOn: Sign in`;

/** A field under 300,380 and a button, in the fake driver's own dialect. */
const FAKE_APP = `<app width="400" height="852"><MockInputField id="note" focused="true" left="0" top="300" width="400" height="200"/>
  <MockButton left="0" top="0" width="100" height="50">Save</MockButton></app>`;

/** The real Appium 3, with the fake driver of its own tests. npm installs it as that driver's peer. */
export async function startAppium() {
  const modules = path.join(await installPeer('@appium/fake-driver', '6.2.4'), '..', '..');
  const home = tempFolder();
  const app = writeFiles(home, { 'app.xml': FAKE_APP });
  const argsFor = (port) => [
    path.join(modules, 'appium/index.js'),
    '--address',
    '127.0.0.1',
    '--port',
    String(port),
    '--log-level',
    'error',
  ];
  const server = await startServerProgram(process.execPath, argsFor, { APPIUM_HOME: path.dirname(modules) });
  return { ...server, caps: { platformName: 'Fake', 'appium:automationName': 'Fake', 'appium:app': app } };
}
