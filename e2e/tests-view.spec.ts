import { expect } from '@playwright/test';
import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { start } from '../testing/processes';
import { root } from '../testing/requirements';
import { chooseTestPhone, idle, test } from './app';
import {
  addStep,
  answer,
  box,
  button,
  flowsOf,
  rate,
  row,
  setRunOptions,
  SHOP,
  steps,
  stepWords,
  textOf,
  yaml,
} from './tests-view';

test('a test is built by clicking the device, recorded into, edited as a list, and run in parts', async ({
  app,
}) => {
  const page = await app.start({}, [], { asNew: true });
  await chooseTestPhone(page);
  await button(page, 'Tests').click();
  await button(page, 'Create a test').click();
  await page.getByLabel('App under test').selectOption(SHOP);
  await page.getByLabel('Begin by erasing').check();
  await answer(page, 'New test', 'Order a lamp');
  await expect(rate(page)).toHaveText('passed 1 of 1');

  await addStep(page, 'Welcome', 'Assert visible');
  await addStep(page, 'Email', 'Type', { 'Text to type': 'demo@example.com' });
  await addStep(page, 'Password', 'Type', { Password: 'practice' });
  await addStep(page, 'Sign in', 'Tap');
  await addStep(page, 'Desk Lamp', 'Wait for');
  expect(app.device.phone.state.appData[SHOP].signedIn).toBe(true);

  // An assertion that is false is not added.
  await box(page, 'Cart').click();
  const menu = page.getByRole('dialog', { name: 'Add a step' });
  await expect(menu.getByLabel('Selector').locator('option').first()).toHaveText('id "cart"');
  await button(menu, 'Assert text').click();
  await menu.getByLabel('Expected text').fill('Cart (5)');
  await page.keyboard.press('Enter');
  await expect(menu.getByRole('alert')).toContainText('no step was added');
  await menu.getByLabel('Expected text').fill('Cart (0)');
  await page.keyboard.press('Enter');
  await expect(menu).toBeHidden();

  // Recording goes into the middle. Neither a reload nor running a step loses what it has.
  await steps(page).filter({ hasText: 'Wait until' }).click();
  await button(page, 'Record').click();
  await expect(page.getByText('Recording into Order a lamp')).toBeVisible();
  await page.locator('.box[title="Add"]').nth(1).click();
  await expect(page.getByRole('list', { name: 'Recorded steps' })).toContainText('Tap the button "Add"');
  await page.reload();
  await expect(page.getByRole('list', { name: 'Recorded steps' })).toContainText('Tap the button "Add"');
  await button(page, 'Run step').click();
  await expect(steps(page).filter({ hasText: 'Wait until' })).toHaveAttribute('data-status', 'passed');
  await idle(page);
  await box(page, 'Cart').click();
  await expect(page.getByRole('list', { name: 'Recorded steps' })).toContainText('Cart');
  await button(page, 'Finish').click();
  await expect(stepWords(page)).toHaveText([
    'Start the app with its data erased',
    /^Assert that .*Welcome to Shop" is visible/,
    'Tap the field "Email"',
    'Type "demo@example.com"',
    'Tap the field "Password"',
    'Type the secret PASSWORD',
    'Tap the button "Sign in"',
    'Wait until "Desk Lamp" is visible, for up to 30 s',
    'Tap the button "Add"',
    'Tap the button "Cart (1)"',
    'Assert that "Cart (0)" with id "cart" is visible',
  ]);

  await steps(page).last().click();
  await page.keyboard.press('Alt+ArrowUp');
  await page.keyboard.press('Alt+ArrowUp');
  await steps(page).nth(1).click();
  await button(page, 'Disable').click();
  await steps(page).last().click();
  await page.keyboard.press('Delete');
  await expect(steps(page)).toHaveCount(10);
  await page.keyboard.press('ControlOrMeta+z');
  await expect(steps(page)).toHaveCount(11);
  await steps(page).nth(2).click();
  await steps(page)
    .nth(6)
    .click({ modifiers: ['Shift'] });
  await button(page, 'Extract into a sub-flow').click();
  await answer(page, 'Extract into a sub-flow', 'Sign in');
  await expect(stepWords(page).nth(2)).toHaveText('Run the sub-flow subflows/sign-in.yaml');

  await steps(page).filter({ hasText: 'Cart (0)' }).click();
  await button(page, 'Run to here').click();
  await expect(steps(page).filter({ hasText: 'Cart (0)' })).toHaveAttribute('data-status', 'passed');
  await expect(button(page, 'Run step')).toBeEnabled();
  expect(app.device.phone.state.appData[SHOP]).toMatchObject({ signedIn: true, cart: [] });
  await button(page, 'Run step').click();
  await expect(steps(page).filter({ hasText: '"Add"' })).toHaveAttribute('aria-selected', 'true');
  await button(page, 'Run from here').click();
  await expect(steps(page).last()).toHaveAttribute('data-status', 'passed');
  expect(app.device.phone.state.appData[SHOP].cart).toEqual(['Desk Lamp']);
  await expect(row(page, 'Order a lamp')).not.toContainText('Passed');

  await button(page, 'Run all').click();
  await expect(row(page, 'Order a lamp')).toContainText('Passed', { timeout: 60_000 });
  await expect(row(page, 'Sign in')).toContainText('Sub-flow');
  expect(textOf(flowsOf(app), 'order-a-lamp.yaml')).toContain('# - assertVisible');
  expect(textOf(flowsOf(app), 'subflows/sign-in.yaml')).not.toContain('practice');
});

