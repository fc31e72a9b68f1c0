import { expect } from '@playwright/test';
import { failWith } from '../testing/scripted-model';
import { approve, chooseTestPhone, outcome, runGoal, test } from './app';

const open = (page) => page.getByRole('button', { name: 'Settings', exact: true }).click();
const save = (page) => page.getByRole('button', { name: 'Save', exact: true }).click();

test('a model is listed, tested and priced in Settings, and a refused key is explained', async ({ app }) => {
  const usage = { prompt_tokens: 1000, completion_tokens: 100 };
  const model = await app.model([{ ok: true }, { action: 'done' }, failWith(401, 'No key')], usage);
  const page = await app.start();
  const dialog = page.getByRole('dialog');
  await open(page);
  await page.getByLabel('Provider').selectOption('Ollama');
  await expect(page.getByLabel('Address')).toHaveValue('http://localhost:11434/v1');
  await page.getByLabel('Address').fill(model.baseUrl);
  await save(page);
  await expect(dialog).toContainText('needs both');
  await page.getByRole('button', { name: 'List models' }).click();
  await expect(dialog).toContainText('has 2 models');
  await page.getByLabel('Model name').fill('other');
  await page.getByRole('button', { name: 'Test connection' }).click();
  await expect(dialog).toContainText('other answered in');
  await page.getByLabel('Input, $ per million').fill('2.5');
  await page.getByLabel('Output').fill('10');
  await save(page);
  await expect(page.getByRole('button', { name: 'other' })).toBeVisible();

  await runGoal(page, 'Anything');
  await expect(outcome(page)).toContainText('Unverified');
  await page.getByRole('option', { name: /Finish/ }).click();
  await expect(page.getByRole('listbox', { name: 'Action log' })).toContainText('1100 tokens · $0.0035');
  await runGoal(page, 'Anything');
  await expect(outcome(page)).toContainText('needs an API key');
  await outcome(page).getByRole('button', { name: 'Review' }).click();
  await page.getByRole('button', { name: 'Elements' }).click();
  await expect(page.getByRole('treeitem', { name: /Contacts/ })).toBeVisible();
  await expect(outcome(page)).toContainText('MODEL_UNAUTHORIZED');
});

test('a rule and a secret from Settings hold in the next run', async ({ app }) => {
  app.device.open('com.example.shop');
  const page = await app.start();
  await chooseTestPhone(page);
  await open(page);
  await page.getByRole('tab', { name: 'Secrets' }).click();
  await page.getByLabel('Name', { exact: true }).fill('MAIL');
  await page.getByLabel('Value').fill('hidden@example.org');
  await page.keyboard.press('Enter');
  await expect(page.getByRole('list', { name: 'Secrets' })).toContainText('this system has no keychain');
  // The dialog's own Save saves a secret that is still in the fields.
  await page.getByLabel('Name', { exact: true }).fill('PIN');
  await save(page);
  await expect(page.getByRole('alert')).toContainText('The new secret needs a value');
  await page.getByLabel('Value').fill('90817');
  await page.getByRole('tab', { name: 'Rules' }).click();
  await page.getByRole('button', { name: 'Add a rule' }).click();
  await page.getByLabel('Effect').selectOption('deny');
  await page.getByLabel('Label', { exact: true }).fill('sign in');
  await save(page);
  await expect(page.getByRole('dialog')).toBeHidden();

  await runGoal(page, 'type "${secret.PIN}" into Password, type "${secret.MAIL}" into Email, tap Sign in');
  await approve(page, 'Type "${secret.PIN}" into the "Password" field');
  await approve(page, 'Type "${secret.MAIL}" into the "Email" field');
  await expect(outcome(page)).toContainText('The rule "deny any action on "sign in"" denies this');
  expect([app.device.page().fields.email, app.device.page().error]).toEqual([
    'hidden@example.org',
    undefined,
  ]);
  await expect(page.locator('body')).not.toContainText('hidden@');
});
