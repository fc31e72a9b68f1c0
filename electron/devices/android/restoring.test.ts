import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { stopped } from '#shared/errors';
import { CONTACTS, flowRig } from '../../../testing/flows';
import { enablePortal, oldPortal } from '../../../testing/portals';
import { startCli } from '../../../testing/processes';
import { writeFiles } from '../../../testing/write-files';
import { isListening, showsOverlay } from '../../practice/portal/presence';
import { profiles } from '../../practice/profiles';

const CHANGES = '- setOrientation: LANDSCAPE_LEFT\n- tapOn: Search contacts\n- inputText: é';
const WAIT = '- extendedWaitUntil: {visible: Never, timeout: 50000}';

const stateOf = ({ phone: { state, files, helper } }) => ({
  settings: Object.fromEntries(
    Object.entries(state.settings).filter(([name]) => !name.startsWith('portal/')),
  ),
  portal: [showsOverlay(state), isListening(state)],
  clipboard: state.clipboard,
  files: files.list('/data/local/tmp'),
  isHelperRunning: helper.isRunning,
});

async function ownersPhone(arrange = enablePortal) {
  const world = await flowRig();
  arrange(world.device);
  world.device.withScrcpy();
  world.device.phone.state.clipboard = 'the owner copied this';
  return { ...world, before: stateOf(world.device) };
}

const hasTyped = (device) => expect.poll(() => device.page().fields.search).toBe('é');

describe('a run leaves the phone as it was', () => {
  it.each([
    ['passed', ''],
    ['failed', '- assertTrue: "false"'],
    ['stopped', WAIT],
  ])('when it has %s', async (outcome, last) => {
    const { play, device, before } = await ownersPhone();
    const control = new AbortController();
    const ended = play(CONTACTS, `${CHANGES}\n${last}`, { signal: control.signal });
    await hasTyped(device);
    expect(stateOf(device)).toMatchObject({ portal: [false, true], clipboard: 'é' });
    if (outcome === 'stopped') control.abort(stopped('Stop'));
    expect((await ended).outcome).toBe(outcome);
    expect(stateOf(device)).toEqual(before);
  });

  it.each([
    ['the Portal', enablePortal],
    [
      "the helper's session and the Portal's overlay",
      (device) => (enablePortal(device), device.phone.useProfile(profiles.emulator)),
    ],
  ])('at the next connection after it was killed, with %s', async (_, arrange) => {
    const { env, home, cli, device, before } = await ownersPhone(arrange);
    device.open(CONTACTS);
    writeFiles(home, { 'flow.yaml': `appId: ${CONTACTS}\n---\n${CHANGES}\n${WAIT}\n` });
    const running = startCli(['test', path.join(home, 'flow.yaml')], env);
    await hasTyped(device);
    await running.stop('SIGKILL');
    expect(stateOf(device)).not.toEqual(before);
    await cli('screenshot');
    expect(stateOf(device)).toEqual(before);
  });

  it("puts the owner's clipboard back only after its last screenshot, and pastes what the run copied", async () => {
    const { play, device, before } = await ownersPhone(() => undefined);
    const shown = [];
    device.intercept(/^screencap/, (_, service) => (shown.push(device.phone.state.clipboard), service));
    const steps =
      '- tapOn: Search contacts\n- clipboard_set: X\n- inputText: é\n- paste: {}\n- pressKey: back';
    expect((await play(CONTACTS, steps)).outcome).toBe('passed');
    expect(device.page().fields.search).toBe('éX');
    expect(shown.slice(shown.indexOf('X'))).not.toContain(before.clipboard);
    expect(stateOf(device)).toEqual(before);
  });

  it('keeps an overlay off that the owner had off', async () => {
    const { play, device } = await ownersPhone();
    device.phone.state.settings['portal/overlay'] = '0';
    await play(CONTACTS, '- tapOn: Bank');
    expect(stateOf(device).portal).toEqual([false, false]);
  });

  it('never turns on the server of a Portal older than 0.7', async () => {
    const { play, device } = await ownersPhone((phone) => oldPortal(phone, '0.4.8'));
    expect((await play(CONTACTS, '- tapOn: Bank')).outcome).toBe('passed');
    expect(device.commands.join()).toContain('state_full');
    expect(device.commands.join()).not.toContain('toggle_socket_server');
  });
});

it('read-only commands change no setting', async () => {
  const { cli, device, before } = await ownersPhone();
  for (const command of ['snapshot', 'doctor', 'screenshot', 'list-apps'])
    expect((await cli(command)).code).toBe(0);
  expect(
    device.commands.filter((command) =>
      /^(content insert|settings (put|delete)|ime (set|enable))/.test(command),
    ),
  ).toEqual([]);
  expect(stateOf(device)).toEqual(before);
});

it('what a single command was asked to change stays', async () => {
  const { cli, device } = await ownersPhone();
  device.open(CONTACTS);
  await cli('rotate', 'landscape');
  await cli('clipboard-set', 'new');
  await cli('snapshot');
  expect([device.phone.display.rotation, device.phone.state.clipboard]).toEqual([1, 'new']);
});