test('a test is recorded by hand, proved, broken by a new name, repaired and edited', async ({ app }) => {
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
  // Cancelling the dialog returns to the recording.
  await button(page, 'Finish').click();
  await button(page, 'Cancel').click();
  await button(page, 'Finish').click();

  const dialog = page.getByRole('dialog', { name: 'Save as test' });
  await dialog.getByLabel('Name').fill('Empty sign-in');
  await box(dialog, 'Welcome').click();
  await expect(dialog.getByRole('list', { name: 'Steps' })).toContainText(
    'Assert that "Welcome to Shop" is visible',
  );
  await button(dialog, 'Save and replay').click();
  await expect(rate(page)).toHaveText('passed 1 of 1');
  await expect(steps(page).getByRole('img', { name: 'passed' })).toHaveCount(4);

  await app.device.shell('settings put global shop_release renamed');
  await setRunOptions(page, { Repeat: '12', 'Step timeout': '0.5' });
  await button(page, 'Run all').click();
  await expect(rate(page)).toHaveText(/^Running \d+ of 12failed [2-9] of [2-9]$/, { timeout: 60_000 });
  await button(page, 'Stop').click();
  await expect(rate(page)).toHaveText(/^failed (\d) of \1, \d+ not finished$/);
  await page.getByRole('button', { name: 'Open the failure' }).last().click();
  await expect(
    page.getByRole('listbox', { name: 'Action log' }).getByRole('option', { selected: true }),
  ).toContainText('Looked for id "sign_in"');

  await page.keyboard.press('Alt+ArrowLeft');
  const repair = page.getByRole('region', { name: 'Proposed repair' });
  await button(repair, 'Accept').click();
  await expect(stepWords(page).nth(1)).toHaveText('Tap the button "Log in"');
  await expect(steps(page).getByRole('img')).toHaveCount(0);
  await page.reload();
  await expect(repair).toContainText('This repair was accepted');
  await expect(button(repair, 'Accept')).toBeHidden();
  await button(page, 'Run test').click();
  await expect(rate(page)).toHaveText('passed 1 of 1');

  await button(page, 'YAML').click();
  await expect(page.locator('.cm-line[data-status=passed]')).toHaveCount(4);
  await yaml(page).press('Control+End');
  await yaml(page).pressSequentially('- tapOn: "Ema');
  await expect(page.getByRole('option', { name: /^Email/ })).toBeVisible();
  await page.keyboard.press('Tab');
  await yaml(page).pressSequentially('\n- tapOn:\nid: log');
  await expect(page.getByRole('option', { name: /^log_in/ })).toBeVisible();
  await page.keyboard.press('Tab');
  await yaml(page).pressSequentially('\n');
  await page.keyboard.press('Shift+Home');
  await yaml(page).pressSequentially('- stopA');
  await expect(page.getByRole('list', { name: 'Errors' })).toContainText('There is no command "stopA"');
  await expect(page.locator('.cm-lintRange-error').first()).toBeVisible();
  await expect(page.locator('.cm-line[data-status]')).toHaveCount(0);
  await page.getByRole('option', { name: /^stopApp/ }).click();
  await expect(page.getByRole('list', { name: 'Errors' })).toBeHidden();
  const touches = app.device.touches.length;
  await yaml(page).press('Control+Enter');
  await expect.poll(() => app.device.phone.state.tasks[SHOP]).toEqual([]);
  expect(app.device.touches).toHaveLength(touches);
  await page.getByLabel('Search the tests').press('ControlOrMeta+s');
  await expect
    .poll(() => textOf(flowsOf(app), 'empty-sign-in.yaml'))
    .toMatch(/\n- tapOn: "Email"\n- tapOn:\n {4}id: log_in\n- stopApp$/);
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
  expect(await ended).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(
      /^Suite run [\w-]+, build com\.example\.shop 2\.4\.1 \(241\) \(simulated device\)\npassed 1 of 1\n$/,
    ),
  });
  expect(app.device.page().fields.email).toContain('@example.');
});
