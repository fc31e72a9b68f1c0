import { createCanvas, loadImage } from '@napi-rs/canvas';
import { expect } from '@playwright/test';
import { mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { open } from 'node:fs/promises';
import path from 'node:path';
import { parseDump, screenOfDump } from '../electron/devices/android/hierarchy/dump-parser';
import { lineOf, RunWriter } from '../electron/runs/store/run-writer';
import { root } from '../testing/requirements';
import { chooseTestPhone, outcome, runGoal, test } from './app';

const CORPUS = path.join(root, '../shared/corpus/screens');

/** Real screens with their real screenshots, and no two pictures alike. */
async function writeLongRun(home: string, steps: number) {
  const names = readdirSync(CORPUS).flatMap((name) => (name.endsWith('.png') ? name.slice(0, -4) : []));
  const screens = await Promise.all(
    names.map(async (name) => {
      const picture = await loadImage(path.join(CORPUS, `${name}.png`));
      const canvas = createCanvas(picture.width, picture.height);
      canvas.getContext('2d').drawImage(picture, 0, 0);
      return {
        screen: screenOfDump(parseDump(readFileSync(path.join(CORPUS, `${name}.xml`)))),
        png: await canvas.encode('png'),
      };
    }),
  );
  const device = { id: 'bench', name: 'Bench', simulated: true };
  const folder = path.join(home, 'runs', 'long');
  mkdirSync(folder, { recursive: true });
  const nothing = async () => undefined;
  const start = {
    type: 'run_started',
    format: 1,
    id: 'long',
    kind: 'goal',
    goal: 'A long run',
    device,
    at: new Date().toISOString(),
  };
  const log = await open(path.join(folder, 'events.jsonl'), 'ax');
  await log.appendFile(lineOf(start));
  const run = new RunWriter(start, folder, log, nothing, { any: false }, nothing);
  for (let step = 0; step <= steps; step++) {
    if (step > 0) {
      const action = { action: 'tap', index: 1 };
      const prompt = await run.attach([{ role: 'user', content: `Step ${step} `.repeat(500) }]);
      await run.record({ type: 'model_replied', prompt, reply: JSON.stringify(action), ms: 1 });
      const think = 'The next row is the one that the goal names, so it is tapped now.';
      await run.record({
        type: 'proposed',
        step,
        by: 'planner',
        action,
        words: `Tap row ${step}`,
        think,
        needsDecision: false,
      });
      await run.record({ type: 'decided', step, approved: true, by: 'policy' });
      await run.record({ type: 'action_started', step });
      await run.record({
        type: 'action_finished',
        step,
        ok: true,
        message: 'It changed.',
        path: [{ x: 90, y: 400 }],
      });
    }
    const { screen, png } = screens[step % screens.length];
    // Bytes after a PNG's end change its hash, so that nothing can be served from a cache.
    await run.recordFrame({
      screen: { ...screen, window: `${step}` },
      image: Buffer.concat([png, Buffer.from(`${step}`)]),
    });
  }
  await run.end({ outcome: 'unverified', reason: '' });
}

/** In the page: from `act` until the step's words and both its new pictures are decoded and painted. */
async function timeUntilShown({ words, act }) {
  const started = performance.now();
  if (act === 'open')
    [...document.querySelectorAll<HTMLElement>('main *')]
      .findLast((each) => each.textContent === 'A long run')
      .click();
  else
    document.body.dispatchEvent(
      new KeyboardEvent('keydown', { key: 'ArrowRight', code: 'ArrowRight', bubbles: true }),
    );
  const isShown = () =>
    document.querySelector('.facts strong')?.textContent === words &&
    document.querySelectorAll('.screen-pair figure[aria-busy=false] canvas').length === 2;
  do await new Promise(requestAnimationFrame);
  while (!isShown() && performance.now() - started < 10_000);
  if (!isShown())
    throw new Error(`"${words}" was not shown: ${document.querySelector('main').innerText.slice(0, 600)}`);
  await new Promise((painted) => setTimeout(painted));
  const ms = performance.now() - started;
  document.body.dispatchEvent(
    new KeyboardEvent('keyup', { key: 'ArrowRight', code: 'ArrowRight', bubbles: true }),
  );
  return ms;
}

test('a run of 1,000 steps opens and steps', async ({ app }) => {
  await writeLongRun(app.env.TAPWARDEN_HOME, 1000);
  const page = await app.start();
  await page.getByRole('button', { name: 'Runs' }).click();
  await page.getByText('A long run').waitFor();
  const opening = await page.evaluate(timeUntilShown, { words: 'Tap row 1', act: 'open' });
  const times = [];
  for (let step = 2; step <= 201; step++) {
    await page.waitForTimeout(200);
    times.push(await page.evaluate(timeUntilShown, { words: `Tap row ${step}`, act: 'step' }));
  }
  times.sort((a, b) => a - b);
  console.table({
    ms: {
      opening,
      'step, median': times[99],
      'step, 95th percentile': times[189],
      'step, slowest': times[199],
    },
  });
  expect(opening).toBeLessThan(1000);
  expect(times[99]).toBeLessThan(50);
});

test('memory during a long live run', async ({ app }) => {
  const MARKS = [100, 300, 500];
  const rows = {};
  let step = 0;
  const model = await app.model([
    async () => {
      if (MARKS.includes(step)) rows[`step ${step}`] = await measure();
      return step++ < MARKS.at(-1)
        ? { action: 'type', id: 'email', text: `${step}@example.com`, clear: true }
        : { action: 'done', success: true };
    },
  ]);
  app.device.open('com.example.shop');
  const page = await app.start({ ...model.env, MAX_STEPS: '1000' });
  const inspector = await page.context().newCDPSession(page);
  const megabytes = (bytes) => Math.round(bytes / 1e5) / 10;
  async function measure() {
    const { heapUsed, external, rss } = await app.electron.evaluate(async () => {
      const { require } = process.mainModule;
      require('node:v8').setFlagsFromString('--expose-gc');
      require('node:vm').runInNewContext('gc')();
      return process.memoryUsage();
    });
    await inspector.send('HeapProfiler.collectGarbage');
    const { usedSize } = await inspector.send('Runtime.getHeapUsage');
    return {
      'main, heap': megabytes(heapUsed),
      'main, buffers': megabytes(external),
      'main, resident': megabytes(rss),
      'window, heap': megabytes(usedSize),
      'window, nodes': (await inspector.send('Memory.getDOMCounters')).nodes,
    };
  }
  await chooseTestPhone(page);
  await page.getByRole('combobox', { name: 'When to ask' }).selectOption('never');
  await runGoal(page, 'Try many addresses');
  await expect(outcome(page)).toContainText('Unverified', { timeout: 25 * 60_000 });
  console.table(rows);
  const [first, last] = [MARKS[0], MARKS.at(-1)].map((mark) => rows[`step ${mark}`]);
  for (const measured of ['main, heap', 'window, heap'])
    expect(last[measured] - first[measured]).toBeLessThan(3);
});
