import { expect } from '@playwright/test';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { startCli } from '../testing/processes';
import { SERIAL, startTestPhone } from '../testing/test-phone';
import { startTrackers, TOKEN } from '../testing/trackers';
import { writeFiles } from '../testing/write-files';
import { approve, chooseTestPhone, idle, test } from './app';
import { auditorOf } from './audit';
import { box, button, flowsOf, rate, row, setRunOptions, SHOP } from './tests-view';

const SHEET = `Nr;Fall;Wie;Dann
C1;Wrong password;"1. Open Shop
2. Tap Sign in";"1. The welcome page shows
2. ""Wrong email or password"" appears"
C2;Café colours;Look at the logo;It is purple
`;

test('cases are imported, run by hand, automated, run on the next build, filed and signed off', async ({
  app,
}) => {
  const page = await app.start({}, [], { asNew: true });
  const { audit, faults } = await auditorOf(app, page);
  const dialog = page.getByRole('dialog');
  const card = page.getByRole('region', { name: 'Manual step' });
  const step = (words) => expect(card.getByRole('heading')).toHaveText(words);
  await chooseTestPhone(page);

  await test.step('import', async () => {
    const dataTransfer = await page.evaluateHandle((text) => {
      const dropped = new DataTransfer();
      dropped.items.add(new File([Uint8Array.from(text, (each) => each.charCodeAt(0))], 'cases.csv'));
      return dropped;
    }, SHEET);
    await page.getByRole('main').dispatchEvent('drop', { dataTransfer });
    await expect(dialog.getByRole('alert')).toContainText('not UTF-8');
    await dialog.getByLabel('Encoding').selectOption('windows-1252');
    await expect(dialog.getByRole('alert')).toContainText('which column has the title');
    await expect(button(dialog, 'Import')).toBeDisabled();
    for (const [field, letter] of Object.entries({ Title: 'B', Steps: 'C', 'Expected result': 'D' }))
      await dialog.getByRole('combobox', { name: field, exact: true }).selectOption(letter);
    await dialog.getByLabel('App under test').selectOption(SHOP);
    await expect(dialog.getByRole('status')).toContainText('2 cases with 3 steps');
    await audit('import', dialog.getByRole('cell', { name: 'C2 Café colours' }));
    await button(dialog, 'Import').dblclick();
    await expect(row(page, 'Wrong password')).toContainText('0 of 2 automated');
    await button(page, 'Dismiss the message').click();
  });

  await test.step('run by hand and with the agent', async () => {
    await setRunOptions(page, { 'Build name': 'RC 1' });
    await button(page, 'Run all').click();
    await step('Open Shop');
    await button(card, 'Let the agent try').click();
    await approve(page, 'Open Shop');
    await audit(
      'manual step in the Device view',
      card.getByLabel('Assert that "Welcome to Shop" is visible'),
    );
    await button(card, 'Pass and automate').dblclick();
    await step('Tap Sign in');
    await button(page, 'Tests').click();
    await page.reload();
    await step('Tap Sign in');
    await idle(page);
    await box(page, 'Sign in').click();
    await audit('manual step', card.getByLabel('Assert that "Wrong email or password" is visible'));
    await button(card, 'Pass and automate').click();
    await step('Look at the logo');
    await button(card, 'Passed').click();
    await expect(rate(page)).toHaveText('passed 2 of 2');
    await expect(row(page, 'Wrong password')).toContainText('2 of 2 automated');
    await button(page, 'Run options').click();
    await audit('run options', dialog.getByLabel('Conditions'));
    await page.keyboard.press('Escape');
  });

  await test.step('the next build breaks the automated case, and a tester resumes the rest', async () => {
    app.device.phone.state.settings['global/shop_release'] = 'renamed';
    writeFiles(flowsOf(app), { 'start.yaml': `appId: ${SHOP}\n---\n- launchApp\n` });
    await button(page, 'Suites').click();
    const args = [
      'test',
      flowsOf(app),
      '-d',
      SERIAL,
      '--build',
      'RC 2',
      '--conditions',
      'default,dark',
      '--timeout',
      '300',
    ];
    expect((await startCli(args, app.env).ended).code).toBe(1);
    await page.reload();
    await audit('suite runs', page.getByRole('cell', { name: 'RC 2 (simulated device)' }));
    await page.getByRole('row', { name: /RC 2/ }).getByRole('button').click();
    await expect(page.getByRole('status', { name: 'Totals' })).toContainText('2 failed2 unverified2 passed');
    await expect(page.getByRole('list', { name: 'Failures by cause' }).getByRole('listitem')).toHaveText([
      /2 results.*sign_in/,
    ]);
    await audit('suite run', page.getByRole('img', { name: 'The last screen' }));
    await button(page, 'Resume').click();
    for (const verdict of ['Passed', 'Blocked']) {
      await step('Look at the logo');
      await expect
        .poll(() => app.device.phone.state.settings['secure/ui_night_mode'])
        .toBe(verdict === 'Passed' ? '1' : '2');
      await button(card, verdict).click();
      await expect(card).toBeHidden();
    }
    await button(page, 'Suites').click();
    await expect(page.getByRole('status', { name: 'Totals' })).toContainText('2 failed1 blocked3 passed');
  });

  const trackers = await startTrackers();
  await test
    .step('file a bug', async () => {
      await button(page.getByRole('list', { name: 'Failures by cause' }), 'Open')
        .first()
        .click();
      await button(page, 'File bug').click();
      await dialog.getByRole('combobox', { name: 'Tracker' }).selectOption('jira');
      for (const [label, text] of Object.entries({
        Address: `${trackers.url}/jira`,
        'Project key': 'SHOP',
        Token: TOKEN,
      }))
        await dialog.getByLabel(label).fill(text);
      await button(dialog, 'Save and preview').click();
      await audit('file bug', dialog.getByRole('img'));
      const shown = await dialog.getByRole('region', { name: 'Description' }).textContent();
      await dialog.getByLabel('Title').press('Enter');
      expect(trackers.requests).toBe(0);
      await button(dialog, 'Create the Jira issue').dblclick();
      await audit('run with a bug', page.getByRole('link', { name: /SHOP-1/ }));
      expect(trackers.issues).toMatchObject([{ description: shown }]);
      expect(trackers.attachments[0].name).toBe('screenshot.png');
      await button(page, 'Dismiss the message').click();
    })
    .finally(trackers.close);

  await test.step('history and sign-off', async () => {
    await button(page, 'Suites').click();
    await button(page, 'Suite runs').click();
    await button(page, 'History').click();
    await audit('history', page.getByRole('row', { name: /Wrong password Failed/ }));
    await button(page, 'C1 Wrong password').click();
    await expect(dialog.getByRole('listitem')).toHaveText([/FailedRC 2/, /PassedRC 1/]);
    await page.keyboard.press('Escape');
    await button(page, 'Release').click();
    await expect(page.getByRole('region', { name: 'New failures' })).toContainText(
      /Wrong password.*Known bug SHOP-1/,
    );
    await page.getByLabel('Your name').fill('QA lead');
    await page.getByLabel('Comment').fill('Sign-in is broken.');
    await page.reload();
    await page.getByLabel('Decision').selectOption('rejected');
    await button(page, 'Sign').dblclick();
    await audit('release', page.getByText('Rejected by QA lead'));
    const filePath = path.join(app.env.TAPWARDEN_HOME, 'release.html');
    await app.electron.evaluate(
      ({ dialog }, filePath) => (dialog.showSaveDialog = async () => ({ filePath })),
      filePath,
    );
    await button(page, 'Export the page').click();
    await expect(page.getByRole('status', { name: 'Export or import' })).toContainText(filePath);
    expect(
      readFileSync(filePath, 'utf8').match(/Rejected by QA lead|Sign-in is broken|New failures \(2\)/g),
    ).toHaveLength(3);
  });
  expect(faults).toEqual([]);
});

