import { approve, awaitProposal, test } from './app';

test("takes the README's screenshot from the real window", async ({ app }) => {
  app.device.setState(undefined);
  const page = await app.start();
  await page.getByRole('button', { name: 'Dark theme' }).click();
  await page.keyboard.press('Enter');
  await approve(page, 'Open Settings');
  await approve(page, 'Tap "Display"');
  await awaitProposal(page, 'Tap the "Dark theme" switch');
  await page.getByRole('treeitem', { name: /switch Dark theme/ }).click();
  await page.screenshot({ path: 'docs/window.png' });
});
