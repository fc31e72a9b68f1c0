import { describe, expect, it } from 'vitest';
import { statusOf, stepsOf } from '#shared/runs/fold';
import { rig } from '../../testing/rig';
import { SERIAL } from '../../testing/test-phone';

const done = { action: 'done' };
const tap = (text) => ({ action: 'tap', text });
const never = () => new Promise(() => undefined);
const signal = new AbortController().signal;
const story = ({ timeline }) =>
  timeline
    .filter(({ note }) => note?.about !== 'review')
    .map((entry) => entry.note?.about ?? `${entry.proposal.by}: ${entry.proposal.words}`);

/** A reply that is held back until the test lets it go. */
function held(reply) {
  let release;
  const released = new Promise((resolve) => (release = resolve));
  return { reply: () => released.then(() => reply), release };
}

async function byHand({ services }, { actManually }, action) {
  const { screen } = await (await services.devices.open(SERIAL, signal)).read(signal);
  return actManually({ action, seen: { screen }, host: {} });
}

it('the mode is switched in the middle of a run', async () => {
  const { begin } = await rig({ replies: [tap('Settings'), tap('Display'), done] });
  let asked = 0;
  const decide = async () => (await running.runControl.setMode('risky'), { approved: ++asked > 0 });
  const running = await begin('Go', { ask: 'every', decide });
  const { run } = await running.finished;
  expect([asked, run.ask, stepsOf(run).map(({ decision }) => decision?.by)]).toEqual([
    1,
    'risky',
    ['person', 'policy', undefined],
  ]);
});

it('"allow for the rest of the run" covers the same action on the same control, and no other', async () => {
  const scroll = { action: 'scroll', direction: 'down' };
  const { run, device } = await rig({ replies: [scroll, scroll, { ...scroll, direction: 'up' }, done] });
  device.open('com.android.contacts');
  const asked = [];
  const { run: saved } = await run('Look', {
    ask: 'every',
    decide: async ({ words }) => ({ approved: true, forRestOfRun: asked.push(words) > 0 }),
  });
  expect([asked, device.touches.length]).toEqual([['Scroll down', 'Scroll up'], 3]);
  expect(stepsOf(saved)[1].decision).toMatchObject({ by: 'person', standing: true });
});

it('"allow for the rest of the run" on one switch does not cover a switch in the same place on another page', async () => {
  const flip = (row) => async () => {
    const index = (await (await hand()).look()).elements.find(
      ({ role, caption }) => role === 'switch' && caption?.startsWith(row),
    ).index;
    return { action: 'tap', index };
  };
  const { run, device, hand } = await rig({
    replies: [
      tap('Display'),
      flip('Night Light'),
      flip('Night Light'),
      { action: 'back' },
      tap('Network & internet'),
      flip('Airplane mode'),
      done,
    ],
  });
  device.open('com.android.settings');
  const asked = [];
  await run('Flip switches', {
    ask: 'every',
    decide: async ({ words }) => ({
      approved: asked.push(words) > 0 && !words.includes('Airplane'),
      forRestOfRun: true,
    }),
  });
  expect(asked.filter((words) => words.includes('switch'))).toEqual([
    expect.stringContaining('Night Light'),
    expect.stringContaining('Airplane mode'),
  ]);
  expect(device.phone.state.settings['secure/night_display_activated']).toBe('0');
  expect(device.phone.state.settings['global/airplane_mode_on']).toBeUndefined();
});

it('an edit is what runs, is vetted first, and is told to the model', async () => {
  const { run, device, model } = await rig({
    replies: [tap('Shop'), done],
    settings: { rules: [{ effect: 'deny', label: 'Dice' }] },
  });
  const decide = async ({ checkEdit }) => {
    await expect(checkEdit(tap('Moon'))).rejects.toMatchObject({ code: 'TARGET_NOT_FOUND' });
    await expect(checkEdit(tap('Dice'))).rejects.toMatchObject({ code: 'DENIED' });
    return { approved: true, edit: tap('Notes') };
  };
  await run('Open', { ask: 'every', decide });
  expect([device.page().app, device.touches.length]).toEqual(['com.example.notes', 1]);
  expect(model.requests[1].prompt).toContain('The engineer changed your action to this. Tap "Notes"');
});

it('a pause holds back what the model was thinking, and one step takes one step', async () => {
  const first = held(tap('Settings'));
  const { begin, device, model, services } = await rig({ replies: [first.reply, tap('Display'), done] });
  const { id, runControl, finished } = await begin('Go');
  const last = async () => (await services.runs.read(id)).events.at(-1);
  await expect.poll(() => model.requests).toHaveLength(1);
  await runControl.pause();
  first.release();
  await expect.poll(async () => (await last()).type).toBe('model_replied');
  expect(device.touches).toEqual([]);
  await runControl.resume({ oneStep: true });
  await expect.poll(async () => device.touches.length > 0 && (await last()).about).toBe('paused');
  expect([device.page().page, model.requests.length]).toEqual(['main', 1]);
  await runControl.resume();
  expect(story((await finished).run)).toEqual([
    'paused',
    'resumed',
    'planner: Tap "Settings"',
    'paused',
    'resumed',
    'planner: Tap "Display"',
    'planner: Finish',
  ]);
});