test('Run options install the build, and run each row of the data on each device', async ({ app }) => {
  const flows = flowsOf(app);
  writeFiles(flows, {
    'email.yaml': `appId: ${SHOP}\n---\n- launchApp\n- tapOn: Email\n- inputText: \${Email}\n`,
    'users.csv': 'Email\nlast@example.com\n',
  });
  const second = await startTestPhone('second');
  try {
    app.device.deviceTable.replace([
      { serial: SERIAL, state: 'device', services: app.device.services },
      { serial: 'second', state: 'device', services: second.services },
    ]);
    const page = await app.start({}, [], { asNew: true });
    await chooseTestPhone(page);
    await button(page, 'Tests').click();
    await button(page, 'Run options').click();
    const dialog = page.getByRole('dialog');
    await dialog.getByLabel('Install first').fill(path.resolve('dist/android/snapshot-helper.apk'));
    await dialog.getByRole('textbox', { name: 'Data file' }).fill(path.join(flows, 'users.csv'));
    await dialog.getByRole('checkbox', { name: /second/ }).check();
    await dialog.getByRole('checkbox', { name: /every device/ }).check();
    await button(dialog, 'Apply').click();
    await button(page, 'Run all').click();
    await expect(rate(page)).toHaveText('passed 2 of 2', { timeout: 60_000 });
    for (const phone of [app.device, second]) expect(phone.page().fields.email).toBe('last@example.com');
    await button(page, 'Suites').click();
    await expect(page.getByRole('main')).toContainText(/snapshothelper .*#[\da-f]{7}/);
  } finally {
    await second.close();
  }
});
