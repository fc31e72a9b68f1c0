import { chromium, expect } from '@playwright/test';
import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { find, lacks } from '../testing/requirements';
import { chooseTestPhone, outcome, runGoal, test } from './app';

const NOTE = 'Empty <img src=x onerror=alert(1)> code, cc @everyone';
const FRAME = 'com.example.shop.cart.PromoCode.parse(PromoCode.kt:14)';

test("the shop's crash is found, compared with a good run, exported, and opened elsewhere", async ({
  app,
}) => {
  test.skip(lacks('the HTML report in a browser', 'Chromium'));
  const openShop = () => {
    app.device.phone.state.appData['com.example.shop'] = { signedIn: true, cart: ['Desk Lamp'], orders: [] };
    app.device.open('com.example.shop');
  };
  writeFileSync(path.join(app.env.TAPWARDEN_HOME, 'settings.json'), JSON.stringify({ video: true }));
  openShop();
  let page = await app.start();
  await chooseTestPhone(page);
  await page.getByRole('combobox', { name: 'When to ask' }).selectOption('never');
  await runGoal(page, 'tap Cart, type SAVE10 into Promo code, tap Apply code, check that "Total" is visible');
  await expect(outcome(page)).toContainText('Passed');
  openShop();
  await runGoal(page, 'tap Cart, tap Apply code, check that "Total" is visible');
  await expect(outcome(page)).toContainText('com.example.shop crashed: java.lang.StringIndexOutOfBounds');
  await outcome(page).getByRole('button', { name: 'Review' }).click();

  const expectTheCrash = async () => {
    const step = page.getByRole('listbox', { name: 'Action log' }).getByRole('option', { selected: true });
    await expect(step).toContainText(/^2 Tap "Apply code".*crashed/);
    await expect(page.getByRole('region', { name: 'Crash' })).toContainText(FRAME);
    await expect(page.getByRole('figure', { name: 'After' }).getByRole('img')).toBeVisible();
  };
  await expectTheCrash();
  await page.getByLabel('Note on this step').fill(NOTE);
  await page.getByRole('button', { name: 'Log', exact: true }).click();
  const log = page.getByRole('group', { name: 'Device log' });
  await expect(log).toContainText('FATAL EXCEPTION');
  await page.getByLabel('Filter the log').fill('promocode -fragment');
  await expect(log.getByRole('paragraph')).toHaveText([/PromoCode.parse/]);
  await page.getByRole('button', { name: 'Video' }).click();
  await expect
    .poll(() => page.getByLabel('Video of the run').evaluate((video) => video.videoWidth))
    .toBeGreaterThan(0);
  expect(await page.getByLabel('Video of the run').evaluate((video) => video.duration)).toBeLessThan(120);

  await page.getByRole('button', { name: 'Compare' }).click();
  await page
    .getByRole('listbox', { name: 'Other runs' })
    .getByRole('option', { name: /SAVE10/ })
    .click();
  await expect(page.getByRole('status', { name: 'Comparison' })).toContainText(/step 2/i);
  const aligned = page
    .getByRole('listbox', { name: 'Aligned steps' })
    .getByRole('option', { selected: true });
  await expect(aligned).toContainText('SAVE10');
  await page.keyboard.press('n');
  await expect(aligned).toContainText(/Apply code.*Apply code/);
  await expect(page.getByRole('region', { name: 'Run A' })).toContainText('crashed');
  await expect(page.getByRole('region', { name: 'Element differences' })).toContainText(
    'Shop keeps stopping',
  );
  await expect(page.getByRole('region', { name: 'Pixel difference' }).getByRole('img')).toBeVisible();
  await page.keyboard.press('Escape');

  const exportAs = async (format: string, name: string) => {
    const file = path.join(app.env.TAPWARDEN_HOME, name);
    // A test cannot click in the system's own dialog.
    await app.electron.evaluate(({ dialog }, filePath) => {
      dialog.showSaveDialog = async () => ({ canceled: false, filePath });
    }, file);
    await page.getByRole('button', { name: 'Export' }).click();
    await page.getByRole('menuitem', { name: format, exact: true }).click();
    await expect(page.getByRole('status', { name: 'Export or import' })).toContainText(name);
    return file;
  };
  const ticket = readFileSync(await exportAs('Markdown', 'bug.md'), 'utf8');
  expect(ticket).toMatch(/2\. Tap "Cart[^]*3\. Tap "Apply code[^]*PromoCode\.parse/);
  const [report, zip] = [await exportAs('HTML report', 'bug.html'), await exportAs('Zip', 'bug é.zip')];

  const browser = await chromium.launch({ executablePath: find.Chromium() });
  const tab = await browser.newPage({ offline: true });
  const trouble = [];
  tab.on('request', (request) => /^(file|data):/.test(request.url()) || trouble.push(request.url()));
  tab.on('console', (message) => trouble.push(message.text()));
  tab.on('dialog', (dialog) => trouble.push(dialog.message()));
  await tab.goto(pathToFileURL(report).href);
  for (const text of [FRAME, NOTE, 'Android', 'simulated'])
    await expect(tab.locator('body')).toContainText(text);
  await expect(tab.locator('#step-2 circle.finger')).toBeVisible();
  expect(
    await tab
      .locator('#step-2 svg[role=img]')
      .first()
      .evaluate((shown) => getComputedStyle(shown).backgroundImage),
  ).toContain('data:image/');
  await browser.close();
  expect(trouble).toEqual([]);

  page = await app.start({ TAPWARDEN_HOME: path.join(app.env.TAPWARDEN_HOME, 'a developer') });
  await page.getByRole('button', { name: 'Runs' }).click();
  await expect(page.getByText('No runs yet')).toBeVisible();
  const [chooser] = await Promise.all([
    page.waitForEvent('filechooser'),
    page.getByRole('button', { name: 'Import' }).first().click(),
  ]);
  await chooser.setFiles(zip);
  await expectTheCrash();
  await expect(page.getByLabel('Note on this step')).toHaveValue(NOTE);
});
