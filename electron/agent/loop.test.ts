import { readFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { stopped } from '#shared/errors';
import { statusOf, stepsOf } from '#shared/runs/fold';
import { freePort } from '../../testing/processes';
import { everythingIn, rig } from '../../testing/rig';
import { chunk, failWith, indexOf } from '../../testing/scripted-model';
import { SERIAL } from '../../testing/test-phone';

const done = { action: 'done', success: true, reason: 'It is open' };
const tapSettings = { action: 'tap', text: 'Settings' };

describe('outcomes', () => {
  it.each([
    [[], done, 'unverified', 2],
    [['Battery'], done, 'passed', 2],
    [['Battery', 'Moon phase'], done, 'failed', 3],
    [['Battery'], { action: 'done', success: false, reason: 'No way' }, 'failed', 2],
  ])('with the checks %j and the reply %j the run is %s', async (expected, last, outcome, steps) => {
    const { run } = await rig({ replies: [tapSettings, last] });
    expect(await run('Open the settings', { expect: expected })).toMatchObject({ outcome, steps });
  });

  it('fails at the step limit, with a prompt that has stopped growing', async () => {
    const { run, model } = await rig({
      replies: [{ action: 'tap', index: 99 }],
      env: { STUCK_THRESHOLD: '50' },
    });
    expect(await run('Go round', { maxSteps: 16 })).toMatchObject({
      outcome: 'failed',
      reason: expect.stringContaining('16 steps'),
    });
    expect(model.requests).toHaveLength(16);
    expect(model.requests[15].prompt.split('\n')).toHaveLength(model.requests[13].prompt.split('\n').length);
    expect(model.requests[15].prompt).toContain('FAILED. There is no element 99');
  });

  it('opens the app under test first', async () => {
    const { run, model } = await rig({ replies: [done] });
    await run('Look', { app: 'com.example.shop' });
    expect(model.requests[0].prompt).toContain('App: com.example.shop');
    expect(await run('Look', { app: 'com.missing' })).toMatchObject({
      outcome: 'error',
      problem: { code: 'APP_NOT_FOUND' },
    });
  });
});

describe('supervision', () => {
  it('writes an action down before it is sent', async () => {
    const { begin, device, home } = await rig({ replies: [tapSettings, done] });
    let logged;
    device.intercept(/^input/, (_, real) => {
      logged = readFileSync(path.join(home, 'runs', id, 'events.jsonl'), 'utf8');
      return real;
    });
    const { id, finished } = await begin('Open the settings');
    await finished;
    expect(JSON.parse(logged.trim().split('\n').at(-1))).toMatchObject({ type: 'action_started', step: 1 });
  });

  it('voids an approval whose target has gone meanwhile, and tells the model', async () => {
    const { run, device, model } = await rig({
      replies: [(prompt) => ({ action: 'tap', index: indexOf(prompt, '"Shop"') }), done],
    });
    const decide = async () => {
      device.open('com.android.settings');
      return { approved: true };
    };
    await run('Open the shop', { ask: 'every', decide });
    expect(device.inputs()).toEqual([]);
    expect(model.requests[1].prompt).toMatch(/FAILED. The screen has changed[^]*App: com.android.settings/);
  });

  it('lets one run at a time drive a device', async () => {
    const { begin, run, cli, model } = await rig({ replies: [() => undefined, done] });
    const first = await begin('Think');
    await expect(begin('Too')).rejects.toMatchObject({ code: 'DEVICE_BUSY' });
    expect(await cli('home')).toMatchObject({ code: 3, stderr: expect.stringContaining('DEVICE_BUSY') });
    await expect.poll(() => model.requests).toHaveLength(1);
    first.control.abort(stopped('Stop'));
    await first.finished;
    expect((await run('Now')).outcome).toBe('unverified');
  });
});

// What is waited for never ends here, so a run that ends at all has not waited. `npm run bench` times it.
describe('Stop', () => {
  async function stop({ control, finished }) {
    control.abort(stopped('Stopped by you.'));
    const ended = await finished;
    expect(ended).toMatchObject({ outcome: 'stopped', reason: 'Stopped by you.' });
    return ended;
  }

  it('cuts off a model call, even when the whole action has already arrived', async () => {
    const { begin, model, device } = await rig({
      replies: [(_, response) => void response.write(chunk(JSON.stringify(tapSettings)))],
    });
    const running = await begin('Open the settings');
    await expect.poll(() => model.requests).toHaveLength(1);
    await stop(running);
    await expect.poll(() => model.requests[0].closed).toBe(true);
    expect(device.inputs()).toEqual([]);
  });

  it('cuts off the wait before a retry', async () => {
    const { begin, model } = await rig({
      replies: [(_, response) => void response.writeHead(429, { 'retry-after': '59' }).end()],
    });
    const running = await begin('Open the settings');
    await expect.poll(() => model.requests[0]?.closed).toBe(true);
    await stop(running);
  }, 30_000);

  it('hangs up on the dump between an approval and its action, and the action is never sent', async () => {
    const { begin, device, services } = await rig({ replies: [tapSettings] });
    let dump;
    const decide = async () => {
      dump = device.hang(/^uiautomator/);
      return { approved: true };
    };
    const running = await begin('Open the settings', { ask: 'every', decide });
    await expect.poll(() => dump?.started).toBe(true);
    const { run } = await stop(running);
    await expect.poll(() => dump.hungUp).toBe(true);
    const signal = new AbortController().signal;
    await (await services.devices.open(SERIAL, signal)).read(signal);
    expect(device.inputs()).toEqual([]);
    expect(statusOf(stepsOf(run)[0], run)).toBe('not run');
  }, 25_000);

  it("does not wait for a dump of the window's that is ahead of its own", async () => {
    const { begin, device, services } = await rig({ replies: [tapSettings] });
    const refresh = new AbortController();
    const ahead = device.hang(/^uiautomator/);
    const reading = (await services.devices.open(SERIAL, refresh.signal))
      .read(refresh.signal)
      .catch(() => undefined);
    await expect.poll(() => ahead.started).toBe(true);
    const running = await begin('Open the settings');
    await expect.poll(() => device.commands).toContain('dumpsys power');
    await stop(running);
    expect(ahead.hungUp).toBe(false);
    refresh.abort(stopped('Enough'));
    await reading;
  });

  it('ends a long text between two of its pieces', async () => {
    const { begin, device } = await rig({
      replies: [{ action: 'type', id: 'search', text: 'x'.repeat(1000) }],
    });
    device.open('com.android.contacts');
    const typing = device.hang(/^input text/);
    const running = await begin('Type a lot');
    await expect.poll(() => typing.started).toBe(true);
    const { run } = await stop(running);
    await expect.poll(() => typing.hungUp).toBe(true);
    expect(device.inputs().filter((command) => command.startsWith('input text'))).toHaveLength(1);
    expect(statusOf(stepsOf(run)[0], run)).toBe('interrupted');
  }, 18_000);
});

describe('trouble ends in a clear message and a run that opens', () => {
  async function expectError(setup, code, words) {
    const { id, outcome, problem, reason, run } = await setup.run('Open the settings');
    expect({ outcome, code: problem.code }).toEqual({ outcome: 'error', code });
    expect(reason).toMatch(words);
    expect(run.ending.reason).toBe(reason);
    expect((await setup.services.runs.frame(id, run.lastFrame)).image.length).toBeGreaterThan(1000);
    return run;
  }

  it('a dead endpoint', async () => {
    const setup = await rig({ env: { OPENAI_BASE_URL: `http://127.0.0.1:${await freePort()}/v1` } });
    await expectError(
      setup,
      'MODEL_UNREACHABLE',
      /127.0.0.1:\d+\/v1 cannot be reached \(connect ECONNREFUSED/,
    );
  });

  it('a wrong key, which is not written down', async () => {
    const setup = await rig({ replies: [failWith(401, 'Incorrect API key provided: sk-test-key')] });
    await expectError(setup, 'MODEL_UNAUTHORIZED', /refused the API key/);
    expect(setup.model.requests).toMatchObject([
      { headers: { authorization: 'Bearer sk-test-key' }, body: { stream: true } },
    ]);
    expect(everythingIn(setup.home)).not.toContain('sk-test-key');
  });

  it.each([
    ['an unknown model', failWith(404, 'No such model'), 'MODEL_REFUSED', /No such model/],
    ['a failing server', failWith(500, 'Worker died'), 'MODEL_REFUSED', /Worker died/],
    ['prose', 'I am done!', 'MODEL_BAD_REPLY', /4 tries.*called no tool.*I am done!/],
    ['half an object', '{"action": "tap", "index": 4', 'MODEL_BAD_REPLY', /no complete JSON/],
    [
      'a web page',
      (_, response) => void response.end('<html>Hello</html>'),
      'MODEL_BAD_REPLY',
      /chat endpoint/,
    ],
    [
      'a broken chunk',
      (_, response) => void response.end('data: {"choices\n\n'),
      'MODEL_BAD_REPLY',
      /not a chat stream/,
    ],
    [
      'a stream that is cut',
      (_, response) => void response.write(chunk('{'), () => response.destroy()),
      'MODEL_BAD_REPLY',
      /ended early/,
    ],
    [
      'a reply without end',
      (_, response) => void response.write(chunk('la '.repeat(40_000))),
      'MODEL_BAD_REPLY',
      /more than 100000/,
    ],
  ])('%s', async (_, reply, code, words) => {
    const setup = await rig({ replies: [reply], env: { MAX_RETRIES: '1' } });
    await expectError(setup, code, words);
    expect(setup.device.inputs()).toEqual([]);
  });

  it('a device that is unplugged during a tap and stays away', async () => {
    const setup = await rig({ replies: [tapSettings], settings: { reconnectSeconds: 1 } });
    setup.device.intercept(/^input/, () => async () => setup.device.setState(undefined));
    const run = await expectError(
      setup,
      'ADB_OFFLINE',
      /test-phone was disconnected. It did not come back within 1 s/,
    );
    expect(setup.device.inputs()).toHaveLength(1);
    expect(stepsOf(run)[0].result.ok).toBe(false);
  });

  it('a screen that never stands still, with no model to go on by points', async () => {
    const setup = await rig();
    setup.device.answer(/^uiautomator/, 'ERROR: could not get idle state.\n');
    await expectError(setup, 'UI_NOT_IDLE', /turn animations off/);
  });
});

it('asks again after a bad reply, and says what was wrong with it', async () => {
  const { run, model, device } = await rig({ replies: [{ action: 'poke' }, tapSettings, done] });
  await run('Open the settings');
  expect(model.requests[1].prompt).toContain('There is no action "poke"');
  expect(device.phone.state.front).toBe('com.android.settings');
});
