import { expect } from '@playwright/test';
import { existsSync, renameSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { writeFiles } from '../testing/write-files';
import { answerDialogs, test } from './app';
import { answer, button, flowsOf, fromMenu, rate, row, steps, textOf, yaml } from './tests-view';

const flow = (name, commands, header = '') =>
  `appId: com.android.settings\nname: ${name}\n${header}---\n${commands}\n`;

test('a project is opened, its tests are renamed, moved and deleted, and results outlive a restart', async ({
  app,
}) => {
  const project = path.join(app.env.TAPWARDEN_HOME, 'my app');
  const folder = path.join(project, '.maestro');
  writeFiles(folder, {
    'home.yaml': flow(
      'Home',
      "# Shared with others\n- runFlow: common/start.yaml\n- assertTrue: ${MAESTRO_STAGE == 'test'}",
      'tags: [smoke]\n',
    ),
    'slow.yaml': flow('Slow', '- assertTrue: false'),
    'common/start.yaml': flow('Start', '- launchApp'),
    '../docker-compose.yml': 'services: {}',
  });
  let page = await app.start({ MAESTRO_STAGE: 'test' });
  await button(page, 'Tests').click();
  await page.getByLabel('Folder of tests').fill(`${project}s`);
  await page.keyboard.press('Enter');
  await expect(page.getByRole('alert')).toContainText('There is no folder');
  await app.electron.evaluate(
    ({ dialog }, chosen) => (dialog.showOpenDialog = async () => ({ filePaths: [chosen] })),
    project,
  );
  await button(page, 'Open a folder').click();
  await expect(page.getByLabel('Folder of tests')).toHaveValue(folder);
  await expect(row(page, 'Start')).toContainText('Sub-flow');

  await fromMenu(page, 'Start', 'Rename…');
  await answer(page, 'Rename the test', 'Open Settings');
  expect(textOf(folder, 'home.yaml')).toContain(
    '# Shared with others\n- runFlow: common/open-settings.yaml\n',
  );
  await button(page, 'New').click();
  await page.getByRole('menuitem', { name: 'New folder…' }).click();
  await answer(page, 'New folder', 'main');
  await row(page, 'Home').dragTo(row(page, 'main'));
  await expect(row(page, 'Home')).toContainText('Not in Run all');
  await row(page, 'Home').click();
  await button(page, 'Include them').click();
  await expect(row(page, 'config.yaml')).toBeVisible();
  await fromMenu(page, 'Slow', 'Duplicate…');
  await answer(page, 'Duplicate the test', 'Copy');
  await fromMenu(page, 'Copy', 'Delete');
  await expect(row(page, 'Copy')).toBeHidden();
  await button(page, 'Undo').click();
  await expect(row(page, 'Copy')).toBeVisible();

  await page.getByLabel('Tag', { exact: true }).selectOption('smoke');
  await expect(row(page, 'Slow')).toBeHidden();
  await button(page, 'Run tag').click();
  await expect(rate(page)).toHaveText('passed 1 of 1');
  await page.getByLabel('Tag', { exact: true }).selectOption('');
  await row(page, 'Slow').click();
  await button(page, 'Run test').click();
  await expect(rate(page)).toHaveText('failed 1 of 1');

  page = await app.start();
  await button(page, 'Tests').click();
  await expect(row(page, 'Slow')).toContainText('Failed');
  await row(page, 'Home').click();
  await expect(rate(page)).toHaveText('Passed');
  await expect(steps(page).getByRole('img', { name: 'passed' })).toHaveCount(2);
  writeFileSync(path.join(folder, 'common/open-settings.yaml'), flow('Open Settings', '- stopApp'));
  await page.reload();
  await expect(row(page, 'Home')).toContainText('Passed before a change');
  await expect(steps(page)).toHaveCount(2);
  await expect(steps(page).getByRole('img')).toHaveCount(0);
});

test('edits outlive a reload, a conflict and closing the window', async ({ app }) => {
  const folder = flowsOf(app);
  writeFiles(
    folder,
    Object.fromEntries(['A', 'B', 'C'].map((name) => [`${name}.yaml`, flow(name, '- launchApp')])),
  );
  let page = await app.start();
  await button(page, 'Tests').click();
  await button(page, 'YAML').click();
  const type = async (name, text) => {
    await row(page, name).click();
    await expect(yaml(page)).toContainText(`name: ${name}`);
    await yaml(page).press('Control+End');
    await page.keyboard.insertText(text);
  };
  for (const name of ['A', 'B', 'C']) await type(name, `# mine in ${name}\n`);
  await row(page, 'A').click();
  await expect(yaml(page)).toContainText('mine in A');
  await yaml(page).press('ControlOrMeta+z');
  await expect(yaml(page)).not.toContainText('mine in A');
  await type('A', '# again\n');
  writeFileSync(path.join(folder, 'B.yaml'), flow('B', '- stopApp'));
  renameSync(path.join(folder, 'C.yaml'), path.join(folder, 'D.yaml'));
  await page.reload();

  await expect(yaml(page)).toContainText('# again');
  await button(page, 'Save').click();
  await expect.poll(() => textOf(folder, 'A.yaml')).toContain('# again');
  await expect(page.getByRole('alert')).toBeHidden();
  expect([textOf(folder, 'B.yaml'), existsSync(path.join(folder, 'C.yaml'))]).toEqual([
    flow('B', '- stopApp'),
    false,
  ]);
  await expect(page.getByRole('treeitem', { name: /Conflict/ })).toHaveCount(2);
  await row(page, 'B').click();
  await expect(page.getByRole('alert', { name: 'Conflict' })).toContainText('has changed this file');
  await button(page, 'Overwrite it').click();
  await expect.poll(() => textOf(folder, 'B.yaml')).toContain('mine in B');

  const closeWindow = () =>
    app.electron.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].close());
  await type('A', '# last words');
  await answerDialogs(app.electron, 2);
  await closeWindow();
  await expect
    .poll(() => app.electron.evaluate(() => globalThis.asked))
    .toEqual(['Save your edits to 2 tests?']);
  await answerDialogs(app.electron, 1);
  await Promise.all([app.electron.waitForEvent('close'), closeWindow()]);
  expect(textOf(folder, 'A.yaml')).not.toContain('last words');

  page = await app.start();
  await button(page, 'Tests').click();
  await expect(row(page, 'A')).toContainText('Edited');
  // The first button saves. The file that was renamed is not made again, and its edits stay.
  page = await app.start();
  expect([
    textOf(folder, 'A.yaml').endsWith('# last words'),
    existsSync(path.join(folder, 'C.yaml')),
  ]).toEqual([true, false]);
  await button(page, 'Tests').click();
  await page.getByRole('treeitem', { name: /Conflict/ }).click();
  await button(page, 'Create it again').click();
  await expect
    .poll(() => existsSync(path.join(folder, 'C.yaml')) && textOf(folder, 'C.yaml'))
    .toContain('mine in C');
});
