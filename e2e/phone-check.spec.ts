import { expect } from '@playwright/test';
import { readFileSync } from 'node:fs';
import { chooseTestPhone, test } from './app';

test('the helper is announced once, a phone is marked as dedicated, tested and cleaned up', async ({
  app,
}) => {
  const { phone, commands } = app.device;
  const page = await app.start();
  await chooseTestPhone(page);
  await expect(page.getByText('Installed the snapshot helper')).toBeVisible();
  await page.getByRole('button', { name: 'Dismiss the message' }).click();
  await page.getByRole('button', { name: 'snapshot helper (one-shot)' }).click();
  const dialog = page.getByRole('dialog');
  await expect(dialog.getByRole('list', { name: 'Findings' })).toContainText('opens no port');
  expect(commands.join()).not.toContain('sessionPort');

  const dedicated = dialog.getByLabel('This is a dedicated test phone');
  await dedicated.click();
  await expect(dialog.getByRole('list', { name: 'Findings' })).toContainText('session mode');
  await dialog.getByRole('button', { name: 'Run the self-test' }).dblclick();
  await expect(dialog.getByRole('status')).toContainText('0 failed', { timeout: 60_000 });
  const report = JSON.parse(readFileSync(await dialog.locator('.report-path code').innerText(), 'utf8'));
  expect(report.results).toContainEqual(
    expect.objectContaining({ check: 'tap', method: 'snapshot helper', status: 'ok' }),
  );
  expect(commands.filter((command) => command.includes('APP_SEARCH_SETTINGS'))).toHaveLength(1);

  await dedicated.click();
  await expect(dialog.getByRole('status')).toContainText('no longer marked');
  expect(phone.helper.isRunning).toBe(false);
  await dialog.getByRole('button', { name: 'Remove what Tapwarden installed' }).click();
  await expect(dialog.getByRole('status')).toContainText('Removed 1 app');
  expect(phone.helper.isInstalled).toBe(false);
});
