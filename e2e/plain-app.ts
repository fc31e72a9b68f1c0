import { test as base, chromium, expect } from '@playwright/test';
import { spawn } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { cleanEnv } from '../testing/processes';
import { find, lacks, root } from '../testing/requirements';
import { electronArgs } from './app';
import { printQuit, watchExit } from './electron-exit';

function launch(env, { driven = true } = {}) {
  const flags = [
    '-r',
    path.join(root, 'e2e/main-probe.cjs'),
    ...(driven ? ['--remote-debugging-port=0'] : []),
  ];
  const child = spawn(find["Electron's binary"](), [...flags, ...electronArgs], {
    env: { ...cleanEnv(), ...env },
    stdio: ['ignore', 'pipe', 'ignore', 'ipc'],
  });
  const ended = watchExit(child);
  const waiting = [];
  child.on('message', (answer) => waiting[answer.id](answer));

  /** Runs a function in the main process, which is given Electron's modules and `require`. */
  async function inMain(work, argument?) {
    const { result, error } = await Promise.race([
      new Promise((resolve) => child.send({ id: waiting.push(resolve) - 1, source: `(${work})`, argument })),
      ended.then(() => ({ error: 'The app has ended.' })),
    ]);
    if (error) throw new Error(error);
    return result;
  }

  const shown = () =>
    inMain(async ({ BrowserWindow }) => {
      while (!BrowserWindow.getAllWindows()[0]?.isVisible())
        await new Promise((again) => setTimeout(again, 5));
    });

  return {
    inMain,
    shown,
    async page() {
      await shown();
      const port = parseInt(readFileSync(path.join(env.TAPWARDEN_HOME, 'window/DevToolsActivePort'), 'utf8'));
      const browser = await chromium.connectOverCDP(`http://127.0.0.1:${port}`, { noDefaults: true });
      const [page] = browser.contexts()[0].pages();
      page.setDefaultTimeout(30_000);
      await expect(page.locator('.box').first()).toBeVisible();
      return page;
    },
    async close() {
      if (child.connected) await inMain(printQuit);
      child.kill();
      await ended;
    },
  };
}

/**
 * Starts the app as a person does. Playwright's own launcher switches Chromium's throttling off and has the page
 * believe that it is always seen, which spoils any measure of speed or of rest.
 */
export const test = base.extend({
  // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
  plain: async ({}, use) => {
    base.skip(lacks('the window in Electron', "Electron's binary", 'a display'));
    const home = mkdtempSync(path.join(os.tmpdir(), 'tapwarden-e2e-'));
    const closers = [];
    await use({
      home,
      /** Closes a phone or a model once the app has ended. */
      keep: (server) => (closers.push(server.close), server),
      launch(env = {}, options?) {
        const keychain = { DBUS_SESSION_BUS_ADDRESS: 'unix:path=/nowhere' };
        const app = launch({ TAPWARDEN_HOME: home, ...keychain, ...env }, options);
        closers.unshift(app.close);
        return app;
      },
    });
    for (const close of closers) await close();
    rmSync(home, { recursive: true, force: true, maxRetries: 5 });
  },
});

/** Asks the main process as the page does. */
export async function ask(page, method: string, params: unknown = null) {
  const { result, problem } = await page.evaluate((request) => window.tapwarden.request(request), {
    method,
    params,
  });
  if (problem) throw new Error(problem.message);
  return result;
}

/** The longest time, in ms, for which the main process could not run a timer during `work`. */
export async function longestBlock({ inMain }, work) {
  await inMain(async ({ require }) => {
    (globalThis.delays = require('node:perf_hooks').monitorEventLoopDelay({ resolution: 2 })).enable();
    // The monitor sees a block only between two of its ticks.
    await new Promise((resolve) => setTimeout(resolve, 10));
  });
  await work();
  return inMain(async () => {
    await new Promise((resolve) => setTimeout(resolve, 10));
    globalThis.delays.disable();
    return globalThis.delays.max / 1e6;
  });
}
