import { readFileSync } from 'node:fs';
import path from 'node:path';
import { expect } from '@playwright/test';
import { chooseTestPhone, test } from './app';
import { auditorOf } from './audit';

test('an app is explored, steered and stopped, and its map gives a test and a report', async ({ app }) => {
  const page = await app.start();
  await chooseTestPhone(page);
  const { audit, faults } = await auditorOf(app, page);
  const button = (name, within = page) => within.getByRole('button', { name, exact: true });
  const dialog = page.getByRole('dialog');
  await button('Explore').click();
  await button('Explore an app…').click();
  await dialog.getByLabel('App under test').selectOption('com.example.trips');
  // A component's style overrides the base style of a row.
  await expect(dialog.locator('.app-under-test')).toHaveCSS('align-items', 'end');
  await dialog.getByLabel('Seed').fill('4');
  await dialog.getByLabel('Limit').fill('all night');
  await button('Explore', dialog).click();
  await expect(dialog.getByRole('alert')).toContainText('such as 8h');
  await dialog.getByLabel('Limit').fill('8h');
  await button('Explore', dialog).dblclick();

  await button('Watch').click();
  await expect(page.getByRole('heading', { name: 'Exploration' })).toBeVisible();
  await button('Take over').click();
  await expect(button('Take over')).toBeDisabled();
  await page.keyboard.press('p');
  await page.keyboard.press('5');
  await page.reload();
  const findings = page.getByRole('complementary', { name: 'Findings' });
  await expect(findings.getByRole('article')).toBeVisible({ timeout: 60_000 });
  await button('Stop').click();
  await expect(findings).toContainText('stopped before its limit');
  await expect(button('Watch')).toBeHidden();
  const map = page.getByRole('group', { name: 'Map of the app' });
  await audit('an exploration', map.getByText('1 crash'));

  const report = path.join(app.env.TAPWARDEN_HOME, 'report.html');
  await app.electron.evaluate(
    ({ dialog }, filePath) => (dialog.showSaveDialog = async () => ({ filePath })),
    report,
  );
  await button('Export the report').click();
  await expect(page.getByText('Saved', { exact: true })).toBeVisible();
  expect(readFileSync(report, 'utf8')).toContain('com.example.trips crashed');

  await map.getByRole('button').nth(1).click();
  const selected = page.getByRole('complementary', { name: 'Selected screen' });
  await expect(selected.getByRole('listitem').nth(1)).toContainText('Tap');
  await expect.poll(() => selected.locator('img').evaluate((image) => image.naturalWidth)).toBeGreaterThan(0);
  await button('Save as test', selected).first().click();
  await dialog.getByLabel('Name').fill('Second screen');
  await page.keyboard.press('Enter');
  await expect(page.getByRole('treeitem', { name: /Second screen/ })).toBeVisible();
  expect(readFileSync(path.join(app.env.TAPWARDEN_HOME, 'flows/second-screen.yaml'), 'utf8')).toMatch(
    /clearState: true[^]*tapOn[^]*assertVisible/,
  );

  await button('Explore').click();
  await button('Explorations').click();
  await expect(page.getByRole('region', { name: 'Explorations' }).getByRole('listitem')).toHaveCount(1);
  expect(faults).toEqual([]);
});
