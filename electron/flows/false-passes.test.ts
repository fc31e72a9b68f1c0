import { readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { CONTACTS, flowRig, SETTINGS, SHOP } from '../../testing/flows';
import { editSnapshots } from '../../testing/helper-screens';
import { lacks } from '../../testing/requirements';
import { everythingIn, tempFolder } from '../../testing/rig';
import { startSite } from '../../testing/web-site';
import { writeFiles } from '../../testing/write-files';

const absent = (text) => ({ checks: [{ text, is: 'not visible' }] });
const showing = (device, text, when = () => true) =>
  editSnapshots(device, ({ xml }) => (when() ? { xml: xml.replace('Welcome to Shop', text) } : {}));

/** The Sign in button does nothing that shows, and `react` runs that long after its first tap. */
function slowButton(device, ms, react) {
  device.phone.touch = (from) => device.touches.push(from) === 1 && setTimeout(react, ms);
}

function toast(device, text, isShown = () => true) {
  device.answer(/^dumpsys window windows/, async (command) => {
    const window = '  Window #9 Window{b2 u0 Toast}:\n    frame=[200,2000][880,2150]\n';
    return (await device.shell(command)).stdout + (isShown() ? window : '');
  });
  const record = text
    ? `TextToastRecord{1f 77:${SHOP}/u0a100 isSystemToast=false token=android.os.BinderProxy@9 text=${text} duration=0}`
    : `CustomToastRecord{1f 77:${SHOP}/u0a100 token=android.os.BinderProxy@9 duration=0}`;
  device.answer(
    /^dumpsys notification/,
    `Current Notification Manager state:\n  Toast Queue:\n    ${record}\n  \n`,
  );
}

describe('a secret', () => {
  const env = { TAPWARDEN_SECRET_PIN: '4012xy' };

  it('does not hide the screen from assertions, and is still not stored', async () => {
    const { play, run, device, home } = await flowRig({ env });
    showing(device, 'Error 4012xy: card declined');
    const outcomeOf = async (steps) => (await play(SHOP, steps, { timeoutMs: 100 })).outcome;
    expect(await outcomeOf('- assertNotVisible: "Error 4012.*"')).toBe('failed');
    expect(await outcomeOf('- assertVisible: ".*PIN.*"')).toBe('failed');
    expect(await outcomeOf('- assertVisible: "Error ${secret.PIN}: card declined"')).toBe('passed');
    expect(await outcomeOf('- copyTextFrom: Error.*\n- assertTrue: ${maestro.copiedText.length == 27}')).toBe(
      'passed',
    );
    expect((await run('press volume_up', absent('Error 4012xy'))).outcome).toBe('failed');
    expect(everythingIn(path.join(home, 'runs'))).not.toContain('4012xy');
  });

  it('is not copied for a script that may reach the network', async () => {
    const { play, device } = await flowRig({ env });
    showing(device, 'Code 4012xy');
    expect((await play(SHOP, '- copyTextFrom: Code.*', { allowedHosts: ['127.0.0.1'] })).problem.code).toBe(
      'DENIED',
    );
  });
});

it('a screen with no text proves no absence, and has no accessibility verdict', async () => {
  const { play, run, cli } = await flowRig();
  const empty = { outcome: 'error', problem: { code: 'UI_EMPTY' } };
  const flow = await play('com.example.dice', '- assertNotVisible: Roll', { timeoutMs: 200 });
  expect(flow).toMatchObject(empty);
  expect(await run('open Dice', absent('Roll'))).toMatchObject(empty);
  expect((await play('com.example.dice', '- assertVisible: Roll', { timeoutMs: 200 })).outcome).toBe(
    'failed',
  );
  expect((await cli('runs', 'findings', flow.id, '--json')).json()).toMatchObject({ screens: 0 });
});

describe('after an action with no visible effect', () => {
  it.each(['flow', 'goal'])("a %s's negative assertion sees an error that comes 3 s later", async (kind) => {
    const { play, run, device } = await flowRig();
    let hasFailed = false;
    device.open(SHOP);
    slowButton(device, 3000, () => (hasFailed = true));
    showing(device, 'Payment failed', () => hasFailed);
    const ended =
      kind === 'flow'
        ? play(SHOP, '- tapOn: Sign in\n- assertNotVisible: Payment failed')
        : run('tap Sign in', absent('Payment failed'));
    expect((await ended).outcome).toBe('failed');
  });

  it('it passes once the app has reacted otherwise, or never does', async () => {
    const { play, device } = await flowRig();
    slowButton(device, 1000, () => device.open(SETTINGS));
    const steps = '- tapOn: Sign in\n- assertNotVisible: Payment failed';
    expect((await play(SHOP, `${steps}\n- assertVisible: Display`, { timeoutMs: 0 })).outcome).toBe('passed');
    expect((await play(SHOP, steps)).outcome).toBe('passed');
  });

  it("a planner's repeat needs approval, however it names the control", async () => {
    const replies = [
      { action: 'tap', text: 'Sign in' },
      { action: 'tap', id: 'sign_in' },
      { action: 'done' },
    ];
    const { run, device } = await flowRig({ replies });
    device.open(SHOP);
    slowButton(device, 0, () => undefined);
    const risks = [];
    await run('Sign in', {
      ask: 'risky',
      decide: async ({ risk }) => (risks.push(risk), { approved: false }),
    });
    expect([risks, device.touches.length]).toEqual([[expect.stringContaining('no visible effect')], 1]);
  });
});

describe('a toast', () => {
  it('is read, and is not waited out by assertNotVisible', async () => {
    const { play, run, device } = await flowRig();
    toast(device, 'Could not save {draft}');
    expect((await play(SHOP, '- assertVisible: Could not save.*\n- assertNotVisible: Error')).outcome).toBe(
      'passed',
    );
    expect(
      (await play(SHOP, '- assertNotVisible: Could not save.*', { timeoutMs: 50_000 })).reason,
    ).toContain('A toast shows');
    expect((await run('tap Email', absent('Could not save'))).outcome).toBe('failed');
    expect((await run('tap Password', { expect: ['Could not save'] })).outcome).toBe('passed');
  });

  it('with no text keeps a negative assertion from passing, until it has gone', async () => {
    const { play, run, device } = await flowRig();
    let asked = -Infinity;
    toast(device, undefined, () => asked++ < 3);
    const unread = { outcome: 'error', problem: { code: 'UI_TOAST_UNREAD' } };
    expect(await play(SHOP, '- assertNotVisible: Error')).toMatchObject(unread);
    expect(await run('tap Email', absent('Error'))).toMatchObject(unread);
    asked = 0;
    expect((await play(SHOP, '- extendedWaitUntil: {notVisible: Error, timeout: 20000}')).outcome).toBe(
      'passed',
    );
  });
});

it.each([
  ['- tapOn: Name\n- inputText: A\n- hideKeyboard\n- tapOn: Save', 'failed', false],
  ['- assertVisible: New contact', 'failed', true],
  ['- assertVisible: {id: phone}', 'failed', true],
  ['- assertVisible: Phone', 'failed', true],
  ['- assertVisible: "-1250"', 'passed', true],
  ['- copyTextFrom: {id: phone}\n- assertTrue: ${maestro.copiedText == "-1250"}', 'passed', true],
])('lost characters, then %j: %s', async (rest, outcome, continueOnFailure) => {
  const { play, services } = await flowRig();
  const ran = await play(CONTACTS, `- tapOn: Create contact\n- tapOn: Phone\n- inputText: "-12.50"\n${rest}`);
  expect(ran.outcome).toBe(outcome);
  if (outcome === 'failed') expect(ran.reason).toMatch(/flow.yaml:5: The field contains "-1250"/);
  expect(
    (await services.runs.read(ran.id)).events.filter(({ type }) => type === 'command_started').length > 3,
  ).toBe(continueOnFailure);
});

it('an optional inputText may lose characters', async () => {
  const { play } = await flowRig();
  const steps = '- tapOn: Create contact\n- tapOn: Phone\n- inputText: {text: "1.5", optional: true}';
  expect((await play(CONTACTS, steps)).outcome).toBe('passed');
});

describe('tapwarden test', () => {
  const flow = (steps, header = '') => `appId: ${SHOP}\n${header}---\n${steps}\n`;
  const GOOD = flow('- assertTrue: "true"');

  it('exits with 5 for what nothing verified, and JUnit does not show it as passed', async () => {
    const { cli, home } = await flowRig({ replies: [{ action: 'done' }] });
    const file = writeFiles(home, { 'a.yaml': flow('- goal: Do it') });
    expect((await cli('test', file, '--junit', 'r.xml')).code).toBe(5);
    expect(readFileSync(path.join(home, 'r.xml'), 'utf8')).toMatch(
      /errors="1"[^]*<error [^>]*type="unverified"/,
    );
    expect((await cli('run', 'Run action')).code).toBe(0);
  });

  it('reports what it left out and what is broken, and runs the rest', async () => {
    const { cli, home } = await flowRig();
    writeFiles(home, {
      's/a.yaml': flow('- runFlow: parts/used.yaml'),
      's/broken.yaml': flow('- tapOnn: x'),
      's/parts/used.yaml': GOOD,
      's/parts/forgotten.yaml': GOOD,
    });
    const { code, json } = await cli('test', 's', '--json', '--junit', 'r.xml');
    expect([code, json().counts]).toEqual([3, expect.objectContaining({ passed: 1, error: 1, skipped: 1 })]);
    expect(json().skipped).toMatchObject([{ name: 'forgotten', outcome: 'skipped' }]);
    expect(readFileSync(path.join(home, 'r.xml'), 'utf8')).toMatch(
      /tests="3"[^]*name="forgotten"[^>]*>\s*<skipped/,
    );
    expect((await cli('test', 's')).stdout).toMatch(/forgotten.yaml: skipped[^]*skipped 1 flow/);
    expect((await cli('test', 's', '--check')).code).toBe(2);
  });

  it('refuses a misspelt key in config.yaml', async () => {
    const { cli, home } = await flowRig();
    writeFiles(home, { 's/a.yaml': GOOD, 's/config.yaml': 'excludetags: [slow]' });
    expect(await cli('test', 's')).toMatchObject({ code: 2, stderr: expect.stringContaining('excludeTags') });
  });

  it('does not run a flow whose env would override -e', async () => {
    const { cli, home, device } = await flowRig();
    writeFiles(home, {
      'a.yaml': flow('- launchApp', 'env: {HOST: production}\n'),
      'b.yaml': flow('- assertTrue: ${HOST == "staging"}', 'env:\n  HOST: ${HOST || "production"}\n'),
    });
    const { results } = (await cli('test', 'a.yaml', 'b.yaml', '-e', 'HOST=staging', '--json')).json();
    expect(results).toMatchObject([
      { outcome: 'error', reason: expect.stringMatching(/"staging".*"production"/) },
      { outcome: 'passed' },
    ]);
    expect(device.inputs()).toEqual([]);
  });

  it('replaces no file of another type, and reports the cause if it cannot run', async () => {
    const { cli, home, device } = await flowRig();
    writeFiles(home, { 'a.yaml': GOOD, 'b.yaml': GOOD, 'pom.xml': '<project/>', 'r.xml': '<testsuites/>' });
    for (const args of [
      ['test', '--junit', 'a.yaml', 'b.yaml'],
      ['test', 'b.yaml', '--junit', 'pom.xml'],
      ['screenshot', '--out', 'a.yaml'],
      ['snapshot', '--out', 'a.yaml'],
      ['record-screen', '--out', 'a.yaml'],
    ])
      expect((await cli(...args)).code, args.join(' ')).toBe(2);
    expect(['a.yaml', 'pom.xml'].map((name) => readFileSync(path.join(home, name), 'utf8'))).toEqual([
      GOOD,
      '<project/>',
    ]);
    device.setState(undefined);
    expect((await cli('test', 'b.yaml', '--junit', 'r.xml')).code).toBe(3);
    expect(readFileSync(path.join(home, 'r.xml'), 'utf8')).toMatch(
      /errors="1"[^]*<error [^>]*type="DEVICE_NOT_FOUND"/,
    );
  });

  it.skipIf(lacks('isolated browser tests', 'Chromium'))(
    'gives each browser test, or ordered sequence, a fresh profile',
    async () => {
      const { url, close } = await startSite({
        '/': '<p id=n></p><script>n.innerText = `Visit ${localStorage.n = +(localStorage.n ?? 0) + 1}`</script>',
      });
      onTestFinished(close);
      const { cli, home } = await flowRig();
      const visit = (n) => `url: ${url}\n---\n- launchApp\n- assertVisible: Visit ${n}\n`;
      writeFiles(home, {
        's/a.yaml': visit(1),
        's/b.yaml': visit(2),
        's/c.yaml': visit(1),
        's/config.yaml': 'executionOrder: {flowsOrder: [a, b]}',
      });
      expect(
        (await cli('test', 's', '-d', 'browser', '--json', '--timeout', '3000')).json().counts.passed,
      ).toBe(3);
    },
  );
});

it("what is not the app's fault is an error", async () => {
  const { play, run } = await flowRig();
  expect(await run('make it nice')).toMatchObject({
    outcome: 'error',
    problem: { code: 'GOAL_NOT_UNDERSTOOD' },
  });
  expect(await play(SHOP, '- execute: return 1')).toMatchObject({
    outcome: 'error',
    problem: { code: 'NOT_SUPPORTED' },
  });
});

it.each(['flow', 'goal'])("a crash before a %s's first action counts", async (kind) => {
  const { play, run, device } = await flowRig();
  device.open(SHOP);
  const report = ['FATAL EXCEPTION: sync', `Process: ${SHOP}, PID: 77`, 'java.lang.IllegalStateException'];
  device.intercept(
    /^am instrument/,
    (_, service) => async (channel) => {
      await expect.poll(() => device.phone.logReaders.size).toBe(1);
      device.phone.log('E', 'AndroidRuntime', report, 77);
      await expect
        .poll(() => device.commands.filter((command) => command.startsWith('logcat')).length)
        .toBeGreaterThan(3);
      await service(channel);
    },
    1,
  );
  const ended =
    kind === 'flow' ? play(SHOP, '- assertVisible: Sign in') : run('check that "Sign in" is visible');
  expect(await ended).toMatchObject({ outcome: 'failed', reason: expect.stringContaining('crashed') });
});

it('a failed flow gives back the system switches, and a goal keeps what it was asked to set', async () => {
  const { play, run, device } = await flowRig({
    replies: [{ action: 'dark_mode', state: 'on' }, { action: 'done' }],
  });
  const switches = () =>
    ['secure/ui_night_mode', 'global/airplane_mode_on'].map((name) => device.phone.state.settings[name]);
  await play(SHOP, '- setDarkMode: enabled\n- toggleAirplaneMode\n- assertDarkMode\n- assertTrue: "false"');
  expect(switches()).toEqual(['1', '0']);
  await run('Make it dark');
  expect(switches()).toEqual(['2', '0']);
});

it('a flow gives back the settings that it has changed by tapping', async () => {
  const { play, device } = await flowRig();
  const { settings } = device.phone.state;
  const pages = {
    Display: ['Dark theme', 'Night Light'],
    'Network & internet': ['Wi.Fi', 'Airplane mode'],
    Notifications: ['Do Not Disturb'],
  };
  const steps = Object.entries(pages).flatMap(([page, names]) => [
    `- tapOn: ${page}`,
    ...names.map((name) => `- tapOn: ${name}`),
    '- back',
  ]);
  expect(await play(SETTINGS, steps.join('\n'))).toMatchObject({ outcome: 'passed' });
  expect(settings).toMatchObject({
    'secure/ui_night_mode': '1',
    'global/wifi_on': '1',
    'global/airplane_mode_on': '0',
    'global/zen_mode': '0',
  });
  expect(device.commands).toContain('settings delete secure night_display_activated');
});

it('a flow that lacks a secret or a model is an error, and the others run', async () => {
  const { cli, home } = await flowRig({ env: { LLM_PROVIDER: 'nobody' } });
  const flow = (step) => `appId: ${SHOP}\n---\n- launchApp\n- ${step}\n`;
  writeFiles(home, {
    'suite/a.yaml': flow('inputText: ${secret.MISSING}'),
    'suite/b.yaml': flow('goal: Sign in'),
    'suite/c.yaml': flow('assertVisible: Sign in'),
  });
  const { code, stdout } = await cli('test', 'suite', '--json');
  expect([code, JSON.parse(stdout).results]).toMatchObject([
    3,
    [
      { outcome: 'error', reason: expect.stringContaining('no secret named MISSING') },
      { outcome: 'error', reason: expect.stringContaining('not a known provider') },
      { outcome: 'passed' },
    ],
  ]);
  expect((await cli('test', 'suite/a.yaml')).code).toBe(2);
});

it("a flow's files stay within its suite and the output folder", async () => {
  const { play, home, device } = await flowRig();
  const [outside, output] = [tempFolder(), tempFolder()];
  const key = writeFiles(outside, { key: 'private' });
  symlinkSync(outside, path.join(home, 'link'));
  writeFileSync(path.join(home, 'own.txt'), 'own');
  device.phone.files.write('/sdcard/x', Buffer.from('from the phone'));
  const codeOf = async (step) => (await play(SHOP, `- ${step}`, { output })).problem?.code;
  for (const step of [
    `push: ["${key}", /sdcard/k]`,
    'push: [link/key, /sdcard/k]',
    `pull: [/sdcard/x, "${key}"]`,
    `addMedia: ["${key}"]`,
  ])
    expect(await codeOf(step), step).toBe('PATH_NOT_ALLOWED');
  expect([readFileSync(key, 'utf8'), device.phone.files.stat('/sdcard/k')]).toEqual(['private', undefined]);
  for (const step of ['push: [own.txt, /sdcard/k]', `pull: [/sdcard/x, "${output}/new/x"]`])
    expect(await codeOf(step), step).toBeUndefined();
});
