import { expect } from '@playwright/test';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { idle } from './app';

export const SHOP = 'com.example.shop';
export const button = (scope, name) => scope.getByRole('button', { name, exact: true });
export const box = (scope, title) => scope.locator(`.box[title^="${title}"]`).last();
export const rate = (page) => page.getByRole('status', { name: 'Rate' });
export const steps = (page) => page.getByRole('listbox', { name: 'Steps' }).getByRole('option');
export const stepWords = (page) => steps(page).locator('.step-text > p:first-child');
export const row = (page, name) =>
  page.getByRole('tree', { name: 'Tests' }).getByRole('treeitem', { name: new RegExp(`^${name}`) });
export const yaml = (page) => page.getByRole('textbox', { name: 'Flow', exact: true });
export const flowsOf = (app) => path.join(app.env.TAPWARDEN_HOME, 'flows');
export const textOf = (folder, name) => readFileSync(path.join(folder, name), 'utf8');

/** Clicks an element of the device beside the test, and chooses what to do with it. */
export async function addStep(page, title, choice, fields = {}) {
  await idle(page);
  await box(page, title).click();
  const menu = page.getByRole('dialog', { name: 'Add a step' });
  await button(menu, choice).click();
  for (const [label, text] of Object.entries(fields))
    await menu.getByLabel(label, { exact: true }).fill(text);
  if (Object.keys(fields).length > 0) await page.keyboard.press('Enter');
  await expect(menu).toBeHidden();
}

export async function answer(page, title, name) {
  const dialog = page.getByRole('dialog', { name: title });
  await dialog.getByLabel('Name').fill(name);
  await page.keyboard.press('Enter');
  await expect(dialog).toBeHidden();
}

export async function fromMenu(page, name, item) {
  await row(page, name).click({ button: 'right' });
  await page.getByRole('menuitem', { name: item }).click();
}

export async function setRunOptions(page, fields) {
  await button(page, 'Run options').click();
  for (const [label, value] of Object.entries(fields))
    await page.getByRole('dialog').getByLabel(label).fill(value);
  await button(page, 'Apply').click();
}
