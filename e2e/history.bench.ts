import { expect } from '@playwright/test';
import path from 'node:path';
import { textOfSuiteLog } from '../electron/runs/suites/suite-log';
import { suiteLog } from '../testing/suite-logs';
import { writeFiles } from '../testing/write-files';
import { test } from './app';

const TARGET_MS = 1000;

const triesOf = (test: number, build: number) =>
  [['failed'], ['failed', 'passed']][(test * 7 + build) % 40] ?? ['passed'];
const frame = { tree: `${'a'.repeat(64)}.json`, image: `${'b'.repeat(64)}.png` };
const results = (build: number, variants) =>
  Array.from({ length: 500 }, (_, test) =>
    variants.map((variant) => [
      { test: `C${test}`, caseId: `C${test}`, name: `Check the cart with item ${test}`, ...variant },
      ...triesOf(test, build).map((outcome) => ({ outcome, frame, seconds: 2 + ((test + build) % 9) })),
    ]),
  ).flat();

test('opens a suite run of 2,000 results, and the history of 500 tests over 100 builds', async ({ app }) => {
  const devices = ['a', 'b', 'c', 'd'].map((device) => ({ device }));
  const logs = Array.from({ length: 100 }, (_, build) =>
    suiteLog(build, results(build, build === 99 ? devices : [{}]), {
      version: `1.${build}`,
      options: { eachDevice: build === 99 },
    }),
  );
  writeFiles(
    path.join(app.env.TAPWARDEN_HOME, 'suites'),
    Object.fromEntries(logs.map((log) => [`${log.header.id}.jsonl`, textOfSuiteLog(log)])),
  );
  let page = await app.start();
  /** From the click until the next frame after the rows are there. */
  async function timed(name: string, control, text: string) {
    const ms = await control.evaluate(async (element, wanted) => {
      const started = performance.now();
      element.click();
      do await new Promise(requestAnimationFrame);
      while (!document.querySelector('main').textContent.includes(wanted));
      await new Promise(requestAnimationFrame);
      return performance.now() - started;
    }, text);
    console.log(`${name}: ${ms.toFixed(0)} ms`);
    expect.soft(ms).toBeLessThan(TARGET_MS);
  }
  const button = (name) => page.getByRole('button', { name, exact: true });
  await timed('The list of 100 suite runs, first opening', button('Suites'), 'shop 1.99');
  await timed('History', button('History'), 'Results in 100 builds');
  page = await app.start();
  await page.evaluate(() => {
    const { state } = history;
    history.replaceState({ ...state, suites: { tab: 'history' } }, '');
    dispatchEvent(new PopStateEvent('popstate', { state: history.state }));
  });
  await timed('History, first opening', button('Suites'), 'Results in 100 builds');
  await timed('Release page', button('Release'), 'New failures');
  await button('Suite runs').click();
  await timed(
    'A suite run of 2,000 results',
    page.getByRole('row', { name: /shop 1.99/ }).getByRole('button'),
    'Hide passed tests',
  );
  await expect(page.getByRole('table', { name: 'Results' })).toHaveAttribute('aria-rowcount', '501');
});
