import { cpSync, readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, it } from 'vitest';
import { root } from './requirements';
import { rig, tempFolder } from './rig';

const fixture = path.join(root, 'testing/fixtures/release-e2e5e1a');
const readJson = (...parts) => JSON.parse(readFileSync(path.join(...parts), 'utf8'));
// A killed run has no stored reason, so each release words its own.
const released = JSON.parse(readFileSync(path.join(fixture, 'output.json'), 'utf8'), (key, value) =>
  key === 'reason' && value?.startsWith('Cut off:')
    ? expect.stringContaining('quit before the run ended')
    : value,
);
const filesIn = (folder) =>
  readdirSync(folder)
    .sort()
    .map((name) => [name, readFileSync(path.join(folder, name)).toString('base64')]);

async function opened() {
  const all = await rig();
  cpSync(path.join(fixture, 'data'), all.home, { recursive: true });
  return { ...all, json: async (...args) => (await all.cli(...args, '--json')).json() };
}

it('lists and shows the runs as the release that wrote them did', async () => {
  const { json, home } = await opened();
  const added = (id) => {
    // The run in the trash was not shown.
    const [app] = released.shown[id]?.apps ?? [{ app: 'com.android.settings', version: '14', build: '34' }];
    return { seconds: expect.any(Number), build: app && `${app.app} ${app.version} (${app.build})` };
  };
  for (const command of ['list', 'trash'])
    expect(await json('runs', command)).toEqual(
      released[command].map((run) => ({ ...run, ...added(run.id) })),
    );
  for (const { id } of released.list)
    expect(await json('runs', 'show', id)).toEqual({
      ...released.shown[id],
      ...added(id),
      folder: path.join(home, 'runs', id),
    });
});

it('reads every event and file of each run, and changes none', async () => {
  const { json, home, services } = await opened();
  const [deleted] = released.trash;
  expect(await json('runs', 'restore', deleted.id)).toMatchObject({ moved: [deleted.id] });
  for (const { id } of [...released.list, deleted]) {
    const folder = path.join(home, 'runs', id);
    const before = filesIn(folder);
    const { events, damagedLines } = await services.runs.read(id);
    const lines = readFileSync(path.join(folder, 'events.jsonl'), 'utf8').trimEnd().split('\n');
    expect(damagedLines).toBe(0);
    expect(events).toMatchObject(lines.map((line) => JSON.parse(line)));
    for (const { frame } of events.filter(({ type }) => type === 'observed')) {
      const { screen, image } = await services.runs.frame(id, frame);
      expect(screen).toMatchObject(readJson(folder, frame.tree));
      expect(Buffer.from(image).equals(readFileSync(path.join(folder, frame.image)))).toBe(true);
    }
    // A zip verifies every file that the log names: prompts, logs and video too.
    const zip = path.join(tempFolder(), 'run.zip');
    expect(await json('runs', 'export', id, '--format', 'zip', '--out', zip)).toEqual({
      path: zip,
      warnings: [],
    });
    expect(filesIn(folder)).toEqual(before);
  }
});

it('keeps the settings, devices and clients, and runs the tests', async () => {
  const { json, home, services } = await opened();
  expect(await services.preferences.settings()).toEqual(readJson(home, 'settings.json'));
  expect(await services.connections.known()).toMatchObject(readJson(home, 'devices.json'));
  expect(await services.agents.list()).toMatchObject([{ name: 'Checkout agent', devices: ['practice'] }]);
  const { results } = await json('test', 'flows/dark-theme.yaml', '-p', 'demo');
  expect(results).toMatchObject([{ outcome: 'passed', device: 'practice' }]);
});
