import { expect } from '@playwright/test';
import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { daysAgo, saveRun } from '../testing/saved-runs';
import { SERIAL } from '../testing/test-phone';
import { approve, outcome, test } from './app';

test('finds, names, deletes, restores and repeats runs among many', async ({ app }) => {
  const home = app.env.TAPWARDEN_HOME;
  for (let number = 0; number < 200; number++)
    saveRun(home, `plain-${number}`, { at: daysAgo(number + 0.5), steps: 0 });
  saveRun(home, 'newer', { format: 2 });
  const folder = saveRun(home, 'sent', {
    goal: 'open Shop',
    ask: 'never',
    device: { id: SERIAL, name: 'Test phone', simulated: false },
    checks: [{ text: 'Sign in', is: 'visible' }],
    outcome: 'failed',
    crash: true,
    annotations: { importedAt: daysAgo(0), notes: { 1: 'The total is wrong' } },
  });
  const page = await app.start();
  const button = (name) => page.getByRole('button', { name, exact: true });
  const grid = page.getByRole('grid', { name: 'Saved runs' });
  const row = (name) => grid.getByRole('row', { name });
  const press = async (...keys) => {
    for (const key of keys) await page.keyboard.press(key);
  };

  await button('Runs').click();
  await expect(grid).toHaveAttribute('aria-rowcount', '203');
  expect(await grid.getByRole('row').count()).toBeLessThan(40);
  await grid.press('End');
  await expect(row(/Run newer has format 2/)).toBeInViewport();
  await press('ArrowUp', 'Enter');
  await expect(page.getByRole('heading', { name: /Goal of plain-199/ })).toBeVisible();
  await button('All runs').click();
  await expect(row(/plain-199/)).toBeInViewport();

  await press('Shift+ArrowUp', 'Delete');
  await expect(page.getByRole('status', { name: 'Deleted' })).toContainText('Moved 2 runs to the trash');
  expect(existsSync(path.join(home, 'runs/plain-198'))).toBe(false);
  await page.getByRole('button', { name: /^Trash/ }).click();
  await expect(page.getByRole('dialog').getByRole('listitem').first()).toContainText(
    /Passed.*plain-19.*Ran .*deleted/,
  );
  await button('Close').click();
  await button('Undo').click();
  await expect(grid).toHaveAttribute('aria-rowcount', '203');

  await page.getByRole('searchbox', { name: 'Search' }).fill('total wrong');
  await expect(grid).toHaveAttribute('aria-rowcount', '2');
  await row(/open Shop.*Crashed/).click();
  await page.getByRole('button', { name: /Rename/ }).click();
  await page.keyboard.type('Shop crash\n');
  await button('Add a tag').click();
  await page.keyboard.type(`checkout, ${'very '.repeat(8)}flaky\n`);
  await button(`Remove the tag ${'very '.repeat(8)}flaky`).click();
  await expect
    .poll(() => JSON.parse(readFileSync(path.join(folder, 'annotations.json'), 'utf8')))
    .toMatchObject({ title: 'Shop crash', tags: ['checkout'], notes: { 1: 'The total is wrong' } });

  await button('Run again').click();
  await approve(page, 'Open Shop');
  await expect(outcome(page)).toContainText('Passed');
  expect(app.device.inputs().join()).toContain('com.example.shop');
  const { result } = await page.evaluate(`window.tapwarden.request({ method: 'runs.list', params: null })`);
  expect(result[0]).toMatchObject({ goal: 'open Shop', series: 'sent', deviceId: SERIAL });

  await button('Settings').click();
  await page.getByRole('tab', { name: 'Runs' }).click();
  await page.getByLabel('Days to keep a run').fill('100');
  await expect(page.getByText('This would now move 98 runs')).toBeVisible();
  await button('Save').click();
  await button('Runs').click();
  await button('All runs').click();
  await expect(page.getByRole('status', { name: 'Deleted' })).toContainText(
    'retention setting moved 98 runs',
  );
  await expect(page.getByRole('searchbox', { name: 'Search' })).toHaveValue('total wrong');
  await expect(row(/Shop crash.*checkout/)).toBeVisible();
});

test('the list tells devices of one model apart, and a run that was cut off opens at its end', async ({
  app,
}) => {
  const on = (id) => ({ id, name: 'Pixel 8', simulated: false });
  saveRun(app.env.TAPWARDEN_HOME, 'whole', { device: on('A111'), outcome: 'failed' });
  saveRun(app.env.TAPWARDEN_HOME, 'cut', { device: on('B222'), steps: 3, outcome: null });
  const page = await app.start();
  await page.getByRole('button', { name: 'Runs', exact: true }).click();
  await expect(
    page.getByRole('row', { name: /Failed It ended as failed.*A111 \(Pixel 8\) 0 ms/ }),
  ).toBeVisible();
  await page.getByRole('combobox', { name: 'Device' }).selectOption('B222');
  await page.getByRole('row', { name: /Incomplete/ }).click();
  await expect(
    page.getByRole('listbox', { name: 'Action log' }).getByRole('option', { selected: true }),
  ).toContainText('Item 3');
  await page.reload();
  await expect(page.getByRole('heading', { name: /Goal of cut/ })).toBeVisible();
  await page.keyboard.press('Alt+ArrowLeft');
  await expect(page.getByRole('combobox', { name: 'Device' })).toHaveValue('B222');
});
