import { expect } from '@playwright/test';
import { cpSync } from 'node:fs';
import path from 'node:path';
import { root } from '../testing/requirements';
import { approve, awaitProposal, chooseTestPhone, idle, outcome, runGoal, test } from './app';
import { auditorOf } from './audit';

test('no view or dialog has a serious axe finding, light or dark, or a clipped control at 1000×640', async ({
  app,
}) => {
  cpSync(path.join(root, 'testing/fixtures/format-1/runs'), path.join(app.env.TAPWARDEN_HOME, 'runs'), {
    recursive: true,
  });
  const page = await app.start();
  const { audit, faults } = await auditorOf(app, page);
  const dialog = page.getByRole('dialog');
  const click = (name, within = page) => within.getByRole('button', { name, exact: true }).click();
  const auditAndClose = async (place, ready) => {
    await audit(place, ready);
    await page.keyboard.press('Escape');
    await expect(dialog.or(page.getByRole('menu'))).toBeHidden();
  };

  await page.getByRole('treeitem', { name: /Contacts/ }).click();
  await audit('the device and the checklist', page.getByRole('region', { name: 'Getting started' }));
  await page.keyboard.press('?');
  await auditAndClose('the shortcuts', dialog.getByText('Allow for this run'));
  await click('Command palette');
  await auditAndClose('the palette', dialog.getByText('Recent runs'));
  await page.keyboard.press('k');
  await auditAndClose('the actions', dialog.getByRole('option'));
  await page.keyboard.press('d');
  await audit('the device picker', page.getByRole('menu'));
  await page.getByRole('menuitem', { name: 'Connect over Wi-Fi' }).click();
  await auditAndClose('Wi-Fi', dialog);
  await page.getByRole('button', { name: /Choose a device/ }).click();
  await page.getByRole('menuitem', { name: 'Check this device' }).click();
  await auditAndClose('the check of a device', dialog.getByRole('list', { name: 'Findings' }));
  await page.getByRole('button', { name: /Choose a device/ }).click();
  await page.getByRole('menuitem', { name: 'Add a device' }).click();
  await auditAndClose('adding a device', dialog);
  await click('Settings');
  for (const name of ['Model', 'Rules', 'Secrets', 'Runs', 'Agents', 'Sharing', 'General']) {
    await dialog.getByRole('tab', { name }).click();
    if (name === 'Rules') await click('Add a rule');
    await audit(`Settings, ${name}`, dialog.getByRole('tabpanel', { name }));
  }
  await click('Close');

  await chooseTestPhone(page);
  await runGoal(page, 'open Settings, check that "Display" is visible');
  await awaitProposal(page, 'Open Settings');
  await audit('a proposal', page.getByRole('button', { name: 'Approve' }));
  await approve(page, 'Open Settings');
  await audit('an outcome', outcome(page));
  await click('Save as test');
  await audit('saving a test', dialog.getByText('Start the app'));
  await click('Save and replay');
  await audit('the tests', page.getByText('passed 1 of 1'));
  await idle(page);
  await page.locator('.box[title^=Display]').click();
  await auditAndClose('adding a step', dialog);
  await click('YAML');
  await audit('a test as YAML', page.locator('.cm-content'));

  await click('Runs');
  await audit('the library', page.getByText('Crashed', { exact: true }).last());
  await click('Trash');
  await auditAndClose('the trash', dialog.getByText('The trash is empty'));
  await page.getByRole('row').filter({ hasText: 'Crashed' }).click();
  const details = page.getByRole('region', { name: 'Details' });
  for (const name of ['Step', 'Elements', 'Model', 'Log', 'Accessibility', 'Run']) {
    await click(name, details);
    await expect(page.locator('.empty[role=status]')).toHaveCount(0);
    await audit(`a run, ${name}`, details);
  }
  await click('Export');
  await auditAndClose('the export menu', page.getByRole('menu'));
  await click('Compare');
  await audit('choosing a run to compare', dialog.getByRole('option'));
  await dialog.getByRole('option').last().click();
  await auditAndClose('a comparison', dialog.getByRole('region', { name: 'Run B' }).locator('img, canvas'));

  await click('Command palette');
  const [chooser] = await Promise.all([
    page.waitForEvent('filechooser'),
    dialog.getByText('Open a saved dump…').click(),
  ]);
  await chooser.setFiles({
    name: 'window.xml',
    mimeType: 'text/xml',
    buffer: Buffer.from(
      '<hierarchy rotation="0"><node class="android.widget.FrameLayout" package="a.b" bounds="[0,0][1080,2400]">' +
        '<node class="android.widget.Button" package="a.b" text="Pay" clickable="true" enabled="true" bounds="[100,200][500,360]"/></node></hierarchy>',
    ),
  });
  await audit('a dump', page.getByRole('treeitem', { name: /Pay/ }));

  // A view that cannot be drawn leaves the rest of the window, and opens again.
  await page.evaluate(() => {
    const { toLocaleString } = Date.prototype;
    window.mend = () => (Date.prototype.toLocaleString = toLocaleString);
    Date.prototype.toLocaleString = () => {
      throw new Error('No calendar');
    };
  });
  await click('Runs');
  await click('All runs');
  await audit('a broken view', page.getByRole('alert').getByRole('button', { name: 'Copy diagnostics' }));
  await page.evaluate(() => void window.mend());
  await click('Reload the view');
  await expect(page.getByRole('row').filter({ hasText: 'Crashed' })).toBeVisible();
  expect(app.complaints.splice(0)).toEqual([expect.stringContaining('No calendar')]);

  expect(faults).toEqual([]);
});
