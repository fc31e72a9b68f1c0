import { expect } from '@playwright/test';
import { startCli } from '../testing/processes';
import { chunk, indexOf } from '../testing/scripted-model';
import {
  approve,
  approveByKey,
  awaitProposal,
  chooseTestPhone,
  outcome,
  proposal,
  runGoal,
  test,
} from './app';

const tap = (text, think) => (prompt) => ({ think, action: 'tap', index: indexOf(prompt, text) });

test('a goal is approved, corrected once, changes the phone, and reopens after a restart @both', async ({
  app,
}) => {
  const model = await app.model([
    { think: 'The theme is in Settings', action: 'launch', package: 'com.android.settings' },
    tap('"Battery', 'Dark theme saves power'),
    tap('"Display', 'The engineer says Display'),
    tap('switch near "Dark theme"', 'This is the switch'),
    { action: 'done', success: true, reason: 'The switch is on' },
  ]);
  let page = await app.start(model.env);
  await chooseTestPhone(page);
  await page.getByRole('button', { name: 'Add a check' }).click();
  await page.keyboard.type('Dark theme');
  await page.getByLabel('Its state').selectOption('on');
  await runGoal(page, 'Make the phone dark');

  await awaitProposal(page, 'Open com.android.settings');
  await expect(proposal(page)).toContainText('The theme is in Settings');
  expect(app.device.inputs()).toEqual([]);
  await approve(page, 'Open com.android.settings');

  await awaitProposal(page, 'Tap "Battery"');
  const outline = await page.getByRole('img', { name: 'Target of the action' }).boundingBox();
  expect(outline).toEqual(await page.locator('.box[title^="Battery"]').boundingBox());
  await proposal(page).getByRole('button', { name: 'Reject' }).click();
  await page.getByLabel('Reason for rejecting').fill('It is under Display');
  await page.keyboard.press('Enter');

  await approve(page, 'Tap "Display"');
  expect(model.requests[2].prompt).toMatch(/Tap "Battery": REJECTED.*It is under Display/);
  await approve(page, 'Tap the "Dark theme" switch');
  await expect(outcome(page)).toContainText('Passed');
  expect(app.device.phone.state.settings['secure/ui_night_mode']).toBe('2');
  expect(app.device.inputs().map((command) => command.split(' ', 2).join(' '))).toEqual([
    'am start',
    'input tap',
    'input tap',
  ]);

  page = await app.start();
  await page.getByRole('button', { name: 'Runs' }).click();
  await page.getByText('Make the phone dark').click();
  const steps = page.getByRole('listbox', { name: 'Action log' }).getByRole('option');
  await expect(steps).toHaveText([
    /Open com.android.settings/,
    /Rejected: It is under Display/,
    /Tap "Display"/,
    /Dark theme/,
    /Finish/,
    /Check that/,
  ]);
  await steps.nth(3).click();
  await page.getByRole('button', { name: 'Elements' }).click();
  const theSwitch = page.getByRole('treeitem', { name: /switch Dark theme/ });
  const brightness = (name) => () =>
    page
      .getByRole('figure', { name })
      .getByRole('img', { name: "The device's screen" })
      .evaluate(
        (canvas) =>
          canvas.getContext('2d').getImageData(canvas.width / 2, canvas.height * 0.92, 1, 1).data[0],
      );
  await expect(theSwitch).toContainText('off');
  await expect.poll(brightness('Before')).toBe(0xf8);
  await page.getByRole('button', { name: 'After' }).click();
  await expect(theSwitch).toHaveText(/on$/);
  await expect.poll(brightness('After')).toBe(0x11);
});

