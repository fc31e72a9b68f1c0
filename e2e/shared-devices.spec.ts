import { expect } from '@playwright/test';
import path from 'node:path';
import { startCli } from '../testing/processes';
import { SERIAL } from '../testing/test-phone';
import { approve, runGoal, test } from './app';

test('a device that is shared with the window appears in the picker, and takes a goal', async ({ app }) => {
  app.device.withScrcpy();
  const page = await app.start();
  const settings = page.getByRole('dialog', { name: 'Settings' });
  const button = (name) => settings.getByRole('button', { name, exact: true });
  const shown = (name) => settings.getByRole('group', { name }).textContent();
  const openSettings = async () => {
    await page.getByRole('button', { name: 'Settings', exact: true }).click();
    await settings.getByRole('tab', { name: 'Sharing' }).click();
  };
  await openSettings();
  await settings.getByLabel('Port').fill('0');
  await settings.getByLabel('Accept shared devices').check();
  await settings.getByLabel("Device's name").fill('lab');
  await button('Create a token').click();
  const [url, token] = [
    (await shown("The lender's command")).split(' ').at(-1),
    await shown('The new token'),
  ];
  const env = {
    ...app.env,
    TAPWARDEN_HOME: path.join(app.env.TAPWARDEN_HOME, 'lender'),
    TAPWARDEN_SHARE_TOKEN: token,
  };
  const lender = startCli(['share', '-d', SERIAL, '--to', url], env, '', { cwd: app.env.TAPWARDEN_HOME });
  try {
    await expect(settings.getByRole('list', { name: 'Tokens' })).toContainText('(shared), connected');
    await button('Close').click();
    await page.getByRole('button', { name: /Choose a device/ }).click();
    await page.getByRole('menuitemradio', { name: /shared:lab/ }).click();
    await runGoal(page, 'open Settings');
    await approve(page, 'Open Settings');
    await expect.poll(() => app.device.page().app).toBe('com.android.settings');

    await openSettings();
    await button('Revoke shared:lab').click();
    expect(await lender.ended).toMatchObject({ code: 3, stdout: expect.stringContaining('In use by') });
  } finally {
    await lender.stop();
  }
});
