import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect } from '@playwright/test';
import { approve, awaitProposal, chooseTestPhone, idle, outcome, runGoal, test } from './app';

test('boxes and tree are linked, and a click taps the element', async ({ app }) => {
  const page = await app.start();
  await chooseTestPhone(page);
  const box = (label) => page.locator(`.box[title="${label}"]`);
  const row = (name) => page.getByRole('treeitem', { name });

  await row(/Shop/).hover();
  await expect(box('Shop')).toHaveAttribute('data-hovered', 'true');
  await box('Settings').hover();
  await expect(row(/Settings/)).toHaveAttribute('data-hovered', 'true');
  await box('Settings').click({ modifiers: ['Alt'] });
  await expect(row(/Settings/)).toHaveAttribute('aria-selected', 'true');
  expect(app.device.inputs()).toEqual([]);

  await box('Contacts').click();
  await expect(row(/Bakery/)).toBeVisible();
  expect(app.device.phone.state.front).toBe('com.android.contacts');

  const log = page.getByRole('listbox', { name: 'Action log' });
  await idle(page);
  await row(/Search contacts/).click();
  await page.getByLabel('Text to type').fill('zoo');
  await page.keyboard.press('Enter');
  await expect(log).toContainText('The field now contains "zoo"');
  await idle(page);
  await page.getByRole('tree').press('ArrowDown');
  await page.keyboard.press('Enter');
  await expect.poll(() => app.device.phone.state.tasks['com.android.contacts'].at(-1).subject).toBe('Zoo');
});

test('a click on a picture that is out of date is refused', async ({ app }) => {
  const page = await app.start();
  await chooseTestPhone(page);
  await idle(page);
  app.device.open('com.android.settings');
  await page.locator('.box[title="Shop"]').click();
  await expect(page.getByRole('alert')).toContainText('TARGET_STALE');
  await expect(page.getByRole('treeitem', { name: /Display/ })).toBeVisible();
  expect(app.device.inputs()).toEqual([]);
});

test('the window follows a phone that is unplugged and comes back unauthorized', async ({ app }) => {
  writeFileSync(path.join(app.env.TAPWARDEN_HOME, 'settings.json'), '{"reconnectSeconds": 1}');
  const page = await app.start();
  await chooseTestPhone(page);
  await runGoal(page, 'open Settings');
  await awaitProposal(page, 'Open Settings');
  const screen = page.getByRole('region', { name: 'Screen', exact: true });

  app.device.setState(undefined);
  await expect(outcome(page)).toContainText('test-phone was disconnected');
  await expect(screen).toContainText('is unplugged');
  app.device.setState('unauthorized');
  await expect(screen).toContainText('tap Allow');
  await expect(page.getByRole('button', { name: 'Run', exact: true })).toBeDisabled();
  app.device.setState('device');
  await expect(screen.getByRole('img', { name: "The device's screen" })).toBeVisible();
  expect(app.device.inputs()).toEqual([]);
});

test('two devices run at once, and a run waits for a phone that is unplugged meanwhile', async ({ app }) => {
  const page = await app.start();
  await runGoal(page, 'open Shop');
  await awaitProposal(page, 'Open Shop');
  await chooseTestPhone(page);
  await runGoal(page, 'open Settings');
  await awaitProposal(page, 'Open Settings');
  const tabs = page.getByRole('navigation', { name: 'Open devices' });
  await expect(tabs.getByText('Needs you')).toHaveCount(2);

  app.device.setState(undefined);
  await expect(page.getByRole('listbox', { name: 'Action log' })).toContainText('Waiting up to 30 s');
  await approve(page, 'Open Settings');
  app.device.setState('device');
  await expect(outcome(page)).toContainText('Unverified');
  expect([app.device.page().app, app.device.inputs().length]).toEqual(['com.android.settings', 1]);
  await tabs.getByTitle('practice', { exact: true }).click();
  await approve(page, 'Open Shop');
  await expect(page.getByRole('treeitem', { name: /Sign in/ })).toBeVisible();
});

test('the theme and the widths of the panes can be changed', async ({ app }) => {
  const page = await app.start();
  const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  const before = await background();
  await page.getByRole('button', { name: 'Switch between light and dark' }).click();
  await expect.poll(background).not.toBe(before);

  const width = async () =>
    (await page.getByRole('region', { name: 'Run', exact: true }).boundingBox()).width;
  const narrow = await width();
  await page.getByRole('separator').first().press('ArrowRight');
  await expect.poll(width).toBeGreaterThan(narrow);
});

test('the route is shown with its reason, and one button sets up the Portal', async ({ app }) => {
  app.device.withoutHelper();
  const page = await app.start();
  await chooseTestPhone(page);
  await page.getByRole('button', { name: 'uiautomator' }).click();
  const findings = page.getByRole('list', { name: 'Findings' });
  await expect(findings).toContainText("The Portal's accessibility service is off");
  await page.getByRole('button', { name: 'Set up the Portal' }).click();
  await expect(findings).toContainText('Portal content provider');
  await expect(page.getByRole('dialog')).toContainText('The Portal is on.');
  await page.getByLabel('Profile name').fill('bench');
  await page.keyboard.press('Enter');
  await expect(page.getByRole('dialog')).toContainText('-p bench');
  await page.getByRole('button', { name: 'Close', exact: true }).click();
  await expect(page.getByRole('button', { name: /Choose a device/ })).toContainText('bench');
  await expect(page.getByRole('button', { name: 'Portal content provider' })).toBeVisible();

  await page.getByRole('button', { name: /Choose a device/ }).click();
  await page.getByRole('menuitem', { name: 'Connect over Wi-Fi' }).click();
  await page.getByLabel(/^Address/).fill('not an address');
  await page.keyboard.press('Enter');
  await expect(page.getByRole('dialog').getByRole('alert')).toContainText('is not an address');
});

test('the inspector searches, shows every node, copies a selector, and taps by index', async ({ app }) => {
  app.device.open('com.android.contacts');
  const page = await app.start();
  await chooseTestPhone(page);
  const rows = page.getByRole('treeitem');
  const search = page.getByLabel('Search the elements');

  await search.fill('floating');
  await expect(rows).toHaveText([/Create contact/]);
  await search.press('Enter');
  await page.getByRole('button', { name: 'Copy the selector' }).click();
  await expect(page.getByRole('button', { name: 'Copied' })).toBeVisible();
  await search.fill('');
  await search.press('ControlOrMeta+v');
  await expect(search).toHaveValue('{id: floating_action_button}');

  await search.fill('RelativeLayout');
  await expect(rows).toHaveCount(0);
  await page.getByRole('button', { name: 'Show every node' }).click();
  await rows.first().click();
  await expect(page.getByLabel('Attributes')).toContainText('android.widget.RelativeLayout');
  await expect(page.locator('.box.node')).toBeVisible();

  await search.fill('7');
  await search.press('Enter');
  await page.keyboard.press('Enter');
  await expect.poll(() => app.device.phone.state.tasks['com.android.contacts'].at(-1).subject).toBe('Bank');
});

test('a click on the soft keyboard does not tap what is hidden under it', async ({ app }) => {
  app.device.open('com.android.contacts');
  await app.device.shell('input tap 500 400');
  const page = await app.start();
  await chooseTestPhone(page);
  await page.locator('.box[title="Create contact"]').click();
  await page.locator('.box[title="Bakery"]').click();
  await expect(page.getByRole('listbox', { name: 'Action log' }).getByRole('option')).toHaveText([
    /Tap "Bakery" The screen changed/,
  ]);
  expect(app.device.inputs()).toHaveLength(1);
});