test('the built-in phone and the literal planner are driven by keyboard alone', async ({ app }) => {
  const page = await app.start();
  await expect(page.getByRole('button', { name: 'Literal planner (not a model)' })).toBeVisible();
  await page.keyboard.press('g');
  await page.keyboard.type('open Settings, tap Battery, turn on Dark theme, check that "Dark theme" is on\n');
  await awaitProposal(page, 'Open Settings');
  await approveByKey(page);
  await awaitProposal(page, 'Tap "Battery"');
  await page.keyboard.press('r');
  await expect(page.getByLabel('Reason for rejecting')).toBeFocused();
  await page.keyboard.type('tap Display instead\n');
  for (const words of ['Tap "Display"', 'Tap the "Dark theme" switch']) {
    await awaitProposal(page, words);
    await expect(proposal(page).getByRole('button', { name: 'Stop' })).toBeInViewport({ ratio: 1 });
    await approveByKey(page);
  }
  await expect(outcome(page)).toContainText('Passed');

  const { stdout } = await startCli(['snapshot', '-d', 'practice'], app.env).ended;
  expect(stdout).toContain('switch near "Dark theme" on');

  await page.keyboard.press('2');
  await expect(page.getByRole('grid', { name: 'Saved runs' })).toBeFocused();
  await page.keyboard.press('Enter');
  const selected = page.getByRole('listbox', { name: 'Action log' }).getByRole('option', { selected: true });
  await expect(selected).toContainText('Open Settings');
  await page.getByRole('listbox', { name: 'Action log' }).focus();
  await page.keyboard.press('ArrowRight');
  await expect(selected).toContainText('Rejected: tap Display instead');
});

test('a reply is shown as it streams, and Stop cuts it off', async ({ app }) => {
  const model = await app.model([
    (_, response) => void response.write(chunk('{"think": "Let me look <b>closely</b>')),
  ]);
  const page = await app.start(model.env);
  await chooseTestPhone(page);
  await runGoal(page, 'Anything');
  await expect(proposal(page)).toContainText('Let me look <b>closely</b>');
  await page.keyboard.press('s');
  await expect(outcome(page)).toContainText('Stopped by you');
  await expect.poll(() => model.requests[0].closed).toBe(true);
  expect(app.device.inputs()).toEqual([]);
});

test('a waiting proposal survives a reload, and a held key approves only one step @both', async ({ app }) => {
  const page = await app.start();
  await chooseTestPhone(page);
  await runGoal(page, 'open Settings, tap Display');
  await awaitProposal(page, 'Open Settings');
  await page.reload();
  await awaitProposal(page, 'Open Settings');
  await expect(page.getByRole('treeitem', { name: /Settings/ })).toBeVisible();
  await page.waitForTimeout(550);
  await page.keyboard.down('a');
  await awaitProposal(page, 'Tap "Display"');
  await page.waitForTimeout(550);
  await page.keyboard.down('a');
  await page.keyboard.up('a');
  await proposal(page).getByRole('button', { name: 'Stop' }).click();
  await expect(outcome(page)).toContainText('Stopped');
  expect(app.device.inputs()).toHaveLength(1);
});

test('quitting during a run ends it as stopped', async ({ app }) => {
  let page = await app.start();
  await runGoal(page, 'open Settings');
  await awaitProposal(page, 'Open Settings');
  page = await app.start();
  await page.getByRole('button', { name: 'Runs' }).click();
  await page.getByRole('row', { name: /open Settings/ }).click();
  await expect(outcome(page)).toContainText('Tapwarden was closed during the run');
  await expect(page.getByRole('listbox', { name: 'Action log' })).toContainText('Not sent to the device');
});

test('the checks that a review proposes are accepted into a test', async ({ app }) => {
  const model = await app.model([{ action: 'launch', package: 'com.android.settings' }, { action: 'done' }]);
  model.verdicts.push((prompt) => ({
    reached: true,
    reason: 'Settings is open.',
    evidence: [indexOf(prompt, '"Battery')],
  }));
  const page = await app.start(model.env);
  await chooseTestPhone(page);
  await runGoal(page, 'Open the settings');
  await approve(page, 'Open com.android.settings');
  await expect(outcome(page)).toContainText('Unverified');
  await page.getByRole('button', { name: 'Accept 1 check' }).click();
  await expect(page.getByRole('dialog', { name: 'Save as test' })).toContainText('Battery');
});
