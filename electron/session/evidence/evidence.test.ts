import { BufferSource, Input, MP4 } from 'mediabunny';
import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, it, vi } from 'vitest';
import { stopped } from '#shared/errors';
import { foldRun, statusOf, stepsOf } from '#shared/runs/fold';
import { foldSuite } from '#shared/suites/fold';
import { anr, fatalSignal, javaCrash, tombstone } from '../../../testing/crash-logs';
import { CONTACTS, flowRig, NOTES, SETTINGS, SHOP } from '../../../testing/flows';
import { everythingIn, rig } from '../../../testing/rig';
import { suiteLog } from '../../../testing/suite-logs';
import { SERIAL } from '../../../testing/test-phone';
import { writeFiles } from '../../../testing/write-files';
import { junitXml } from '../../flows/junit';
import { RunManager } from '../../runner/run-manager';
import { readLogLines } from '../../runs/store/attachments';
import { DeviceLogBuffer } from '../../runs/store/device-log-buffer';
import { flowOfRun } from '../../services/saved-flows';
import { ScreenReader } from '../screen/screen-reader';

const done = { action: 'done', success: true, reason: 'All is well' };
const tap = (text) => ({ action: 'tap', text });
const linesOf = (folder, { logs }) =>
  readLogLines(
    folder,
    logs.map(({ file }) => file),
  );
const notesOf = ({ timeline }) =>
  timeline.flatMap(({ note }) => (note && note.about !== 'review' ? note.text : []));
const filesIn = (folder, extension) => readdirSync(folder).filter((name) => name.endsWith(extension));

/** Does something on the phone once it has carried out the next such command. */
const after = (device, pattern, work) =>
  device.intercept(pattern, (_, real) => (channel) => real(channel).then(work), 1);

describe('a crash', () => {
  it('fails a goal at its step though the stream is late and the planner says done', async () => {
    const { run, device } = await rig({ replies: [tap('Display'), { action: 'back' }, done] });
    const { phone } = device;
    device.open(SETTINGS);
    const pid = phone.state.pids[SETTINGS];
    phone.log(...javaCrash(SETTINGS, pid, ['before.TheRun.began(A.kt:1)']));
    device.hang(/^logcat .*-T/);
    after(device, /^input tap/, () => phone.log(...javaCrash('com.other', 77)));
    after(device, /^input keyevent/, () => phone.log(...javaCrash(`${SETTINGS}:sync`, 78)));

    const { outcome, reason, run: saved, crash } = await run('Look around');
    expect([outcome, reason]).toEqual([
      'failed',
      `${SETTINGS} crashed: java.lang.IllegalStateException: boom`,
    ]);
    expect(crash.stack).toBe(javaCrash(`${SETTINGS}:sync`, 78)[2].join('\n'));
    expect(stepsOf(saved).map((step) => step.crash)).toEqual([undefined, crash, undefined]);
    expect(saved.system).toMatchObject({ os: 'Android 14 (API 34)', density: 420, locale: 'en-US' });
    expect(device.commands.filter((command) => /^logcat .*-[Tc]/.test(command)).length).toBeLessThan(3);
  });

  it('on launch counts for an app that was never seen in front, and ends the wait for a person', async () => {
    const { run, device } = await rig({ replies: [tap('Shop'), tap('Notes')] });
    const { phone } = device;
    after(device, /^input tap/, () => {
      const pid = phone.state.pids[SHOP];
      phone.log(...fatalSignal(SHOP, pid));
      phone.press('HOME');
      void sleep(900).then(() => phone.log(...tombstone(SHOP, pid)));
    });
    const decide = ({ step }) => (step === 1 ? Promise.resolve({ approved: true }) : new Promise(() => {}));
    const { reason, run: saved } = await run('Shop', { ask: 'every', decide });
    expect(reason).toMatch(/^com.example.shop crashed in native code: signal 11/);
    expect(stepsOf(saved)[0].crash.stack).toContain('libcart.so (total+20)');
    expect(saved.apps).toEqual([{ app: SHOP, version: '2.4.1', build: '241' }]);
    expect(device.touches).toHaveLength(1);
  });

  it('is not forgiven by optional or retry, cuts a wait short, and leaves the closing hook to run', async () => {
    const { play, device } = await flowRig();
    const traces =
      '----- pid 78 at 10:00 -----\n"main" prio=5 tid=1 Sleeping\n  at a.B.c(B.kt:1)\n\n"other" prio=5\n';
    device.answer(/^dumpsys activity lastanr-traces/, traces);
    after(device, /^input tap/, () => void sleep(900).then(() => device.phone.log(...anr(SETTINGS, 78))));
    const commands = `
- retry:
    commands:
      - tapOn: Display
      - extendedWaitUntil: { visible: Never, timeout: 600000, optional: true }
- tapOn: Dark theme`;
    const header = 'onFlowComplete:\n  - pressKey: Home\n';
    const { outcome, reason, crash, run } = await play(SETTINGS, commands, { header });
    expect([outcome, reason]).toEqual([
      'failed',
      `${SETTINGS} stopped responding: Input dispatching timed out`,
    ]);
    expect(crash.stack).toMatch(/^"main" prio=5 tid=1 Sleeping\n {2}at a.B.c\(B.kt:1\)\n\nANR in /);
    expect([run.crashed.step, device.touches.length, device.page().app]).toEqual([
      1,
      1,
      'com.android.launcher3',
    ]);
    const xml = junitXml(foldSuite(suiteLog(1, [['a', { outcome, reason, crash }]])));
    expect(xml).toMatch(/<failure [^>]*type="crash">[^]*at a.B.c\(B.kt:1\)/);
  });

  it('fails a run by hand, in which the person may go on', async () => {
    const { services, device } = await rig();
    const { signal } = new AbortController();
    const manual = new RunManager(services, { signal }).manual;
    const reader = new ScreenReader(await services.devices.open(SERIAL, signal), services.secrets);
    device.open(SETTINGS);
    after(device, /^input tap/, () => device.phone.log(...javaCrash(SETTINGS, 78)));
    let seen = await reader.observe(signal);
    for (const action of [tap('Display'), { action: 'back' }])
      seen = (await manual.act(SERIAL, { action, seen, host: {} })).frame;
    const run = foldRun(await services.runs.read(await manual.end(SERIAL)));
    expect([run.ending.outcome, run.crashed.step]).toEqual(['failed', 1]);
    expect(stepsOf(run).map((step) => statusOf(step, run))).toEqual(['ok', 'ok']);
  });
});

