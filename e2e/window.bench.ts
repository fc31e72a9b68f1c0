import { expect } from '@playwright/test';
import { mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { median, rounded, verdict } from '../testing/bench/figures';
import { daysAgo, saveRun } from '../testing/saved-runs';
import { startScriptedModel } from '../testing/scripted-model';
import { startTestPhone } from '../testing/test-phone';
import { idle, outcome, runGoal } from './app';
import { longestBlock, test } from './plain-app';
import { putAway, usedWindow } from './resting';

const [LAUNCHES, USABLE_MS, BLOCK_MS, RUNS, REST_MS] = [5, 1500, 50, 5000, 11_000];

const under = (target: number, measure: string, ms: number) => ({
  measure,
  target: `under ${target} ms`,
  result: `${rounded(ms)} ms`,
  verdict: verdict(ms < target),
});

/** In the page: the times of the first frames that show the goal box, and the phone's picture with its elements. */
async function whenUsable() {
  const painted = async (isThere) => {
    while (!isThere()) await new Promise(requestAnimationFrame);
    await new Promise((next) => requestAnimationFrame(() => setTimeout(next)));
    return Date.now();
  };
  return Promise.all([
    painted(() => document.querySelector('textarea[aria-label=Goal]:enabled')),
    painted(() => document.querySelector('.box') && document.querySelector('.phone img')?.naturalWidth),
  ]);
}

test('from launch to a usable window', async ({ plain }) => {
  const adb = plain.keep(await startTestPhone());
  adb.setState(undefined);
  const times = { 'First launch': [], 'Later launch': [] };
  for (let round = 0; round < LAUNCHES; round++) {
    for (const each of Object.values(times)) {
      const launched = Date.now();
      const app = plain.launch(
        { ...adb.env, TAPWARDEN_HOME: path.join(plain.home, `${round}`) },
        { driven: false },
      );
      await app.shown();
      const moments = await app.inMain(
        ({ BrowserWindow }, source) => BrowserWindow.getAllWindows()[0].webContents.executeJavaScript(source),
        `(${whenUsable})()`,
      );
      each.push(moments.map((moment) => moment - launched));
      await app.close();
    }
  }
  console.table(
    Object.entries(times).flatMap(([launch, each]) =>
      ['a goal can be typed', "the practice phone's screen is shown"].map((what, at) =>
        under(USABLE_MS, `${launch}, until ${what}`, median(each.map((moments) => moments[at]))),
      ),
    ),
  );
});

const FLOW = `appId: com.android.contacts
---
- launchApp
- evalScript: \${output.sum = [...Array(5e5).keys()].reduce((a, b) => a + b)}
- assertTrue: \${output.sum > 0}
- assertVisible: Bak.*
- tapOn: Search.*
- inputText: \${'a'.repeat(23)}
# It backtracks for some hundreds of milliseconds on what was just typed.
- assertVisible: (a+)+b|a+
- inputRandomEmail
`;

test("the longest block of the main process in a day's work", async ({ plain }) => {
  const { home } = plain;
  for (let number = 0; number < RUNS; number++)
    saveRun(home, `old-${number}`, { at: daysAgo(1 + number / 20), steps: 3 + (number % 5) });
  saveRun(home, 'long', { at: daysAgo(0.5), steps: 1000 });
  mkdirSync(path.join(home, 'flows'));
  writeFileSync(path.join(home, 'flows/scripts.yaml'), FLOW);
  const done = { action: 'done', success: true };
  const visit = (page) => [
    { action: 'launch', package: 'com.android.settings' },
    { action: 'tap', text: page },
    { action: 'home' },
    done,
  ];
  const model = plain.keep(await startScriptedModel([...visit('Display'), ...visit('Network & internet')]));
  const adb = plain.keep(await startTestPhone());
  writeFileSync(path.join(home, 'settings.json'), JSON.stringify({ video: true }));
  const app = plain.launch({ ...adb.env, ...model.env, VISION_MODE: 'always' });
  const page = await app.page();
  const button = (name) => page.getByRole('button', { name, exact: true });
  const grid = page.getByRole('grid', { name: 'Saved runs' });
  const notice = page.getByRole('status', { name: 'Export or import' });

  const day = {
    async 'Two goals with a model that sees, live video and a recording'() {
      await expect(page.getByRole('img', { name: 'Live video' })).toBeVisible();
      await page.getByRole('combobox', { name: 'When to ask' }).selectOption('never');
      for (const goal of ['Look at the display', 'Look at the network']) {
        await idle(page);
        await runGoal(page, goal);
        await expect(outcome(page)).toBeHidden();
        await expect(outcome(page)).toContainText('Unverified', { timeout: 30_000 });
      }
      expect(model.requests.filter(({ image }) => image)).toHaveLength(8);
    },
    async 'A flow with scripts and a slow pattern'() {
      await button('Tests').click();
      await button('Run all').click();
      await expect(page.getByRole('status', { name: 'Rate' })).toHaveText('passed 1 of 1', {
        timeout: 30_000,
      });
    },
    async [`Listing ${RUNS} runs for the first time`]() {
      await button('Runs').click();
      await expect(grid).toHaveAttribute('aria-rowcount', `${RUNS + 5}`, { timeout: 60_000 });
    },
    async 'Opening a run of 1,000 steps, and listing again'() {
      await grid.getByRole('row', { name: /Goal of long/ }).click();
      await expect(page.getByRole('listbox', { name: 'Action log' })).toContainText('Item 1');
      await button('All runs').click();
      await grid.getByRole('row', { name: /Look at the network/ }).click();
      await expect(page.getByRole('figure', { name: 'After' }).getByRole('img')).toBeVisible();
    },
    async 'Comparing two runs'() {
      await button('Compare').click();
      await page.getByRole('option', { name: /Look at the display/ }).click();
      await expect(page.getByRole('region', { name: 'Pixel difference' }).getByRole('img')).toBeVisible();
      await page.keyboard.press('Escape');
    },
    async 'Exporting as Markdown, HTML and a zip'() {
      for (const [format, name] of Object.entries({
        Markdown: 'run.md',
        'HTML report': 'run.html',
        Zip: 'run.zip',
      })) {
        await app.inMain(
          ({ dialog }, filePath) => {
            dialog.showSaveDialog = async () => ({ canceled: false, filePath });
          },
          path.join(home, name),
        );
        await button('Export').click();
        await page.getByRole('menuitem', { name: format, exact: true }).click();
        await expect(notice).toContainText(name);
      }
    },
    async 'Deleting that run, and importing the zip'() {
      await button('Delete').click();
      const [chooser] = await Promise.all([page.waitForEvent('filechooser'), button('Import').click()]);
      await chooser.setFiles(path.join(home, 'run.zip'));
      await expect(page.getByRole('figure', { name: 'After' }).getByRole('img')).toBeVisible();
    },
  };
  const rows = [];
  for (const [name, work] of Object.entries(day))
    rows.push(under(BLOCK_MS, `Longest block: ${name}`, await longestBlock(app, work)));
  console.table(rows);
});

test('an idle, hidden window', async ({ plain }) => {
  const used = await usedWindow(plain);
  const { app, page, traffic } = used;
  const inspector = await page.context().newCDPSession(page);
  await inspector.send('Performance.enable');
  const how = await putAway(used);
  const read = async () => {
    const { metrics } = await inspector.send('Performance.getMetrics');
    const { user, system } = await app.inMain(() => process.cpuUsage());
    const script = metrics.find(({ name }) => name === 'ScriptDuration').value * 1000;
    return { ...traffic, script, cpu: (user + system) / 1000 };
  };
  const before = await read();
  await sleep(REST_MS);
  const after = await read();
  const row = (what, key, unit, most) => ({
    measure: `Idle and ${how} for ${REST_MS / 1000} s: ${what}`,
    target: most === 0 ? 'none' : `under ${most}${unit}`,
    result: `${rounded(after[key] - before[key])}${unit}`,
    verdict: verdict(after[key] - before[key] <= most),
  });
  console.table([
    row('connections to adb', 'connections', '', 0),
    row('sent to adb', 'sent', ' bytes', 0),
    row('received from adb', 'received', ' bytes', 0),
    row("the page's scripts ran for", 'script', ' ms', 0),
    row('CPU time of the main process', 'cpu', ' ms', REST_MS / 100),
  ]);
});
