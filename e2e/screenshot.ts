import { expect } from '@playwright/test';
import { approve, awaitProposal, outcome, test } from './app';

test("takes the manual's pictures from the real window, through the README's first day", async ({ app }) => {
  app.device.setState(undefined);
  const page = await app.start({}, [], { asNew: true });
  const click = (name) => page.getByRole('button', { name, exact: true }).click();
  const take = async (name) => {
    await page.mouse.move(0, 0);
    // Thumbnails and video come a moment after the words.
    await page.waitForTimeout(700);
    await page.screenshot({ path: `docs/images/${name}.png` });
  };
  const saveAsTest = async (name, { fresh }) => {
    await click('Save as test');
    await page.getByLabel('Name', { exact: true }).fill(name);
    await page.getByLabel(/Begin by erasing/).setChecked(fresh);
    // Only the shop's test types a password.
    if (fresh) {
      await page.getByLabel('Value of PASSWORD').fill('practice');
      await click('Save secret');
      await expect(page.getByText('Saved as the secret')).toBeVisible();
    }
    await click('Save');
  };

  await take('first-run');
  await click('Hide the checklist');
  await click('Dark theme');
  await page.keyboard.press('Enter');
  await approve(page, 'Open Settings');
  await approve(page, 'Tap "Display"');
  await awaitProposal(page, 'Tap the "Dark theme" switch');
  await click('Element list');
  await page.getByRole('treeitem', { name: /switch Dark theme/ }).click();
  await take('window');
  await approve(page, 'Tap the "Dark theme" switch');
  await saveAsTest('Dark theme turns on', { fresh: false });

  await click('Device');
  await page.getByRole('combobox', { name: 'When to ask' }).selectOption('risky');
  await click('A crash');
  await click('Run');
  await expect(outcome(page)).toContainText('crashed', { timeout: 30_000 });
  await click('Review');
  await take('review');
  await click('Accessibility');
  await page.getByRole('listbox', { name: 'Accessibility findings' }).getByRole('option').nth(1).click();
  await take('findings');
  await saveAsTest('An empty promo code is harmless', { fresh: true });

  await click('Run all');
  await expect(page.getByText('failed 1 of 2')).toBeVisible({ timeout: 60_000 });
  await expect(page.getByText(/crashed: java/)).toBeVisible();
  // The temporary folder's path is of no use to a reader.
  await page.evaluate(() => {
    for (const input of document.querySelectorAll('input'))
      if (input.value.endsWith('flows')) input.value = 'flows';
  });
  await take('tests');
  await click('Runs');
  await click('All runs');
  await take('library');

  await click('Explore');
  await click('Explore an app…');
  await page.getByLabel('App under test').selectOption('com.example.trips');
  await page.getByLabel('Limit').fill('45');
  await page.getByLabel('Seed').fill('4');
  await page.keyboard.press('Enter');
  await expect(page.getByRole('button', { name: 'Delete the exploration' })).toBeHidden();
  await expect(page.getByText(/The latest runs|No test of this app/)).toBeVisible({ timeout: 200_000 });
  await take('explore');
});