describe('the log', () => {
  it('lands on its steps once each across a broken stream, with no secret and no crash of another app', async () => {
    const replies = [{ action: 'type', id: 'search', text: '${secret.WORD}' }, { action: 'home' }, done];
    const { run, device, home } = await rig({ replies, env: { TAPWARDEN_SECRET_WORD: 'hunter-two' } });
    const { phone } = device;
    phone.log('I', 'Old', ['from before']);
    let cut;
    device.intercept(
      /^logcat .*-T/,
      (_, real) => (channel) => {
        const control = new AbortController();
        cut = () => control.abort();
        return real({ ...channel, hangUp: control.signal });
      },
      1,
    );
    after(device, /^input text/, async () => {
      const pid = phone.state.pids[CONTACTS];
      phone.log('D', 'App', ['same', 'same', 'q=hunte', 'q=hunter-two'], pid);
      cut();
      await sleep(20);
      phone.log('D', 'App', ['while away'], pid);
      phone.log(...javaCrash(NOTES, 77));
    });
    const { outcome, run: saved, folder } = await run('Type ${secret.WORD}', { app: 'Contacts' });
    const steps = await Promise.all(stepsOf(saved).map((step) => linesOf(folder, step)));
    expect(outcome).toBe('unverified');
    expect(steps[0][0].text).toMatch(/^START u0 \{cmp=com.android.contacts/);
    expect(steps[1].slice(0, 4).map(({ text }) => text)).toEqual([
      'same',
      'same',
      'q=[part of a secret]',
      'q=${secret.WORD}',
    ]);
    expect(steps.flat().filter(({ ofApp }) => ofApp)).toHaveLength(5);
    expect(everythingIn(home)).not.toMatch(/hunte|from before/);
    expect(phone.state.log[0]).toContain('from before');
  });

  it('is bounded for a step, and a crash past the bound is still found', async () => {
    const { run, device } = await rig({ replies: [tap('Display'), done] });
    const { phone } = device;
    device.open(SETTINGS);
    after(device, /^input tap/, () => {
      phone.log(
        'V',
        'Noise',
        Array.from({ length: 1500 }, (_, at) => `${at}`.padEnd(at ? 0 : 4000, 'x')),
        9,
      );
      phone.log('I', 'App', ['heard'], phone.state.pids[SETTINGS]);
      phone.log(...javaCrash(SETTINGS, 78));
    });
    const { outcome, run: saved, folder } = await run('Look');
    const [step] = stepsOf(saved);
    const lines = await linesOf(folder, step);
    expect([outcome, lines.filter(({ tag }) => tag === 'Noise').length]).toEqual(['failed', 1000]);
    expect(Math.max(...lines.map(({ text }) => text.length))).toBe(2000);
    expect(lines.at(-1)).toMatchObject({ text: 'heard', ofApp: true });
    expect(step.logs.reduce((sum, { dropped }) => sum + dropped, 0)).toBe(504);
  });

  it('is bounded for a run', async () => {
    const events = [];
    const runLog = {
      recording: 'step',
      attach: async () => '',
      record: async (event) => events.push(event),
    };
    const keeper = new DeviceLogBuffer(runLog, String, {
      lineCharacters: 100,
      stepLines: 2,
      runCharacters: 300,
    });
    for (let step = 0; step < 3; step++) {
      for (const text of ['a', 'b']) keeper.add({ tag: 'T', text: text.repeat(19) });
      await keeper.nextStep();
    }
    expect(events.map(({ lines, dropped }) => [lines, dropped])).toEqual([
      [2, 0],
      [1, 1],
      [0, 2],
    ]);
  });

  it('and the video only get a note each on a phone that has neither', async () => {
    const { run, device } = await rig({ replies: [{ action: 'home' }, done] });
    device.answer(/^(logcat|screenrecord)/, 'not permitted', { exitCode: 1 });
    const { outcome, run: saved } = await run('Go home', { video: true });
    expect(outcome).toBe('unverified');
    expect(notesOf(saved).sort()).toEqual([
      expect.stringMatching(/^The device's log could not be read.*not permitted/),
      expect.stringMatching(/^Video could not be recorded.*not permitted/),
    ]);
  });
});

describe('video', () => {
  const env = { TAPWARDEN_SECRET_WORD: 'hunter-two' };

  it('is saved by its hash, and has ended before a secret is typed', async () => {
    const replies = [{ action: 'type', id: 'search', text: '${secret.WORD}' }, done];
    const { run, device } = await rig({ replies, env, settings: { video: true } });
    let wasFilming;
    after(device, /^input text/, () => (wasFilming = device.phone.recordings.size > 0));
    const { run: saved, folder } = await run('Type ${secret.WORD}', { app: CONTACTS });
    expect([wasFilming, filesIn(folder, '.mp4')]).toEqual([false, [saved.videos[0].file]]);
    const source = new BufferSource(readFileSync(path.join(folder, saved.videos[0].file)));
    const seconds = await new Input({ source, formats: [MP4] }).computeDuration();
    expect([seconds > 0, seconds < 60]).toEqual([true, true]);
    expect(notesOf(saved)).toEqual([expect.stringMatching(/^The video ends here/)]);
  });

  it("goes on through a flow's own recording", async () => {
    const { play, home } = await flowRig();
    const commands = '- startRecording: own\n- tapOn: Display\n- stopRecording\n- back';
    const { run, notes } = await play(SETTINGS, commands, { video: true });
    expect([run.videos.length, notes, filesIn(home, '.mp4')]).toEqual([1, [], ['own.mp4']]);
  });

  it('is not kept if the screen showed a secret, and does not hold up Stop', async () => {
    const { run, begin, device } = await rig({
      replies: [done, { action: 'wait', duration_ms: 30_000 }],
      env,
    });
    device.open(CONTACTS);
    device.page().fields.search = 'hunter-two';
    const shown = await run('Look', { video: true });
    expect([filesIn(shown.folder, '.mp4'), notesOf(shown.run)]).toEqual([
      [],
      [expect.stringMatching(/showed a secret/)],
    ]);

    device.open(SETTINGS);
    const recorder = device.hang(/^screenrecord/);
    const { control, finished } = await begin('Wait', { video: true });
    await vi.waitUntil(() => recorder.started);
    control.abort(stopped('Stopped by you.'));
    expect((await finished).outcome).toBe('stopped');
    await vi.waitUntil(() => recorder.hungUp);
  });
});

describe('the recording level', () => {
  it('none keeps the log with its crash and no file, and gives no test', async () => {
    const { run, device, services } = await rig({
      replies: [tap('Display'), done],
      settings: { recording: 'none' },
    });
    device.open(SETTINGS);
    after(device, /^input tap/, () => device.phone.log(...javaCrash(SETTINGS, 78)));
    const { id, folder, run: saved } = await run('Look');
    expect([readdirSync(folder), saved.start.recording]).toEqual([['events.jsonl'], 'none']);
    expect(stepsOf(saved)[0].crash.stack).toContain('at a.B.c');
    await expect(flowOfRun(services, id, {})).rejects.toMatchObject({ code: 'RUN_NOT_RECORDED' });
  });

  it.each([
    ['step', false],
    ['action', true],
  ])('%s has screens from within a skill: %s', async (recording, has) => {
    const { run, device } = await rig({ replies: [{ action: 'find_and_tap', query: 'About phone' }, done] });
    device.open(SETTINGS);
    const [step] = stepsOf((await run('Find', { recording })).run);
    expect([step.result.ok, step.during.some(({ image }) => image)]).toEqual([true, has]);
  });
});

it("every later attempt names its flow's first run, on devices side by side", async () => {
  const { services, home, cli } = await rig();
  writeFiles(home, { 'a.yaml': `appId: ${SHOP}\n---\n- assertTrue: \${true}\n` });
  const { results } = (
    await cli('test', 'a.yaml', '-d', `${SERIAL},practice`, '--repeat', '3', '--recording', 'none', '--json')
  ).json();
  const series = await Promise.all(
    results.map(async ({ id }) => (await services.runs.read(id)).events[0].series),
  );
  expect(series).toEqual([undefined, results[0].id, results[0].id]);
  expect(new Set(results.map(({ device }) => device)).size).toBe(2);
});
