import { appendFileSync, cpSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, it } from 'vitest';
import { foldRun, stepsOf } from '#shared/runs/fold';
import { startCli } from '../../../testing/processes';
import { root } from '../../../testing/requirements';
import { rig } from '../../../testing/rig';
import { readAnnotations } from './annotations';
import { readLogLines } from './attachments';

it('opens a run of format 1 whole', async () => {
  const { services, home } = await rig();
  cpSync(path.join(root, 'testing/fixtures/format-1'), home, { recursive: true });
  const { id, ...summary } = (await services.runs.list()).at(-1);
  expect(summary).toMatchObject({ outcome: 'passed', steps: 3, simulated: true });
  const log = await services.runs.read(id);
  const run = foldRun(log);
  expect(log.damagedLines).toBe(0);
  expect(stepsOf(run).map(({ decision }) => decision?.approved)).toEqual([false, true, undefined]);
  const { screen, image } = await services.runs.frame(id, run.lastFrame);
  expect(screen.elements.map(({ label }) => label)).toContain('Sign in');
  expect(String(image.subarray(1, 4))).toBe('PNG');
  expect((await services.connections.known()).remembered).toEqual([
    await services.connections.deviceOfProfile('lab'),
  ]);
  expect(await services.preferences.settings()).toMatchObject(
    JSON.parse(readFileSync(path.join(home, 'settings.json'), 'utf8')),
  );
});

it('opens a flow run of format 1 with its crash, log, versions and notes', async () => {
  const { services, home } = await rig();
  cpSync(path.join(root, 'testing/fixtures/format-1'), home, { recursive: true });
  const [{ id, ...summary }] = await services.runs.list();
  expect(summary).toMatchObject({ outcome: 'failed', title: 'Empty promo code', tags: ['checkout'] });
  const log = await services.runs.read(id);
  const run = foldRun(log);
  const [step] = stepsOf(run);
  expect(log.damagedLines).toBe(0);
  expect(run).toMatchObject({
    start: { kind: 'flow' },
    system: { density: 420 },
    apps: [{ version: '2.4.1' }],
  });
  expect(run.timeline[0]).toMatchObject({ kind: 'command', result: { status: 'passed' } });
  expect(step.crash.stack).toContain('PromoCode.parse');
  const folder = services.runs.folderOf(id);
  const lines = await readLogLines(
    folder,
    step.logs.map(({ file }) => file),
  );
  expect(lines).toContainEqual(expect.objectContaining({ text: 'FATAL EXCEPTION: main', ofApp: true }));
  expect((await readAnnotations(folder)).notes).toEqual({ 1: 'The field is empty.' });
  expect((await services.runs.frame(id, step.after)).screen.elements[0].label).toBe('Shop keeps stopping');
});

it('shows a run as running, then as cut off once its process is killed, and frees the device', async () => {
  const { services, env, model, cli } = await rig({
    replies: [{ action: 'tap', text: 'Shop' }, () => undefined],
  });
  const running = startCli(['run', 'Open the shop'], env);
  await expect.poll(() => model.requests).toHaveLength(2);
  const [{ id, outcome }] = await services.runs.list();
  expect(outcome).toBeNull();

  await running.stop('SIGKILL');
  appendFileSync(path.join(services.runs.folderOf(id), 'events.jsonl'), '{"type":"propo');
  const log = await services.runs.read(id);
  expect(log.damagedLines).toBe(0);
  expect(foldRun(log)).toMatchObject({
    ending: { outcome: 'stopped', reason: expect.stringContaining('quit before the run ended') },
    timeline: [{ result: { ok: true } }],
  });
  expect((await cli('home')).code).toBe(0);
});

it('lists good runs beside damaged and newer ones, and leaves those untouched', async () => {
  const { services, home, run } = await rig();
  const good = await run('go home');
  const logs = { damaged: 'not json\n', newer: '{"type":"run_started","format":2}\n' };
  for (const [id, text] of Object.entries(logs)) {
    mkdirSync(path.join(home, 'runs', id));
    writeFileSync(path.join(home, 'runs', id, 'events.jsonl'), text);
  }
  const listed = await services.runs.list();
  expect(listed.map(({ id, unreadable }) => [id, unreadable?.code])).toEqual([
    [good.id, undefined],
    ['damaged', 'RUN_DAMAGED'],
    ['newer', 'RUN_TOO_NEW'],
  ]);
  expect(readFileSync(path.join(home, 'runs/newer/events.jsonl'), 'utf8')).toBe(logs.newer);
  await expect(services.runs.read('../runs/damaged')).rejects.toMatchObject({ code: 'RUN_NOT_FOUND' });
});

it("does not give a step the result of the next one when that one's proposal is damaged", async () => {
  const { services, run } = await rig();
  const { id, folder } = await run('go home, open Shop');
  const file = path.join(folder, 'events.jsonl');
  writeFileSync(file, readFileSync(file, 'utf8').replace('"proposed","step":2', '"propo'));
  const log = await services.runs.read(id);
  expect(log.damagedLines).toBe(1);
  expect(stepsOf(foldRun(log))[0].result.step).toBe(1);
});
