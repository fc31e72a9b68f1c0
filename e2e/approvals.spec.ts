import { expect } from '@playwright/test';
import { everythingIn } from '../testing/everything-in';
import {
  approve,
  approveByKey,
  awaitProposal,
  chooseTestPhone,
  idle,
  outcome,
  proposal,
  runGoal,
  test,
} from './app';

const button = (page, name) => page.getByRole('button', { name, exact: true });

async function opened(app, id, goal?) {
  app.device.open(id);
  const page = await app.start();
  await chooseTestPhone(page);
  if (goal) await runGoal(page, goal);
  return page;
}

test('no letter of a text approves, changes the mode or bypasses an edit', async ({ app }) => {
  const page = await opened(app, 'com.android.contacts', 'tap Bank, tap Edit, tap Save');
  await awaitProposal(page, 'Tap "Bank"');
  await expect(proposal(page)).toContainText('Allow for this run covers only: Tap "Bank"');

  // The field goes while a text is typed into it.
  await page.getByLabel('Hint for the agent').pressSequentially('w');
  await page.getByLabel('Hint for the agent').evaluate((field) => field.blur());
  await page.keyboard.type('a slap', { delay: 600 });
  await page.keyboard.press('Escape');
  // A key that follows another at once.
  await page.keyboard.type('xa');
  await expect(proposal(page).getByRole('alert')).toContainText('too early');
  expect(app.device.touches).toEqual([]);

  await page.getByLabel('When to ask').focus();
  await page.keyboard.press('n');
  await approveByKey(page);
  await awaitProposal(page, 'Tap "Edit"');
  await expect(page.getByLabel('When to ask')).toHaveValue('every');

  await button(page, 'Change').click();
  await button(page, 'Command palette').click();
  await page.keyboard.type('review');
  await expect(page.getByRole('option', { name: /Review the changed action/ })).toBeVisible();
  await page.keyboard.press('Enter');
  await expect(button(page, 'Approve as changed')).toBeVisible();
  expect(app.device.touches).toHaveLength(1);
});

test('a note on a live run keeps its step and its focus', async ({ app }) => {
  const page = await opened(app, 'com.android.contacts', 'wait 3 seconds, tap Bank');
  await proposal(page).getByRole('button', { name: 'Approve' }).click();
  await button(page, 'Review the run so far').click();
  const note = page.getByLabel('Note on this step');
  await note.click();
  await page.keyboard.type('a label lags, and all is late', { delay: 150 });
  await expect(page.getByRole('listbox', { name: 'Action log' }).getByRole('option')).toHaveCount(2);
  await expect(note).toHaveValue('a label lags, and all is late');
  expect(app.device.touches).toEqual([]);
});

test('clicks and keys reach the phone in order, also before a hand back', async ({ app }) => {
  const page = await opened(app, 'com.example.shop', 'tap Sign in');
  await awaitProposal(page, 'Tap "Sign in"');
  await button(page, 'Take over').click();
  await awaitProposal(page, 'You control the device');
  await idle(page);
  const centre = async (title) => {
    const { x, y, width, height } = await page.locator(`.box[title^="${title}"]`).boundingBox();
    return [x + width / 2, y + height / 2];
  };
  const [email, password] = [await centre('Email'), await centre('Password')];
  await page.mouse.click(...email);
  await page.keyboard.type('demo@example.com');
  await page.mouse.click(...password);
  await page.keyboard.type('hunter-2-pw');
  await button(page, 'Hand back').click();
  await awaitProposal(page, 'Tap "Sign in"');
  expect(app.device.page().fields).toEqual({ email: 'demo@example.com', password: 'hunter-2-pw' });
  await approve(page, 'Tap "Sign in"');
  await outcome(page).getByRole('button', { name: 'Save as test' }).click();
  await page.getByLabel('Value of PASSWORD').fill('another');
  await button(page, 'Save secret').click();
  await expect(page.getByText('Saved as the secret PASSWORD.')).toBeVisible();
  expect(everythingIn(app.env.TAPWARDEN_HOME)).not.toContain('hunter');
});