it('a hint sets aside what was thought without it, and stays in the prompt', async () => {
  const first = held(tap('Shop'));
  const { begin, device, model } = await rig({
    replies: [first.reply, tap('Notes'), done],
    env: { MAX_HISTORY_STEPS: '1' },
  });
  const { runControl, finished } = await begin('Open it');
  await expect.poll(() => model.requests).toHaveLength(1);
  await runControl.hint('I mean Notes');
  first.release();
  await finished;
  expect([device.page().app, device.touches.length]).toEqual(['com.example.notes', 1]);
  expect(model.requests[2].prompt).toContain('The engineer has told you:\n- I mean Notes');
});

describe('taking over', () => {
  it('withdraws the waiting proposal, and the model is told what was done, but not a password', async () => {
    const setup = await rig({ replies: [tap('Sign in'), done] });
    setup.device.open('com.example.shop');
    let isAsked = false;
    const running = await setup.begin('Sign in', { ask: 'every', decide: () => ((isAsked = true), never()) });
    await expect.poll(() => isAsked).toBe(true);
    await running.runControl.takeOver();
    await byHand(setup, running, { action: 'type', id: 'password', text: 'open sesame' });
    await running.runControl.resume();
    const { run, events } = await running.finished;
    expect(story(run)).toEqual([
      'planner: Tap "Sign in"',
      'took_over',
      'person: Type "••••" into the "Password" field',
      'handed_back',
      'planner: Finish',
    ]);
    expect([statusOf(stepsOf(run)[0], run), setup.device.page().fields]).toEqual([
      'not run',
      { password: 'open sesame' },
    ]);
    expect(setup.model.requests[1].prompt).toMatch(
      /intervened.\n2. The engineer did this manually. Type "••••"/,
    );
    expect(JSON.stringify([events, setup.model.requests])).not.toContain('sesame');
  });

  it('lets the literal planner skip the step that the person did, and follow a hint', async () => {
    const setup = await rig();
    const asked = [];
    const decide = ({ words }) => (asked.push(words) === 1 ? never() : Promise.resolve({ approved: true }));
    const running = await setup.begin('tap Settings, turn on Dark theme', { ask: 'every', decide });
    await expect.poll(() => asked).toHaveLength(1);
    await running.runControl.takeOver();
    await byHand(setup, running, tap('Settings'));
    await running.runControl.hint('tap Display');
    await running.runControl.resume();
    expect([(await running.finished).outcome, asked]).toEqual([
      'unverified',
      ['Tap "Settings"', 'Tap "Display"', 'Tap the "Dark theme" switch'],
    ]);
  });
});

describe('help', () => {
  const replies = [{ action: 'ask_user', question: 'What is the code?' }, done];

  it('is asked for by the model, which gets the answer', async () => {
    const { run, model } = await rig({ replies });
    expect(story((await run('Go', { help: async (question) => `For "${question}": 7788` })).run)).toContain(
      'help',
    );
    expect(model.requests[1].prompt).toContain('For "What is the code?": 7788');
  });

  it('stops the run when nobody is there', async () => {
    expect(await (await rig({ replies })).cli('run', 'Go')).toMatchObject({
      code: 4,
      stdout: expect.stringContaining('What is the code?'),
    });
  });

  it('is asked for by the guards once their hints have failed', async () => {
    const { run, model } = await rig({
      replies: [(prompt) => (prompt.includes('Say done') ? done : { action: 'tap', index: 99 })],
    });
    const questions = [];
    expect(
      (await run('Go', { help: async (question) => questions.push(question) && 'Say done' })).outcome,
    ).toBe('unverified');
    expect([questions, model.requests.length]).toEqual([[expect.stringContaining('stuck')], 7]);
  });
});

it.each([
  [['--expect-app', 'settings', '--expect-state', 'Dark theme=off', '--expect-not', 'Wi-Fi'], 0],
  [['--expect-state', 'Dark theme=on'], 1],
  [['--expect-app', 'com.example.shop'], 1],
  [['--expect-state', 'Dark theme'], 2],
])('a done with the checks %j exits with %i', async (flags, code) => {
  const { cli } = await rig({ replies: [{ action: 'open_settings', setting: 'display' }, done] });
  const result = await cli('run', 'Look', ...flags, '--json');
  expect([result.code, result.json().outcome]).toEqual([code, ['passed', 'failed', undefined][code]]);
});
