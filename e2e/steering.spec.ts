import { expect } from '@playwright/test';
import { approve, awaitProposal, chooseTestPhone, idle, outcome, proposal, runGoal, test } from './app';

const log = (page) => page.getByRole('listbox', { name: 'Action log' }).getByRole('option');
const button = (page, name) => page.getByRole('button', { name, exact: true });
const tap = (text) => ({ action: 'tap', text });

async function running(app, replies, opened) {
  const model = await app.model([...replies, { action: 'done' }]);
  app.device.open(opened);
  const page = await app.start(model.env);
  await chooseTestPhone(page);
  await runGoal(page, 'Do the thing');
  return { model, page };
}

test('a proposal is changed before it is approved: its text, and its target by a click', async ({ app }) => {
  const { page, model } = await running(
    app,
    [{ action: 'type', id: 'search', text: 'zoo' }, tap('Bakery')],
    'com.android.contacts',
  );
  await awaitProposal(page, 'Type "zoo" into the "Search contacts" field');
  await page.keyboard.press('c');
  await proposal(page).getByRole('textbox', { name: 'text' }).fill('ba');
  await proposal(page).getByLabel('index').fill('77');
  await button(page, 'Approve as changed').click();
  await expect(proposal(page).getByRole('alert')).toContainText('There is no element 77');
  await proposal(page).getByLabel('index').fill('');
  await button(page, 'Approve as changed').click();

  await awaitProposal(page, 'Tap "Bakery"');
  await page.reload();
  await button(page, 'Change').click();
  await expect(proposal(page)).toContainText('Click another element');
  await awaitProposal(page, 'Tap "Bakery"');
  const barber = page.locator('.box[title="Barber"]');
  await barber.click();
  await awaitProposal(page, 'Tap "Barber"');
  expect(await page.getByRole('img', { name: 'Target of the action' }).boundingBox()).toEqual(
    await barber.boundingBox(),
  );
  expect(app.device.page()).toMatchObject({ page: 'main', fields: { search: 'ba' } });
  await button(page, 'Approve as changed').click();
  await expect(outcome(page)).toContainText('Unverified');
  expect(app.device.page().subject).toBe('Barber');
  await expect(log(page).nth(1)).toContainText('Tap "Barber" Changed by you');
  expect(model.requests[2].prompt).toContain('The engineer changed your action to this. Tap "Barber"');
});

test('the card names its rule, and an approval is void once its target is gone', async ({ app }) => {
  app.device.phone.state.appData['com.example.shop'] = {
    signedIn: true,
    cart: ['Notebook'],
    orders: [],
    productViews: 0,
  };
  const { page } = await running(app, [tap('Cart'), tap('Pay now')], 'com.example.shop');
  await awaitProposal(page, 'Tap "Cart (1)"');
  await page.getByLabel('When to ask').selectOption('risky');
  await approve(page, 'Tap "Cart (1)"');
  await expect(proposal(page)).toContainText('May pay for something ("pay") · Rule: Paying');
  await app.device.shell('input keyevent BACK');
  await approve(page, 'Tap "Pay now"');
  await expect(log(page).nth(2)).toContainText('The screen changed after you approved');
  expect([app.device.touches.length, app.device.phone.state.appData['com.example.shop'].orders]).toEqual([
    1,
    [],
  ]);
});

test('the agent asks for help, the person takes over and hands back, and the agent goes on', async ({
  app,
}) => {
  const replies = [{ action: 'ask_user', question: 'Which contact?' }, tap('Edit')];
  const { page, model } = await running(app, replies, 'com.android.contacts');
  await awaitProposal(page, 'Which contact?');
  await button(page, 'Take over').click();
  await awaitProposal(page, 'You control the device');
  await idle(page);
  await page.locator('.box[title="Bank"]').click();
  await expect(page.getByRole('treeitem', { name: /Edit/ })).toBeVisible();
  await button(page, 'Hand back').click();
  await approve(page, 'Tap "Edit"');
  await expect(outcome(page)).toContainText('Unverified');
  await expect(log(page)).toHaveText([
    /Ask for help/,
    /Which contact/,
    /You took over/,
    /Tap "Bank" You/,
    /You handed back/,
    /Tap "Edit"/,
    /Finish/,
    /In a model's opinion/,
  ]);
  expect(app.device.page()).toMatchObject({ page: 'form', subject: 'Bank' });
  expect(model.requests[1].prompt).toMatch(
    /The engineer did this manually. Tap "Bank"[^]*<screen>[^]*"Edit"/,
  );
});

test('a run that waits tells the desktop only while the window lacks the focus, and takes a hint', async ({
  app,
}) => {
  const { page } = await running(app, [tap('Bank'), tap('Bakery'), tap('Edit')], 'com.android.contacts');
  await awaitProposal(page, 'Tap "Bank"');
  await page.evaluate(() => {
    Object.assign(window, { told: [], focused: false });
    document.hasFocus = () => window.focused;
    window.Notification = class extends EventTarget {
      constructor(_, { body }) {
        super();
        window.told.push(body);
      }
      close = () => window.told.push('closed');
    };
  });
  await page.getByLabel('Hint for the agent').fill('Not the bank');
  await page.keyboard.press('Enter');
  await awaitProposal(page, 'Tap "Bakery"');
  await page.evaluate(() => (window.focused = true));
  await approve(page, 'Tap "Bakery"');
  await awaitProposal(page, 'Tap "Edit"');
  expect((await page.evaluate(() => window.told)).slice(-2)).toEqual(['Tap "Bakery"', 'closed']);
  expect(app.device.touches).toHaveLength(1);
});
