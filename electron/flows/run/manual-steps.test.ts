import { readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { apiOf } from '../../../testing/api';
import { flowRig, SHOP } from '../../../testing/flows';
import { breakableSite } from '../../../testing/mutations/broken-site';
import { lacks } from '../../../testing/requirements';
import { SERIAL } from '../../../testing/test-phone';
import { writeFiles } from '../../../testing/write-files';
import { checksForExpected } from '#shared/cases/expected-checks';
import { foldRun } from '#shared/runs/fold';

it('never passes a manual step with nobody to ask, and runs nothing after it', async () => {
  const { play, device } = await flowRig();
  for (const step of [
    '- manual: {action: Look, optional: true}',
    '- retry: {commands: [{manual: Look}]}',
    '- manual: {action: Look, expected: It is fine, commands: [hideKeyboard]}',
    '- manual: {action: Look, expected: It is fine, commands: [{runFlow: {when: {true: false}, commands: [{assertVisible: Email}]}}]}',
    '- manual: {action: Look, outdated: true, commands: [{tapOn: Sign in}]}',
  ])
    expect(await play(SHOP, `${step}\n- tapOn: Sign in`), step).toMatchObject({
      outcome: 'unverified',
      problem: { code: 'NO_TESTER' },
    });
  expect(device.touches).toEqual([]);
  expect(
    await play(SHOP, '- manual: {action: Look, expected: A form, commands: [{assertVisible: Email}]}'),
  ).toMatchObject({ outcome: 'passed' });
});

async function attended(text: string, { device = SERIAL, appId = SHOP, ...options } = {}) {
  const world = await flowRig();
  const call = apiOf(world.services);
  const file = writeFiles(world.home, { 'case.yaml': `appId: ${appId}\n${text}` });
  await call('flows.run', {
    path: file,
    device,
    ask: 'risky',
    variables: {},
    allowedHosts: [],
    timeoutMs: 1000,
    ...options,
  });
  const current = async () => {
    const [run] = await call('runs.active');
    return run && foldRun(await call('runs.read', { run }));
  };
  const waiting = async () => {
    await expect.poll(async () => (await current())?.manual?.isWaiting).toBe(true);
    return current();
  };
  return {
    ...world,
    call,
    file,
    waiting,
    async act(action) {
      await waiting();
      await call('devices.act', {
        device,
        frame: (await call('devices.lastFrame', { device })).serial,
        action,
      });
    },
    /** With `automate`, it takes the assertions that the window proposes. */
    async answer(answer, { automate = false, ...rest } = {}) {
      const { start, manual, lastFrame } = await waiting();
      const [before, after] = await Promise.all(
        [manual.before, lastFrame].map((files) => call('runs.frame', { run: start.id, files })),
      );
      const checks = automate
        ? checksForExpected(manual.expected ?? '', before.screen, after.screen)
        : undefined;
      await call('runs.answer', {
        run: start.id,
        request: manual.request,
        answer,
        automate: checks,
        ...rest,
      });
      await expect.poll(async () => (await current())?.manual?.request).not.toBe(manual.request);
      return { run: start.id, request: manual.request };
    },
    async results() {
      await expect.poll(() => call('flows.suite')).toMatchObject({ isRunning: false });
      return (await call('flows.suite')).results;
    },
  };
}

it("keeps the agent's and the tester's work as automation, which then runs with each row and finds a broken build", async () => {
  const { act, answer, waiting, results, call, file, cli, device, home } = await attended(`data:
  - {user: first@example.com}
---
# The start
- manual: {action: When I open Shop, expected: The welcome page shows}
- manual:
    action: Sign in as \${user}
    expected: '"Wrong email or password" appears, and "Cart" is not shown'
`);
  await answer('agent', { ask: 'never' });
  expect((await waiting()).manual.tried).toContain('The agent has finished');
  const first = await answer('passed', { automate: true });
  await expect(call('runs.answer', { ...first, answer: 'passed' })).rejects.toThrow('not waiting');
  await act({ action: 'tap', text: 'Sign in' });
  await expect(answer('passed', { automate: true })).rejects.toThrow('uses the variable user');
  await act({ action: 'type', id: 'email', text: 'first@example.com' });
  await act({ action: 'tap', text: 'Sign in' });
  await answer('passed', { automate: true });
  expect(await results()).toMatchObject([
    { outcome: 'passed', reason: expect.stringContaining('2 by a tester') },
  ]);
  const text = readFileSync(file, 'utf8');
  expect(text).toMatch(
    /# The start[^]*launchApp[^]*assertVisible: Welcome to Shop[^]*inputText: "\$\{user\}"[^]*assertVisible: Wrong email[^]*assertNotVisible: .*Cart/,
  );
  expect(
    (await call('tests.list', { folder: home })).entries.find(({ path }) => path === file).automation,
  ).toEqual({ steps: 2, automated: 2 });

  writeFiles(home, { 'case.yaml': text.replace('first@', 'second@') });
  expect([(await cli('test', file)).code, device.page().fields.email]).toEqual([0, 'second@example.com']);
  device.phone.state.settings['global/shop_release'] = 'renamed';
  expect((await cli('test', file, '--timeout', '300')).code).toBe(1);
}, 120_000);

it.skipIf(lacks('the browser device', 'Chromium'))(
  'automates a case on TodoMVC, which then passes alone and fails if an item is not added',
  async () => {
    const site = await breakableSite('todomvc');
    onTestFinished(site.close);
    const url = `${site.url}examples/react/`;
    const { act, answer, results, file, cli, home } = await attended(
      '---\n- manual: {action: Open the list}\n- manual: {action: Add "Buy milk", expected: The footer says "1 item left"}\n',
      { device: 'browser', appId: url },
    );
    await act({ action: 'open_url', url });
    await answer('passed', { automate: true });
    await act({ action: 'tap', text: 'What needs to be done?' });
    await act({ action: 'type', text: 'Buy milk' });
    await act({ action: 'enter' });
    await answer('passed', { automate: true });
    expect(await results()).toMatchObject([{ outcome: 'passed' }]);
    const broken = writeFiles(home, {
      'broken.yaml': readFileSync(file, 'utf8').replace(/.*pressKey.*\n/, ''),
    });
    const { results: alone } = (
      await cli('test', file, broken, '-d', 'browser', '--timeout', '2000', '--json')
    ).json();
    expect(alone.map(({ outcome }) => outcome)).toEqual(['passed', 'failed']);
  },
  120_000,
);

it("keeps a tester's failure with its evidence, and retries neither that nor a blocked step", async () => {
  const { answer, waiting, results, device, call } = await attended(
    'data: [{n: 1}, {n: 2}]\n---\n- manual: {action: Open Shop, expected: It is blue}\n',
    { retries: 2 },
  );
  await waiting();
  device.open(SHOP);
  await expect(answer('passed', { automate: true })).rejects.toThrow('no action was recorded');
  const { run } = await answer('failed', { comment: 'It is purple.' });
  await answer('blocked', { comment: 'No account.' });
  expect(await results()).toMatchObject([
    { outcome: 'failed', reason: expect.stringContaining('It is purple.') },
    { outcome: 'error', error: { code: 'STEP_BLOCKED' } },
  ]);
  const { lastFrame } = foldRun(await call('runs.read', { run }));
  expect((await call('runs.frame', { run, files: lastFrame })).screen.app).toBe(SHOP);
  expect((await call('runs.markdown', { run })).text).toMatch(
    /1\. Open Shop[^]*Expected\s+It is blue[^]*It is purple/,
  );
});

it('confirms outdated automation without rewriting it', async () => {
  const { answer, results, file } = await attended(
    '---\n- manual:\n    action: Open it\n    expected: A sign-in form with "Email"\n    outdated: true\n    commands:\n      - launchApp # mine\n',
  );
  await answer('automation');
  await answer('passed', { automate: true });
  expect((await results())[0].outcome).toBe('passed');
  expect(readFileSync(file, 'utf8')).toMatch(
    /"Email"\n {4}commands:\n {6}- launchApp # mine\n {6}- assertVisible: Email\n$/,
  );
});

it('imports a case from the command line, whose test is unverified until it is automated', async () => {
  const { cli, home } = await flowRig();
  writeFiles(home, { 'a.csv': 'ID,Title,Steps,Expected\nC1,Open,Open Shop,It opens\n' });
  const { cases } = (await cli('cases', 'import', 'a.csv', '--out', 't', '--json')).json();
  expect(cases).toMatchObject([
    {
      id: 'C1',
      title: 'Open',
      file: expect.stringContaining(path.join('t', 'c1-open.yaml')),
      steps: [{ action: 'Open Shop', expected: 'It opens' }],
    },
  ]);
  expect(await cli('test', 't')).toMatchObject({
    code: 5,
    stdout: expect.stringContaining('needs a tester'),
  });
});

it('takes a goal with numbered steps on one line', async () => {
  const { run, device } = await flowRig();
  await run('1. Open Shop 2. Tap Sign in');
  expect(device.page()).toMatchObject({ app: SHOP, error: 'Wrong email or password' });
});
