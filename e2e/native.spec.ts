import { expect } from '@playwright/test';
import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { enablePortal } from '../testing/portals';
import { start, startCli } from '../testing/processes';
import { answerDialogs, awaitProposal, chooseTestPhone, electronArgs, proposal, runGoal, test } from './app';

const onWindow = (app, method: string, ...args) =>
  app.electron.evaluate(
    ({ BrowserWindow }, [method, args]) => BrowserWindow.getAllWindows()[0][method](...args),
    [method, args],
  );
const chooseInMenu = (app, id: string) =>
  app.electron.evaluate(({ Menu }, id) => Menu.getApplicationMenu().getMenuItemById(id).click(), id);
const asked = (app) => app.electron.evaluate(() => globalThis.asked);
const logOf = (app) => readFileSync(path.join(app.env.TAPWARDEN_HOME, 'logs', 'tapwarden-1.log'), 'utf8');

/** Playwright lets go of a page that has crashed, so the one that comes back is reached through the main process. */
const inPage = (app, script: string) =>
  app.electron.evaluate(({ BrowserWindow }, script) => {
    const { webContents } = BrowserWindow.getAllWindows()[0];
    return webContents.isCrashed() || webContents.isLoading() ? '' : webContents.executeJavaScript(script);
  }, script);
const PROPOSAL = `document.querySelector('[aria-label="Proposal"]')`;

async function crashPage(app) {
  await app.electron.evaluate(({ BrowserWindow }) => {
    const { webContents } = BrowserWindow.getAllWindows()[0];
    process.kill(webContents.getOSProcessId(), 'SIGKILL');
    return new Promise((resolve) => webContents.once('render-process-gone', () => resolve()));
  });
}

test('a run outlives crashes of the page, and closing asks and then restores the phone', async ({ app }) => {
  const { device, env } = app;
  const { phone } = device;
  const netLog = path.join(env.TAPWARDEN_HOME, 'net.json');
  writeFileSync(path.join(env.TAPWARDEN_HOME, 'settings.json'), '{"video": true}');
  enablePortal(device);
  device.open('com.example.shop');
  const model = await app.model([
    { action: 'tap', id: 'email' },
    { action: 'type', text: 'Grüße' },
  ]);
  const page = await app.start({ ...model.env, NODE_DEBUG: 'net' }, [`--log-net-log=${netLog}`]);
  let nodeSaid = '';
  app.electron.process().stderr.on('data', (data) => (nodeSaid += data));
  await chooseTestPhone(page);
  const before = { ...phone.state.settings, 'portal/overlay': '1' };
  await runGoal(page, 'Write a private greeting');
  await expect(proposal(page)).toContainText('Email');
  await page.evaluate(() => void setTimeout(() => null['a private word']));
  await expect.poll(() => logOf(app)).toContain('The page: TypeError: Cannot read properties of null');
  await expect.poll(() => app.complaints.splice(0)).toEqual([expect.stringContaining('a private word')]);

  await answerDialogs(app.electron, 1);
  await onWindow(app, 'close');
  expect(await asked(app)).toEqual(['Stop the run and quit?']);

  await answerDialogs(app.electron, 0);
  for (const questions of [1, 1, 2]) {
    await crashPage(app);
    await expect.poll(() => inPage(app, `${PROPOSAL}?.textContent ?? ''`)).toContain('Email');
    expect(await asked(app)).toHaveLength(questions);
  }
  expect(device.touches).toEqual([]);

  // The phone stalls with the keyboard borrowed, the overlay hidden and a video being recorded.
  const approve = () =>
    inPage(
      app,
      `[...${PROPOSAL}.querySelectorAll('button')].find((b) => /^Approve/.test(b.textContent)).click()`,
    );
  await approve();
  await expect.poll(() => inPage(app, `${PROPOSAL}?.textContent ?? ''`)).toContain('Grüße');
  const stalled = device.hang(/^input tap/);
  await approve();
  await expect.poll(() => stalled.started).toBe(true);
  expect(phone.state.settings['secure/default_input_method']).not.toBe(before['secure/default_input_method']);
  expect(phone.state.settings['portal/overlay']).toBe('0');

  await onWindow(app, 'close');
  expect(await app.exited).toEqual([0, null]);
  expect(phone.state.settings).toMatchObject(before);
  expect(phone.state.settings).not.toHaveProperty(['secure/tapwarden_borrowed_keyboard']);
  expect((await device.shell('ls /data/local/tmp')).stdout).toBe('');
  expect(logOf(app)).toMatch(/page is gone[^]*ended: stopped[^]*window is closed/);
  expect(logOf(app)).not.toMatch(/private|Grüße|Email/);

  const hosts = [...nodeSaid.matchAll(/host: '(.*?)'/g)].map(([, host]) => host);
  expect(new Set(hosts)).toEqual(new Set(['127.0.0.1']));
  const chromiumSaid = readFileSync(netLog, 'utf8');
  expect(chromiumSaid).toContain('"events"');
  expect(chromiumSaid.split('"events"')[1].match(/(https?|wss?):\/\/[^"]*/g)).toBeNull();
});

test('there is one window, which keeps its place, and ends tidily on a signal or a fault', async ({
  app,
}) => {
  writeFileSync(path.join(app.env.TAPWARDEN_HOME, 'settings.json'), '{"theme": "dark"}');
  const page = await app.start();
  expect(await onWindow(app, 'getBackgroundColor')).toBe('#0E1014');

  await onWindow(app, 'hide');
  const binary = await app.electron.evaluate(() => process.execPath);
  expect((await start(binary, electronArgs, app.env).ended).code).toBe(0);
  await expect.poll(() => onWindow(app, 'isVisible')).toBe(true);

  await chooseInMenu(app, 'copy-diagnostics');
  await expect
    .poll(() => app.electron.evaluate(({ clipboard }) => clipboard.readText()))
    .toContain('opens its window');
  await chooseInMenu(app, 'show-runs');
  await expect(page.getByText('No runs yet')).toBeVisible();
  await chooseInMenu(app, 'new-goal');

  await app.electron.evaluate(({ app }) => {
    const value = { setBadge: (text) => (globalThis.badge = text), bounce: () => 0 };
    Object.defineProperty(app, 'dock', { value });
  });
  await runGoal(page, 'open Settings');
  await awaitProposal(page, 'Open Settings');
  await expect.poll(() => app.electron.evaluate(() => globalThis.badge)).toBe('!');
  await onWindow(app, 'setPosition', 60, 40);
  await answerDialogs(app.electron);
  // Windows has no signals, and `kill` ends a process at once.
  if (process.platform === 'win32') await app.electron.evaluate(() => void process.emit('SIGTERM'));
  else app.electron.process().kill('SIGTERM');
  expect(await app.exited).toEqual([0, null]);
  expect(logOf(app)).toContain('ended: stopped');

  await app.start();
  expect(await onWindow(app, 'getPosition')).toEqual([60, 40]);
  await answerDialogs(app.electron, 0);
  await app.electron.evaluate(() => void setTimeout(() => Promise.reject(new RangeError('Out of range'))));
  expect(await app.exited).toEqual([1, null]);
  const { stdout } = await startCli(['diagnostics'], app.env).ended;
  expect(stdout).toMatch(/Uncaught: RangeError: Out of range\n +at [^]*window is closed/);
});
