import { expect } from '@playwright/test';
import { saveRun } from '../testing/saved-runs';
import { approve, chooseTestPhone, outcome, runGoal, test } from './app';

test('a live run is reviewed while it goes on, and keeps its notes', async ({ app }) => {
  let finish;
  const model = await app.model(
    [
      { action: 'launch', package: 'com.android.settings' },
      'Let me think <b>first</b>.',
      { think: 'Dark theme is under Display', action: 'tap', text: 'Display' },
      { action: 'tap', text: 'Dark theme' },
      () => new Promise((resolve) => (finish = resolve)),
    ],
    { prompt_tokens: 1000, completion_tokens: 100 },
  );
  const page = await app.start(model.env);
  const details = page.getByRole('region', { name: 'Details' });
  const tab = (name) => details.getByRole('button', { name, exact: true }).click();
  const steps = page.getByRole('listbox', { name: 'Action log' }).getByRole('option');
  const selected = page.getByRole('listbox', { name: 'Action log' }).getByRole('option', { selected: true });
  await chooseTestPhone(page);
  await runGoal(page, 'Make the phone dark');
  await approve(page, 'Open com.android.settings');
  await approve(page, 'Tap "Display"');
  await approve(page, 'Tap "Dark theme"');
  await expect.poll(() => model.requests).toHaveLength(5);
  await page.getByRole('button', { name: 'Review the run so far' }).click();
  await expect(selected).toContainText('Dark theme');
  finish({ action: 'done', success: true, reason: 'It is dark' });
  await expect(selected).toContainText("In a model's opinion");
  await expect(outcome(page)).toContainText('Unverified');

  await page.keyboard.press('ArrowLeft');
  await expect(selected).toContainText('Finish');
  await page.keyboard.press('ArrowLeft');
  await page.keyboard.press('ArrowLeft');
  await expect(selected).toContainText('Tap "Display"');
  await expect(details).toContainText('Dark theme is under Display');
  await expect(details).toContainText('Approved by you');
  await expect(details).toContainText(/device [\d.]+ m?s.*model [1-9][\d.]* m?s.*person [1-9]/);
  await expect(details).toContainText('2200 tokens');
  const before = page.getByRole('figure', { name: 'Before' });
  await expect(before.getByRole('img', { name: 'Target of the action' })).toBeVisible();
  await expect(before.locator('.gesture circle')).toBeVisible();
  await details.getByLabel('Note on this step').fill('The row is hard to find');
  await tab('Model');
  await expect(details.getByRole('region', { name: 'Reply 1' })).toContainText('Let me think <b>first</b>.');
  const sent = model.requests[2].body.messages.map(({ content }) => content);
  await expect
    .poll(async () =>
      (await details.getByRole('region', { name: 'Reply 2' }).locator('pre').allTextContents()).slice(1),
    )
    .toEqual(sent);
  await steps.filter({ hasText: 'Dark theme' }).click();
  await page.keyboard.press('e');
  await expect(details.getByRole('list', { name: 'Element changes' })).toContainText(
    /Dark theme.*off.*Dark theme.*on/,
  );

  await steps.first().click();
  await page.keyboard.press('Space');
  await expect(selected).toContainText("In a model's opinion");
  await page.reload();
  await expect(selected).toContainText("In a model's opinion");
  await expect(steps.nth(1)).toContainText('The row is hard to find');
});

test('a long run opens with its failing step in view', async ({ app }) => {
  saveRun(app.env.TAPWARDEN_HOME, 'long', { goal: 'A long way', steps: 80, outcome: 'failed', crash: true });
  const page = await app.start();
  await page.getByRole('button', { name: 'Runs' }).click();
  await page.getByText('A long way').click();
  const selected = page.getByRole('listbox', { name: 'Action log' }).getByRole('option', { selected: true });
  await expect(selected).toContainText(/^80 /);
  await expect(selected).toBeInViewport({ ratio: 0.9 });
});

test('a failed assertion takes a note, which outlives a reload and is merged with that of another tab', async ({
  app,
}) => {
  const page = await app.start();
  const note = page.getByLabel('Note on this step');
  await runGoal(page, 'check that "Nothing like this" is visible');
  await expect(outcome(page)).toContainText('Failed');
  await page.getByRole('button', { name: 'Review' }).click();
  await note.pressSequentially('Mine');
  await page.reload();
  await expect(note).toHaveValue('Mine');

  await page.evaluate(async () => {
    const { result } = await window.tapwarden.request({ method: 'runs.list', params: null });
    const change = { notes: { 'check-1': 'Theirs' }, notesBefore: { 'check-1': '' } };
    await window.tapwarden.request({ method: 'runs.annotate', params: { run: result[0].id, change } });
  });
  await note.press('End');
  // Slowly and then fast, so that saves are answered both between the keys and during them.
  await note.pressSequentially(' too', { delay: 200 });
  await note.pressSequentially(', and more');
  await expect(note).toHaveValue('Mine too, and more');
  await note.blur();
  await expect(note).toHaveValue('Mine too, and more\nTheirs');
});
