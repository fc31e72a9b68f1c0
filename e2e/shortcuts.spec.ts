import { expect } from '@playwright/test';
import { shortcuts } from '../renderer/ui/shortcuts';
import { test } from './app';

test('the keys that the sheet lists for everywhere and for the device do what it says', async ({ app }) => {
  const page = await app.start();
  const dialog = (text) => page.getByRole('dialog').getByText(text).first();
  const effects = {
    'Choose a device': () => expect(page.getByRole('menu')).toBeVisible(),
    Settings: () => expect(page.getByRole('tab', { name: 'Secrets' })).toBeVisible(),
    'This sheet': () => expect(dialog('Allow for this run')).toBeVisible(),
    'Run any action manually': () =>
      expect(page.getByRole('dialog').getByRole('option').first()).toBeVisible(),
    'Write a goal': () => expect(page.locator('#goal')).toBeFocused(),
  };
  const keysOf = (does) =>
    [...shortcuts.Everywhere, ...shortcuts.Device].find(([text]) => text === does).slice(1);

  const views = ['Device', 'Runs', 'Tests', 'Suites', 'Explore'];
  for (const [position, key] of [...keysOf(views.join(', ')).entries()].reverse()) {
    await page.keyboard.press(key);
    await expect(page.locator('header [aria-current=true]').first()).toContainText(views[position]);
  }
  for (const [does, expectEffect] of Object.entries(effects)) {
    await page.keyboard.press(keysOf(does)[0].replace('comma', ','));
    await expectEffect();
    await page.keyboard.press('Escape');
    await expect(page.getByRole('dialog').or(page.getByRole('menu'))).toHaveCount(0);
  }
});
