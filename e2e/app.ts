import { _electron, test as base, chromium, expect } from '@playwright/test';
import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { cleanEnv, startCli } from '../testing/processes';
import { find, lacks, root } from '../testing/requirements';
import { startScriptedModel } from '../testing/scripted-model';
import { startTestPhone } from '../testing/test-phone';
import { printQuit, watchExit } from './electron-exit';

const SIZE = { width: 1280, height: 720 };

export const electronArgs = [...(process.getuid?.() === 0 ? ['--no-sandbox'] : []), root];

/** Answers the system's message boxes with that button, or never, and keeps their questions in `asked`. */
export const answerDialogs = (electron, response?: number) =>
  electron.evaluate(({ dialog }, response) => {
    globalThis.asked ??= [];
    dialog.showMessageBox = (...args) => {
      globalThis.asked.push(args.at(-1).message);
      return new Promise((resolve) => response !== undefined && resolve({ response }));
    };
  }, response);

async function openElectron(env, args) {
  const electron = await _electron.launch({
    args: [...args, ...electronArgs],
    env: { ...cleanEnv(), ...env },
    timeout: 30_000,
  });
  const child = electron.process();
  const exited = watchExit(child);
  const page = await electron.firstWindow();
  await electron.evaluate(printQuit);
  await electron.evaluate(
    ({ BrowserWindow }, { width, height }) => BrowserWindow.getAllWindows()[0].setContentSize(width, height),
    SIZE,
  );
  const close = async () => {
    // "Stop and quit", unless the test has ended the app itself.
    await answerDialogs(electron, 0).catch(() => undefined);
    await Promise.all([electron.close(), exited]);
    if (child.signalCode !== 'SIGKILL') return;
    // Electron had to be killed, but the app must have done its part.
    const logs = path.join(env.TAPWARDEN_HOME, 'logs');
    const log = readFileSync(path.join(logs, readdirSync(logs).sort().at(-1)), 'utf8');
    expect(log.trimEnd(), 'the app has closed its window and its runs').toMatch(/The window is closed$/);
  };
  return { page, electron, exited, close };
}

async function openBrowser(env) {
  const server = startCli(['serve', '--json'], env);
  const { url } = JSON.parse(await server.firstLine());
  const browser = await chromium.launch({ executablePath: find.Chromium() });
  const page = await browser.newPage({ viewport: SIZE });
  await page.goto(url);
  return { page, close: () => browser.close().then(() => server.stop()) };
}

/** A test runs in Electron. One that is tagged `@both` also runs through `tapwarden serve` in Chromium. */
export const test = base.extend({
  // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
  app: async ({}, use, { project }) => {
    const inElectron = project.name !== 'browser';
    base.skip(
      inElectron
        ? lacks('the window in Electron', "Electron's binary", 'a display')
        : lacks('the window through serve', 'Chromium'),
    );
    const home = mkdtempSync(path.join(os.tmpdir(), 'tapwarden-e2e-'));
    const device = await startTestPhone();
    // No keychain answers there, so a developer's own is left alone.
    const env = { TAPWARDEN_HOME: home, DBUS_SESSION_BUS_ADDRESS: 'unix:path=/nowhere', ...device.env };
    const complaints = [];
    let opened, model;

    const app = {
      device,
      env,
      inElectron,
      complaints,
      get electron() {
        return opened.electron;
      },
      /** Gives `[code, signal]` when the Electron that runs now has ended. */
      get exited() {
        return opened.exited;
      },
      model: async (replies, usage?) => (model = await startScriptedModel(replies, usage)),
      async close() {
        await opened?.close();
        opened = undefined;
      },
      /** Starts the app, closing it first if it is running. It opens the element list, unless `asNew` is set. */
      async start(extraEnv = {}, args = [], { asNew = false } = {}) {
        await app.close();
        opened = await (inElectron ? openElectron : openBrowser)({ ...env, ...extraEnv }, args);
        const { page } = opened;
        // The spinner is the only animation, and drawing it in software takes a seventh of the app's time.
        await page.emulateMedia({ reducedMotion: 'reduce' });
        page.on('pageerror', (error) => complaints.push(error.message));
        page.on('console', (message) => message.type() === 'error' && complaints.push(message.text()));
        // If the screen never shows, the failure has what the window says instead.
        const shown = async () =>
          (await page.locator('.box').count()) > 0 ? 'a screen' : page.locator('body').innerText();
        await expect.poll(shown).toBe('a screen');
        if (!asNew) await showElements(page);
        return page;
      },
    };
    await use(app);
    const heard = [...complaints];
    await opened?.close();
    await Promise.all([device.close(), model?.close()]);
    rmSync(home, { recursive: true, force: true, maxRetries: 5 });
    expect(heard).toEqual([]);
  },
});

export async function showElements(page) {
  const button = page.getByRole('button', { name: 'Element list' });
  if ((await button.getAttribute('aria-pressed')) === 'false') await button.dispatchEvent('click');
  await expect(page.getByRole('treeitem').first()).toBeVisible();
}

export async function chooseTestPhone(page) {
  await page.getByRole('button', { name: /Choose a device/ }).click();
  await page.getByRole('menuitemradio', { name: /test-phone/ }).click();
  await expect(page.locator('.box').first()).toBeVisible();
}

export const idle = (page) =>
  expect(page.getByRole('region', { name: 'Screen', exact: true })).toHaveAttribute('aria-busy', 'false');

export async function runGoal(page, goal: string) {
  await page.getByRole('textbox', { name: 'Goal' }).fill(goal);
  await page.getByRole('button', { name: 'Run', exact: true }).click();
}

export const proposal = (page) => page.getByRole('region', { name: 'Proposal' });
export const outcome = (page) => page.getByRole('status', { name: 'Outcome' });

export async function awaitProposal(page, words: string) {
  await expect(proposal(page).getByRole('heading')).toHaveText(words);
}

export async function approve(page, words: string) {
  await awaitProposal(page, words);
  await proposal(page).getByRole('button', { name: 'Approve' }).click();
}

/** A key or the palette approves only a proposal that there was time to read. */
export const waitToRead = (page) => page.waitForTimeout(550);

export async function approveByKey(page) {
  await waitToRead(page);
  await page.keyboard.press('a');
}
