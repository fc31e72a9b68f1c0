import { expect } from '@playwright/test';
import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { start } from '../testing/processes';
import { root } from '../testing/requirements';
import { chooseTestPhone, idle, test } from './app';

const SHOP = 'com.example.shop';
const button = (page, name) => page.getByRole('button', { name, exact: true });
const box = (scope, title) => scope.locator(`.box[title^="${title}"]`).last();
const rate = (page) => page.getByRole('status', { name: 'Rate' });

test('a test is recorded by hand, proved, broken by a new name, repaired and edited', async ({ app }) => {
  test.slow();
  const page = await app.start();
  await chooseTestPhone(page);
  await button(page, 'Record').click();
  for (const title of ['Shop', 'Sign in']) {
    await idle(page);
    await box(page, title).click();
    await expect(
      page.getByRole('listbox', { name: 'Action log' }).getByRole('img', { name: 'ok' }),
    ).toHaveCount(title === 'Shop' ? 1 : 2);
  }
  await idle(page);
  await button(page, 'Add a check').click();
  await box(page, 'Wrong email').click();
  await expect(page.getByRole('listbox', { name: 'Action log' })).toContainText(
    'Check that "Wrong email or password" is visible',
  );
  await button(page, 'Finish').click();

  const dialog = page.getByRole('dialog', { name: 'Save as test' });
  await dialog.getByLabel('Name').fill('Empty sign-in');
  await box(dialog, 'Welcome').click();
  await expect(dialog.getByLabel('The flow')).toContainText('assertVisible: Welcome to Shop');
  await button(dialog, 'Save and replay').click();
  await expect(rate(page)).toHaveText('passed 1 of 1');
  await expect(page.locator('.cm-line[data-status=passed]')).toHaveCount(6);

  await app.device.shell('settings put global shop_release renamed');
  await page.getByLabel('Repeat').fill('2');
  await page.getByLabel('Step timeout').fill('0.5');
  await button(page, 'Run all').click();
  await expect(rate(page)).toHaveText('failed 2 of 2');
  await expect(page.locator('.cm-line[data-status=failed]')).toContainText('id: sign_in');
  await page.getByRole('button', { name: 'Open the failure' }).last().click();
  await expect(
    page.getByRole('listbox', { name: 'Action log' }).getByRole('option', { selected: true }),
  ).toContainText('Looked for id "sign_in"');

  await button(page, 'Tests').click();
  await button(page.getByRole('region', { name: 'Proposed repair' }), 'Accept').click();
  const editor = page.getByRole('textbox', { name: 'Flow', exact: true });
  await expect(editor).toContainText('id: log_in # button "Sign in"');
  await page.getByLabel('Repeat').fill('1');
  await button(page, 'Run test').click();
  await expect(rate(page)).toHaveText('passed 1 of 1');

  await editor.press('Control+End');
  await editor.pressSequentially('- stopA');
  await expect(page.getByRole('list', { name: 'Errors' })).toContainText('There is no command "stopA"');
  await expect(page.locator('.cm-lintRange-error').first()).toBeVisible();
  await page.getByRole('option', { name: /^stopApp/ }).click();
  await expect(page.getByRole('list', { name: 'Errors' })).toBeHidden();
  const touches = app.device.touches.length;
  await editor.press('Control+Enter');
  await expect.poll(() => app.device.phone.state.tasks[SHOP]).toEqual([]);
  expect(app.device.touches).toHaveLength(touches);
  expect(readFileSync(path.join(app.env.TAPWARDEN_HOME, 'flows/empty-sign-in.yaml'), 'utf8')).toMatch(
    /- stopApp$/,
  );
});

test("a flow's JavaScript runs in Electron's own Node, from the command line", async ({ app }) => {
  const flow = `- evalScript: \${output.app = 'com.example.' + 'shop'}\n- launchApp: \${output.app}\n- tapOn: Email\n- inputRandomEmail`;
  const file = path.join(app.env.TAPWARDEN_HOME, 'script.yaml');
  writeFileSync(file, flow);
  const { default: electron } = await import('electron');
  const { ended } = start(electron, [path.join(root, 'bin/tapwarden.js'), 'test', file], {
    ...app.env,
    ELECTRON_RUN_AS_NODE: '1',
  });
  expect(await ended).toMatchObject({ code: 0, stdout: 'passed 1 of 1\n' });
  expect(app.device.page().fields.email).toContain('@example.');
});
