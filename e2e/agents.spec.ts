import { expect } from '@playwright/test';
import { agentFrom, agentOverHttp, fillTheCart } from '../testing/mcp';
import { startSite } from '../testing/web-site';
import { lacks } from '../testing/requirements';
import { approve, awaitProposal, outcome, proposal, runGoal, test } from './app';

const button = (scope, name) => scope.getByRole('button', { name, exact: true });

test("the SDK's client orders from the shop over both transports, and the person approves the payment", async ({
  app,
}) => {
  const page = await app.start();
  const settings = page.getByRole('dialog', { name: 'Settings' });
  const pasted = async (name) =>
    JSON.parse(await settings.getByRole('group', { name }).textContent()).mcpServers.tapwarden;
  const openSettings = async () => {
    await button(page, 'Settings').click();
    await settings.getByRole('tab', { name: 'Agents' }).click();
  };
  await openSettings();
  await settings.getByLabel('Port').fill('0');
  await settings.getByLabel('Serve clients').check();
  await settings.getByLabel("Client's name").fill('Checkout agent');
  await settings.getByRole('checkbox', { name: 'practice' }).check();
  await button(settings, 'Create a token').click();
  const [stdio, http] = [
    await pasted('Configuration for standard input'),
    await pasted('Configuration for HTTP'),
  ];
  await button(settings, 'Close').click();

  const connections = {
    'test-agent': () =>
      agentFrom({ ...stdio, args: [...stdio.args, '-d', 'practice'], env: { ...app.env, ...stdio.env } }),
    'Checkout agent': () => agentOverHttp(http),
  };
  for (const [name, connect] of Object.entries(connections)) {
    const agent = await connect();
    await fillTheCart(agent);
    await expect(page.getByRole('region', { name: 'Run' })).toContainText(`Driven by ${name}`);
    const paying = agent.call('tap', { text: 'Pay now' });
    await awaitProposal(page, 'Tap "Pay now"');
    await expect(proposal(page)).toContainText('May pay for something');
    await approve(page, 'Tap "Pay now"');
    expect((await paying).text).toContain('Order placed');
    if (name === 'test-agent') {
      for (const [tool, args] of [['back'], ['tap', { text: 'Sign out' }]]) await agent.call(tool, args);
    } else {
      const opening = agent.call('tunnel', { port: 8080 });
      await approve(page, "Open a tunnel to the device's port 8080");
      await opening;
      await page.getByRole('button', { name: /Close the tunnel/ }).click();
      await expect(page.getByRole('list', { name: 'Tunnels' })).toBeHidden();
    }
    await agent.call('done', { expect: [name === 'test-agent' ? 'Sign in' : 'Order placed'] });
    await expect(outcome(page)).toContainText('Passed');
    await agent.close();
  }

  await openSettings();
  await button(settings, 'Revoke Checkout agent').click();
  await expect(settings).toContainText('The token is revoked.');
  await expect(agentOverHttp(http)).rejects.toThrow(/revoked/);
});

test('a supervised goal fills in a form in Chromium, is saved as a test, and replays', async ({ app }) => {
  test.skip(lacks('the browser device in the window', 'Chromium'));
  const site = await startSite();
  const steps = {
    [`Open ${site.url}`]: { action: 'open_url', url: site.url },
    'Type "Corner Cafe" into the "Name" field': { action: 'type', id: 'name', text: 'Corner Cafe' },
    'Tap the "Outside" checkbox': { action: 'tap', text: 'Outside' },
    'Tap "Reserve"': { action: 'tap', text: 'Reserve' },
  };
  const model = await app.model([...Object.values(steps), { action: 'done' }]);
  const page = await app.start(model.env);
  await page.getByRole('button', { name: /Choose a device/ }).click();
  await page.getByRole('menuitem', { name: 'Add a device' }).click();
  await button(page, 'Add the browser').click();
  await expect(page.getByRole('textbox', { name: 'Address' })).toBeVisible({ timeout: 60_000 });
  await expect(button(page, 'Home')).toBeHidden();

  await runGoal(page, 'Book a table outside for Corner Cafe');
  for (const words of Object.keys(steps)) await approve(page, words);
  await expect(outcome(page)).toContainText('Unverified');
  await button(page, 'Save as test').click();
  const dialog = page.getByRole('dialog', { name: 'Save as test' });
  await dialog.locator('.box[title^="Your table"]').last().click();
  await dialog.getByLabel('Show YAML').check();
  await expect(dialog.getByLabel('The flow')).toContainText('assertVisible: Your table is booked');
  await button(dialog, 'Save and replay').click();
  await expect(page.getByRole('status', { name: 'Rate' })).toHaveText('passed 1 of 1', { timeout: 30_000 });
  expect(site.posts).toEqual(
    Array(2).fill({ name: 'Corner Cafe', password: '', size: 'Two', outside: 'on' }),
  );
  expect(model.requests).toHaveLength(5);
  await site.close();
});
