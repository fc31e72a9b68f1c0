import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { flowRig, SETTINGS, SHOP } from '../../../testing/flows';
import { writeFiles } from '../../../testing/write-files';
import { acceptRepair, repairStateOf } from '../../services/saved-flows';

const signIn = (step) =>
  `\ufeff# Ours\nappId: ${SHOP}\n---\n- launchApp: {clearState: true}\n- type: {id: email, text: demo@example.com}\n- type: {id: password, text: practice}\n\n${step}\n- assertVisible:   'Desk Lamp' # the list\n`.replaceAll(
    '\n',
    '\r\n',
  );

it('offers a repair for a renamed button, which does not make a broken app pass', async () => {
  const { services, device, home, playFile } = await flowRig();
  const step =
    '- scrollUntilVisible: {element: {id: sign_in}}\n- tapOn:\n    id: sign_in # button "Sign in" at 50%,56%';
  const file = writeFiles(home, { 'a.yaml': signIn(step) });
  await device.shell('settings put global shop_release renamed');
  const failed = await playFile(file);
  expect(failed).toMatchObject({
    outcome: 'failed',
    run: { repair: { line: 8, reason: expect.stringContaining('"Log in"') } },
  });
  expect(readFileSync(file, 'utf8')).toBe(signIn(step));

  expect(await repairStateOf(services, failed.id)).toBe('proposed');
  await acceptRepair(services, failed.id);
  expect(await repairStateOf(services, failed.id)).toBe('accepted');
  expect(readFileSync(file, 'utf8')).toBe(
    signIn(step.replaceAll('sign_in', 'log_in').replace('Sign in" at 50%,56%', 'Log in" at 50%,57%')),
  );
  await expect(acceptRepair(services, failed.id)).rejects.toThrow('has changed at line 8');
  expect((await playFile(file)).outcome).toBe('passed');

  await device.shell('settings put global shop_release broken');
  const broken = await playFile(file);
  expect([broken.outcome, broken.run.repair]).toEqual(['failed', undefined]);
});

it('never repairs a check, and asks the model only when nothing is alike', async () => {
  const { play, model } = await flowRig({ replies: [{ control: '"Sign in"' }] });
  for (const check of [
    'assertVisible: Sign inn',
    'scrollUntilVisible: {element: Sign inn}',
    'extendedWaitUntil: {visible: Sign inn}',
  ])
    expect((await play(SHOP, `- ${check}`, { timeoutMs: 0 })).run.repair).toBeUndefined();
  expect((await play(SHOP, '- tapOn: "Sign inn"', { timeoutMs: 0 })).run.repair.after).toEqual([
    '- tapOn: Sign in',
  ]);
  expect(model.requests).toHaveLength(0);
  expect((await play(SHOP, '- tap: Continue # mine', { timeoutMs: 0 })).run.repair).toMatchObject({
    after: ['- tap: Sign in # mine'],
    reason: expect.stringContaining('The model chose'),
  });
});

it('never proposes the opposite action', async () => {
  const { play } = await flowRig();
  for (const step of ['tapOn: Sign out', 'tapOn:\n    id: sign_out # button "Sign out" at 50%,57%']) {
    const { outcome, run } = await play(SHOP, `- ${step}`, { timeoutMs: 0 });
    expect([outcome, run.repair]).toEqual(['failed', undefined]);
  }
});

it('repairs a renamed anchor, but does not move to another row when its row is gone', async () => {
  const { services, device, home, playFile } = await flowRig();
  const add = (row) =>
    `- tapOn: Sign in\n- tapOn:\n    id: add # button "Add" at 84%,25%\n    childOf: {containsDescendants: [${row}]}`;
  const gone = await playFile(writeFiles(home, { 'b.yaml': signIn(add('Garden Hose')) }));
  expect([gone.outcome, gone.run.repair]).toEqual(['failed', undefined]);

  const file = writeFiles(home, { 'a.yaml': signIn(add('Reading Lamp')) });
  await acceptRepair(services, (await playFile(file)).id);
  expect(readFileSync(file, 'utf8')).toBe(signIn(add('Desk Lamp')));
  expect((await playFile(file)).outcome).toBe('passed');
  expect(device.phone.state.appData[SHOP].cart).toEqual(['Desk Lamp']);
});

it("repairs the anchor in a switch's condition too, so that a replay does not turn the switch off again", async () => {
  const { services, device, play, playFile } = await flowRig();
  const selector = 'id: switch_widget, childOf: {containsDescendants: Dark themes}';
  const { id, file } = await play(
    SETTINGS,
    `- launchApp\n- tapOn: Display\n- runFlow:\n    when:\n      notVisible: {${selector}, checked: true}\n    commands:\n      - tapOn: {${selector}}\n- assertDarkMode`,
  );
  await acceptRepair(services, id);
  await device.shell('cmd uimode night yes');
  expect((await playFile(file)).outcome).toBe('passed');
});
