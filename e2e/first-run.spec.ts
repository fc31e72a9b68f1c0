import { expect } from '@playwright/test';
import { approve, awaitProposal, outcome, test, waitToRead } from './app';

test('the checklist leads to a first approved action, and the palette does the rest @both', async ({
  app,
}) => {
  app.device.setState(undefined);
  const page = await app.start({}, [], { asNew: true });
  const checklist = page.getByRole('region', { name: 'Getting started' });
  const item = (name) => checklist.getByRole('listitem', { name });
  const isDone = (name) => expect(item(name).getByRole('img', { name: 'Done' })).toBeVisible();
  const command = async (search, title) => {
    // In Electron the key is the menu's, which Playwright's keys do not reach.
    if (app.inElectron) await page.getByRole('button', { name: 'Command palette' }).click();
    else await page.keyboard.press('ControlOrMeta+k');
    await expect(page.getByRole('combobox', { name: 'Search commands' })).toBeFocused();
    await page.keyboard.insertText(search);
    await expect(page.getByRole('dialog').getByRole('option', { selected: true })).toContainText(title);
    await page.keyboard.press('Enter');
  };

  await isDone('Device');
  await expect(item('Device')).toContainText('No phone is plugged in');
  await expect(item('Model')).toContainText('Without a model, the literal planner');
  await expect(page.getByRole('tree')).toBeHidden();
  await expect(item('First goal').getByRole('img', { name: 'To do' })).toBeVisible();
  await checklist.getByRole('button', { name: 'Try a first goal' }).dblclick();
  await awaitProposal(page, 'Open Settings');
  await approve(page, 'Open Settings');
  await awaitProposal(page, 'Tap "Display"');
  await waitToRead(page);
  await command('appro', 'Tap "Display"');
  await page.keyboard.press('e');
  await expect(page.getByRole('treeitem', { name: /switch Dark theme/ })).toBeVisible();
  await command('stop', 'Stop the run');
  await expect(outcome(page)).toContainText('Stopped');
  await command('getting', 'Getting started');
  await isDone('First goal');

  for (const [state, fix] of Object.entries({
    unauthorized: 'tap Allow',
    offline: 'plug the cable in again',
    'no permissions': 'android-udev',
  })) {
    app.device.setState(state);
    await expect(item('Device')).toContainText(fix);
  }
  app.device.setState('device');
  app.device.open('com.android.settings');
  await checklist.getByRole('button', { name: /^Use (?!Wi-Fi|the practice)/ }).click();
  await expect(page.getByRole('treeitem', { name: /Display/ }).first()).toBeVisible();
  await command('home', 'Home');
  await expect.poll(() => app.device.page().app).not.toBe('com.android.settings');

  await command('model', 'Model settings');
  await page.getByLabel('Provider').selectOption('OpenAI');
  await page.getByLabel('Model name').fill('any');
  await page.keyboard.press('Enter');
  await page.getByRole('button', { name: 'Getting started' }).click();
  await expect(item('Model')).toContainText('OpenAI needs an API key');

  await checklist.getByRole('button', { name: 'Hide the checklist' }).click();
  await expect(checklist).toBeHidden();
  await page.evaluate(() => localStorage.clear());
  await page.reload();
  await expect(page.locator('.box').first()).toBeVisible();
  await expect(checklist).toBeHidden();
  await command('dark theme stopped', 'open Settings');
  await expect(page.getByRole('region', { name: 'Steps' })).toContainText('Tap "Display"');
  await command('getting', 'Getting started');
  await isDone('First goal');
  await command('diag', 'Copy diagnostics');
  await expect(page.getByText('Diagnostics copied')).toBeVisible();
  if (app.inElectron)
    expect(await app.electron.evaluate(({ clipboard }) => clipboard.readText())).toContain('Tapwarden');
});
