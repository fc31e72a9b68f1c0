import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { startCli } from '../../testing/processes';
import { lacks } from '../../testing/requirements';
import { rig } from '../../testing/rig';
import { dumpOf, label } from '../../testing/screens';

describe('run', () => {
  it('prints one JSON value, and the run is listed and shown', async () => {
    const { cli } = await rig();
    const { code, json, stderr } = await cli(
      'run',
      'open Settings, tap Display',
      '--expect',
      'Dark theme',
      '--expect',
      'Night Light',
      '--json',
    );
    const { id, folder } = json();
    expect([code, json()]).toEqual([
      0,
      { id, outcome: 'passed', reason: 'All 2 checks passed.', steps: 3, folder },
    ]);
    expect(stderr).toContain('Literal planner (not a model)');
    expect(JSON.parse(readFileSync(path.join(folder, 'events.jsonl'), 'utf8').split('\n')[0])).toMatchObject({
      format: 1,
      id,
    });
    expect((await cli('runs', 'list', '--json-out')).json()).toMatchObject([{ id, outcome: 'passed' }]);
    expect((await cli('runs', 'show', id, '--json')).json().steps[1]).toMatchObject({
      words: 'Tap "Display"',
      status: 'ok',
    });
  });

  it('does not take a risky action when nobody can be asked, unless told never to ask', async () => {
    const { cli, device } = await rig();
    const bankIsListed = () =>
      device.phone.state.appData['com.android.contacts'].some(({ name }) => name === 'Bank');
    const goal = 'open Contacts, long press Bank, tap Delete';
    expect(await cli('run', goal)).toMatchObject({
      code: 4,
      stdout: expect.stringContaining('nobody to ask'),
    });
    expect(bankIsListed()).toBe(true);
    expect((await cli('run', goal, '--ask', 'never')).code).toBe(0);
    expect(bankIsListed()).toBe(false);
  });

  it('fails with 1', async () => {
    expect((await (await rig()).cli('run', 'go home, go home', '--max-steps', '1')).code).toBe(1);
  });

  it.skipIf(lacks('Ctrl+C on the command line', 'POSIX signals'))('ends as stopped on Ctrl+C', async () => {
    const { env, model } = await rig({ replies: [() => undefined] });
    const running = startCli(['run', 'Think', '--model', 'other', '--json'], env);
    await expect.poll(() => model.requests[0]?.body.model).toBe('other');
    const { code, json } = await running.stop('SIGINT');
    expect([code, json().outcome]).toEqual([4, 'stopped']);
  });
});

describe('verbs', () => {
  it('keep the built-in phone and its snapshot between commands, and refuse a stale index', async () => {
    const { cli, home } = await rig();
    const onPractice = (...args) => cli(...args, '-d', 'practice');
    expect(await onPractice('tap', '--index', '1')).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('NO_SNAPSHOT'),
    });
    const shot = path.join(home, 'shot.png');
    const { elements } = (await onPractice('snapshot', '--json', '--out', shot)).json();
    const index = String(elements.find(({ label }) => label === 'Settings').index);
    expect(existsSync(shot)).toBe(true);
    expect((await onPractice('tap', '--index', index)).code).toBe(0);
    const again = await onPractice('tap', '--index', index, '--json');
    expect([again.code, again.json().error.code]).toEqual([1, 'TARGET_STALE']);
    expect((await onPractice('snapshot')).stdout).toContain('App: com.android.settings');
  });

  it("take positions, flags, files and android-bridge's names", async () => {
    const { cli, device, env, home } = await rig();
    const search = () => device.phone.state.tasks['com.android.contacts'][0].fields.search;
    await cli('launch', 'com.android.contacts');
    await cli('type', '--at', '500', '400', '--', '-007');
    await startCli(['type', '--stdin'], env, ' two\n').ended;
    writeFileSync(path.join(home, 'text.txt'), '\ufeff three\r\n');
    await cli('type', '--file', path.join(home, 'text.txt'));
    expect(search()).toBe('-007 two three');
    await cli('clear-field');
    await cli('hide-keyboard');
    await cli('swipe', '540', '1500', '540', '500');
    await cli('long-tap', '540', '1200');
    await cli('press', 'KEYCODE_BACK');
    expect(search()).toBe('');
    expect(device.inputs().slice(-3)).toEqual([
      'input swipe 540 1500 540 500 300',
      'input swipe 540 1200 540 1200 800',
      'input keyevent 4',
    ]);
  });

  it('list the choices when there is no device or several, unless ANDROID_SERIAL chooses', async () => {
    const { cli, device, env } = await rig();
    device.deviceTable.replace(
      ['one', 'two'].map((serial) => ({ serial, state: 'device', services: device.services })),
    );
    expect(await cli('home')).toMatchObject({ code: 2, stderr: expect.stringMatching(/one.*two.*practice/) });
    expect((await startCli(['home'], { ...env, ANDROID_SERIAL: 'two' }).ended).code).toBe(0);
    device.setState(undefined);
    expect(await cli('home')).toMatchObject({
      code: 3,
      stderr: expect.stringContaining('-d: practice (simulated)'),
    });
  });
});

it.each([
  [['frobnicate'], 'frobnicate'],
  [['tap', '540'], 'does not take'],
  [['tap', '1', 'up'], 'y:'],
  [['type', 'a', '--text', 'b'], 'given twice'],
  [['scroll', 'sideways'], 'direction'],
  [['run', ' '], 'must not be empty'],
  [['run', 'open', 'Settings'], 'Too many arguments'],
  [['run', 'x', '--max-steps', '0'], 'from 1 to 1000'],
  [['run', 'x', '--model', 'm'], 'No endpoint'],
  [['run', 'type ${secret.PIN}'], 'no secret named PIN'],
  [['runs', 'show', 'nothing'], 'no run'],
  [['snapshot', '--from', 'missing.xml'], 'cannot be read'],
])('%j is bad usage, and nothing runs', async (args, issue) => {
  const { cli, device } = await rig();
  const { code, json, stderr } = await cli(...args, '--json');
  expect([code, device.inputs()]).toEqual([2, []]);
  expect(json().error.message).toContain(issue);
  expect(stderr).toContain(issue);
});

it('reads a saved dump with no device, and keeps its control codes off the terminal', async () => {
  const { cli, device, home } = await rig();
  const file = path.join(home, 'dump.xml');
  writeFileSync(file, dumpOf(label('Hi \u009b2J', 100)));
  expect((await cli('snapshot', '--from', file)).stdout).toContain('[1] "Hi \ufffd2J"');
  expect((await cli('snapshot', '--from', file, '--json')).json().elements).toMatchObject([
    { index: 1, label: 'Hi \u009b2J', bounds: [40, 100, 500, 160] },
  ]);
  expect(device.commands).toEqual([]);
});

it("says in one line that Electron's binary is missing, and serves the interface instead", async () => {
  const { env, home } = await rig();
  const app = startCli([], { ...env, DISPLAY: ':0', ELECTRON_OVERRIDE_DIST_PATH: home });
  const [url] = /http\S+/.exec(await app.firstLine());
  expect(await (await fetch(url)).text()).toContain('<title>Tapwarden</title>');
  expect((await app.stop()).stderr).toMatch(/^No window, because Electron's binary[^\n]*\n$/);
});
