import {
  appendFileSync,
  existsSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import path from 'node:path';
import { expect, it } from 'vitest';
import { filterRuns } from '#shared/runs/filter';
import { repeatOf } from '#shared/runs/repeat';
import { startCli } from '../../../testing/processes';
import { everythingIn, tempFolder } from '../../../testing/rig';
import { daysAgo, saveRun } from '../../../testing/saved-runs';
import { createServices } from '../../services/services';

/** Two cores on one folder share nothing but the disk, as the window and a command line do. */
function library(variables = {}) {
  const home = tempFolder();
  const env = { TAPWARDEN_HOME: home, DBUS_SESSION_BUS_ADDRESS: 'unix:path=/nowhere', ...variables };
  const [services, other] = [createServices(env), createServices(env)];
  return {
    home,
    env,
    services,
    other,
    save: (id, options?) => saveRun(home, id, options),
    ids: async () => (await services.runs.list()).map(({ id }) => id).sort(),
    live: () =>
      other.runs.create(
        { kind: 'manual', goal: 'Manual run', device: { id: 'a', name: 'A', simulated: false } },
        () => undefined,
      ),
  };
}

const refusals = ({ refused }) => refused.map(({ id, problem }) => [id, problem.code]);

it('lists what is on the disk, whatever happened to the runs or the cache meanwhile', async () => {
  const { home, env, services, save, live } = library();
  const folders = Object.fromEntries(
    ['kept', 'edited', 'removed', 'damaged', 'tagged', 'grown'].map((id) => [id, save(id)]),
  );
  save('killed', { outcome: null });
  const writer = await live();
  const byId = async ({ runs }) => Object.fromEntries((await runs.list()).map((run) => [run.id, run]));
  const before = await byId(services);
  expect(before[writer.id]).toMatchObject({ outcome: null, cutOff: false });
  expect(before.killed).toMatchObject({ outcome: 'stopped', cutOff: true, steps: 1 });

  const log = (id) => path.join(folders[id], 'events.jsonl');
  writeFileSync(log('edited'), readFileSync(log('edited'), 'utf8').replaceAll('passed', 'failed'));
  rmSync(folders.removed, { recursive: true });
  writeFileSync(log('damaged'), '');
  writeFileSync(path.join(folders.tagged, 'annotations.json'), '{"tags":["new"]}');
  writeFileSync(path.join(folders.grown, 'video.mp4'), Buffer.alloc(1000));
  save('added', { series: 'kept' });
  await writer.end({ outcome: 'unverified', reason: '' });

  const after = await byId(services);
  expect(after).toMatchObject({
    kept: before.kept,
    edited: { outcome: 'failed' },
    damaged: { unreadable: { code: 'RUN_DAMAGED' } },
    tagged: { tags: ['new'] },
    grown: { bytes: before.grown.bytes + 1000 },
    added: { series: 'kept' },
    [writer.id]: { outcome: 'unverified' },
  });
  expect(after.removed).toBeUndefined();

  const cache = path.join(home, 'cache/runs.index');
  const [text, { ino }] = [readFileSync(cache, 'utf8'), statSync(cache)];
  expect(await byId(createServices(env))).toEqual(after);
  expect(statSync(cache).ino).toBe(ino);
  for (const damaged of ['', text.slice(0, -40), text.replace('Goal of kept', 'Goal of lost')]) {
    writeFileSync(cache, damaged);
    expect(await byId(createServices(env))).toEqual(after);
  }
  rmSync(path.dirname(cache), { recursive: true });
  writeFileSync(path.dirname(cache), 'in the way');
  expect(await byId(createServices(env))).toEqual(after);
});

it('finds runs by each filter', async () => {
  const { services, save } = library();
  const pixel = { id: 'R58M', name: 'Pixel 7', simulated: false };
  const at = (time) => new Date(time).toISOString();
  save('a', {
    at: at('2026-03-01T00:00'),
    goal: 'Turn on Wi‑Fi',
    device: pixel,
    app: 'com.android.settings/.Main',
  });
  save('b', {
    at: at('2026-03-02T23:59:59'),
    app: 'com.example.shop',
    outcome: 'failed',
    crash: true,
    annotations: { title: 'Checkout', tags: ['Nightly'], notes: { 1: 'The total is wrong' } },
  });
  save('c', {
    at: at('2026-03-03T00:00'),
    outcome: null,
    device: { ...pixel, id: 'x', name: 'Pixel 7 Pro' },
  });
  const runs = await services.runs.list();
  const cases = [
    [{ search: ' ', tag: '' }, 'cba'],
    [{ search: 'WRONG nightly' }, 'b'],
    [{ search: 'wrong wi-fi' }, ''],
    [{ goal: 'wi-fi' }, 'a'],
    [{ goal: 'checkout' }, 'b'],
    [{ device: 'pixel 7' }, 'a'],
    [{ device: 'R58M' }, 'a'],
    [{ app: 'com.android.settings' }, 'a'],
    [{ app: 'Shop' }, 'b'],
    [{ app: 'hop' }, ''],
    [{ outcome: 'failed' }, 'b'],
    [{ outcome: 'crashed' }, 'b'],
    [{ outcome: 'cut-off' }, 'c'],
    [{ tag: 'nightly' }, 'b'],
    [{ since: '2026-03-01', until: '2026-03-02' }, 'ba'],
    [{ since: '2026-03-03', outcome: 'passed' }, ''],
  ];
  const found = (filter) =>
    filterRuns(runs, filter)
      .map(({ id }) => id)
      .join('');
  expect(cases.map(([filter]) => [filter, found(filter)])).toEqual(cases);
});

it('loses none of many changes made at once, and keeps secrets out of them', async () => {
  const { services, other, env, save } = library({ TAPWARDEN_SECRET_PIN: 'hunter-4242' });
  const folder = save('run', { annotations: { tags: ['old'], colour: 'from a later release' } });
  const numbers = [1, 2, 3, 4, 5, 6];
  const command = startCli(['runs', 'tag', 'run', 'typed'], env).ended;
  await Promise.all([
    ...numbers.map((step) =>
      services.library.annotate('run', { title: `Title ${step}`, notes: { [step]: 'hunter-4242' } }),
    ),
    ...numbers.map((number) =>
      other.library.annotate('run', { tags: [`t${number}`, 'T1'], removeTags: ['OLD'] }),
    ),
    command,
  ]);
  const { title, tags, notes } = await services.library.annotations('run');
  expect(title).toBe('Title 6');
  expect(tags.sort()).toEqual([...numbers.map((number) => `t${number}`), 'typed']);
  expect(Object.values(notes)).toEqual(numbers.map(() => '${secret.PIN}'));
  expect(everythingIn(folder)).toContain('from a later release');

  const tooMany = Array.from({ length: 49 }, (_, number) => `more ${number}`);
  await expect(services.library.annotate('run', { tags: tooMany })).rejects.toMatchObject({ code: 'USAGE' });
  const cleared = await services.library.annotate('run', { title: ' ', notes: { 1: '' } });
  expect([cleared.title, cleared.notes[1], cleared.tags.length]).toEqual([undefined, undefined, 7]);
});

it('leaves damaged annotations and newer runs as they are', async () => {
  const { home, services, save } = library();
  appendFileSync(path.join(save('torn', { annotations: { title: 'Mine' } }), 'annotations.json'), ',');
  save('newer', { format: 2 });
  const before = everythingIn(path.join(home, 'runs'));
  for (const [id, code] of Object.entries({
    torn: 'RUN_DAMAGED',
    newer: 'RUN_TOO_NEW',
    none: 'RUN_NOT_FOUND',
  })) {
    await expect(services.library.annotate(id, { title: 'New' })).rejects.toMatchObject({ code });
    await expect(services.library.annotations(id)).rejects.toMatchObject({ code });
  }
  expect(await services.runs.list()).toMatchObject([
    { id: 'torn', outcome: 'passed', unreadableAnnotations: { code: 'RUN_DAMAGED' } },
    { id: 'newer', unreadable: { code: 'RUN_TOO_NEW' } },
  ]);
  expect(everythingIn(path.join(home, 'runs'))).toBe(before);
});

it('deletes to the trash and back, but not a live or newer run, and not over another', async () => {
  const { home, services, save, ids, live } = library();
  save('mine', { annotations: { title: 'Precious' } });
  save('twice');
  save('newer', { format: 2 });
  writeFileSync(path.join(save('damaged'), 'events.jsonl'), 'not json\n');
  const writer = await live();
  const deleted = await services.library.delete([writer.id, 'mine', 'newer', 'twice', 'damaged', '..']);
  expect(refusals(deleted)).toEqual([
    [writer.id, 'RUN_ACTIVE'],
    ['newer', 'RUN_TOO_NEW'],
    ['..', 'RUN_NOT_FOUND'],
  ]);
  expect(await ids()).toEqual([writer.id, 'newer']);
  expect(await services.library.trash.list()).toContainEqual(
    expect.objectContaining({ id: 'mine', title: 'Precious' }),
  );

  save('twice', { goal: 'Imported again' });
  expect(refusals(await services.library.restore(['mine', 'twice', 'none']))).toEqual([
    ['twice', 'USAGE'],
    ['none', 'RUN_NOT_FOUND'],
  ]);
  expect((await services.library.annotations('mine')).title).toBe('Precious');
  await services.library.trash.empty();
  expect(readdirSync(path.join(home, 'trash'))).toEqual([]);
  expect(everythingIn(home)).not.toContain('Goal of twice');
  await writer.end({ outcome: 'stopped', reason: '' });
});

it('applies retention only when it is set, and only to plain old runs', async () => {
  const { home, services, save, ids, live } = library();
  const at = daysAgo(31);
  const spared = {
    young: { at: daysAgo(29) },
    named: { at, annotations: { title: 'Keep' } },
    tagged: { at, annotations: { tags: ['keep'] } },
    noted: { at, annotations: { notes: { 1: 'Keep' } } },
    imported: { at, annotations: { importedAt: daysAgo(1) } },
    torn: { at, annotations: { tags: 7 } },
    newer: { at, format: 2 },
    undated: { at: 'some day' },
  };
  const expired = {
    old: { at },
    killed: { at, outcome: null },
    'imported-long-ago': { annotations: { importedAt: at } },
  };
  for (const [id, options] of Object.entries({ ...spared, ...expired })) save(id, options);
  const writer = await live();
  save(writer.id, { at, outcome: null });

  expect(
    (await services.library.applyRetention((await services.preferences.settings()).keepDays)).moved,
  ).toEqual([]);
  const tidied = await services.library.applyRetention(30);
  expect([tidied.moved.sort(), tidied.refused]).toEqual([Object.keys(expired).sort(), []]);
  await services.library.restore(['old']);

  const { folder } = (await services.library.trash.items()).find(({ id }) => id === 'killed');
  renameSync(folder, path.join(home, 'trash', `${Date.parse(daysAgo(7.1))}-killed`));
  await services.library.applyRetention(30);
  expect(await ids()).toEqual([...Object.keys(spared), 'old', writer.id].sort());
  expect((await services.library.trash.list()).map(({ id }) => id)).toEqual(['imported-long-ago']);
  await writer.end({ outcome: 'stopped', reason: '' });
});

it("runs a run again as it began, but never on an imported run's terms", () => {
  const limits = {
    goal: 'Pay',
    app: 'shop',
    allowedApps: ['a'],
    checks: [{ text: 'Paid', is: 'visible' }],
    maxSteps: 5,
  };
  const goal = { id: 'first', kind: 'goal', ask: 'never', ...limits };
  const flow = { id: 'second', series: 'first', kind: 'flow', ask: 'risky', file: '/flows/pay.yaml' };
  const imported = { importedAt: daysAgo(0) };
  expect(repeatOf(goal, {}, 'phone').params).toMatchObject({
    ...limits,
    device: 'phone',
    ask: 'never',
    series: 'first',
  });
  expect(repeatOf(goal, imported, 'phone').params.ask).toBe('every');
  expect(repeatOf(flow, {}, 'phone')).toMatchObject({
    method: 'flows.run',
    params: { path: flow.file, series: 'first' },
  });
  expect(() => repeatOf(flow, imported, 'phone')).toThrow('computer that it came from');
  expect(() => repeatOf({ kind: 'manual' }, {}, 'phone')).toThrow('manually');
});

it('keeps the library from the command line', async () => {
  const { env, save } = library();
  const runs = (...args) => startCli(['runs', ...args], env).ended;
  const folder = save('bad', { outcome: 'failed', crash: true });
  save('elsewhere', { outcome: 'failed', device: { id: 'R58M', name: 'Pixel', simulated: false } });
  await runs('rename', 'bad', 'Checkout crash');
  const listed = await runs('list', '-d', 'practice', '--outcome', 'failed');
  expect(listed.stdout).toMatch(/^bad +failed \(crashed\) +1 step +\d kB +Checkout crash\n$/);
  expect(await runs('list', '--since', '2026-02-30')).toMatchObject({ code: 2, stdout: '' });

  const deleted = await runs('delete', 'none', 'bad', '--json');
  expect([deleted.code, deleted.json().moved, existsSync(folder)]).toEqual([2, ['bad'], false]);
  expect((await runs('usage', '--json')).json()).toMatchObject({ runs: 1, trash: { runs: 1 } });
  expect([(await runs('restore', 'bad')).code, existsSync(folder)]).toEqual([0, true]);
});

it('restores the chosen copy of a run that was deleted twice', async () => {
  const { services, save } = library();
  for (const goal of ['First', 'Second']) {
    save('twice', { goal });
    await services.library.delete(['twice']);
  }
  const { deletedAt } = (await services.library.trash.list()).find(({ goal }) => goal === 'First');
  await services.library.restore(['twice'], deletedAt);
  expect((await services.runs.list()).map(({ goal }) => goal)).toEqual(['First']);
});

it('searches outcomes and whole numbers, and an id only by a long part of it', async () => {
  const { services, save } = library();
  save('20260707-101177-aa77', { goal: 'Add person 17' });
  save('20260101-101010-bb00', { goal: 'Add person 7', outcome: 'failed', crash: true });
  const runs = (await services.runs.list()).map((run) => ({ ...run, reason: '' }));
  const found = (search) => filterRuns(runs, { search }).map(({ goal }) => goal);
  for (const search of ['person 7', 'failed', 'crashed', '101010-bb'])
    expect(found(search), search).toEqual(['Add person 7']);
});
