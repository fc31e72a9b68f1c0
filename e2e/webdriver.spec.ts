import { expect } from '@playwright/test';
import { everythingIn } from '../testing/everything-in';
import { IOS, startHub } from '../testing/webdriver-servers';
import { approve, outcome, runGoal, test } from './app';

const KEY = 'k3y-0f-th3-cl0ud';

test('a rented iPhone has a session only when the person asks, with live video', async ({ app }) => {
  const [hub, page] = await Promise.all([startHub(), app.start()]);
  const button = (name) => page.getByRole('button', { name, exact: true });
  const dialog = page.getByRole('dialog');
  await page.getByRole('button', { name: /Choose a device/ }).click();
  await page.getByRole('menuitem', { name: 'Add a device' }).click();
  await dialog.getByLabel('Preset').selectOption('BrowserStack');
  await expect(dialog.getByLabel('Server address')).toHaveValue(/browserstack/);
  const fields = {
    'Device name': 'Lab',
    'Server address': hub.address,
    'User name': 'qa',
    'Access key': KEY,
    Capabilities: '{',
  };
  for (const [label, text] of Object.entries(fields)) await dialog.getByLabel(label).fill(text);
  await button('Save the device').click();
  await expect(dialog).toContainText('The capabilities are not JSON');
  await dialog.getByLabel('Capabilities').fill(JSON.stringify(IOS));
  await button('Save the device').dblclick();
  await expect(button('Start a session')).toBeEnabled();
  await page.reload();
  await expect(button('Start a session')).toBeEnabled();
  expect(hub.sent('POST session')).toEqual([]);

  await button('Start a session').dblclick();
  await expect(page.getByTitle('MJPEG', { exact: true })).toHaveText('Live');
  await page.locator('.box[title^=Shop]').click();
  await expect(page.locator('.box[title^=Email]')).toBeVisible();
  await expect(button('Back')).toBeHidden();
  await button('End the session').click();
  await expect(button('Start a session')).toBeEnabled();
  expect([hub.sent('POST session').length, hub.open()]).toEqual([1, 0]);

  await runGoal(page, 'open Settings, check that "Region" is visible');
  await expect(page.getByTitle('MJPEG', { exact: true })).toHaveText('Live');
  await approve(page, 'Open Settings');
  await expect(outcome(page)).toContainText('Passed');
  await expect(button('Start a session')).toBeEnabled();
  expect(hub.open()).toBe(0);

  await button('Start a session').click();
  await expect.poll(hub.open).toBe(1);
  await app.close();
  expect(hub.open()).toBe(0);
  expect(everythingIn(app.env.TAPWARDEN_HOME)).not.toContain(KEY);
  await hub.close();
});
