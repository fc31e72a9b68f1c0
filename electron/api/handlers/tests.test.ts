import { existsSync, readFileSync, rmSync } from 'node:fs';
import path from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { rig } from '../../../testing/rig';
import { SERIAL } from '../../../testing/test-phone';
import { writeFiles } from '../../../testing/write-files';
import { lineStatuses } from '#shared/flows/line-statuses';
import { ApiServer } from '../server';

async function suite(files, options?) {
  const world = await rig(options);
  const folder = path.join(world.home, 'suite');
  writeFiles(folder, files);
  const api = new ApiServer(world.services);
  onTestFinished(() => api.close());
  const ask = async (method, params) => {
    const { result, problem } = await api.handle({ method, params });
    if (problem) throw new Error(problem.message);
    return result;
  };
  const at = (name) => path.join(folder, name);
  return {
    ...world,
    folder,
    ask,
    at,
    read: (name) => readFileSync(at(name), 'utf8'),
    entries: async () =>
      Object.fromEntries((await ask('tests.list', { folder })).entries.map((entry) => [entry.shown, entry])),
    async runAll() {
      await ask('flows.run', {
        path: folder,
        device: SERIAL,
        repeat: 1,
        ask: 'never',
        variables: {},
        allowedHosts: [],
      });
      await expect
        .poll(() => ask('flows.suite', null), { timeout: 50_000 })
        .toMatchObject({ isRunning: false });
      return (await ask('flows.suite', null)).results;
    },
  };
}

it('renaming and moving update references, config.yaml and drafts, and keep the rest of each file', async () => {
  const main =
    '\ufeffappId: a.b\r\n---\r\n- runFlow: "sub/log in.yaml" # first\r\n# - runFlow:\r\n#     file: sub/log in.yaml\r\n- retry: {file: ./sub/log in.yaml}\r\n- inputText: sub/log in.yaml\r\n';
  const { ask, folder, at, read, entries } = await suite({
    'main.yaml': main,
    'sub/log in.yaml': '- runScript: ../set.js\n',
    'set.js': 'output.a = 1',
    'broken.yaml': '- runFlow: sub/log in.yaml\n- [',
    'config.yaml': 'flows: ["*", "sub/*"] # all\nexecutionOrder: {flowsOrder: [log in, main]}\n',
  });
  const saved = '- runScript: ../set.js\n';
  await ask('tests.keepDraft', { file: at('sub/log in.yaml'), draft: { saved, text: `${saved}- back\n` } });

  const { notes } = await ask('tests.rename', { folder, path: at('sub/log in.yaml'), name: 'Sign: in' });
  expect(notes).toEqual([expect.stringContaining('broken.yaml were not updated')]);
  expect(read('main.yaml')).toBe(main.replace(/(?<!inputText: )(\.\/)?sub\/log in/g, 'sub/sign-in'));
  await ask('tests.rename', { folder, path: at('sub'), name: 'shared steps' });
  expect(read('config.yaml')).toBe(
    'flows: ["*", "shared steps/*"] # all\nexecutionOrder: {flowsOrder: ["Sign: in", main]}\n',
  );
  await ask('tests.move', { folder, path: at('shared steps/sign-in.yaml'), into: folder });
  const text = 'name: "Sign: in"\n---\n- runScript: set.js\n';
  expect(await ask('tests.read', { file: at('sign-in.yaml') })).toEqual({
    disk: text,
    draft: { saved: text, text: `${text}- back\n` },
  });
  expect(await entries()).toMatchObject({
    'main.yaml': { errors: 0 },
    'sign-in.yaml': { name: 'Sign: in', usedBy: ['main'], draft: 'edited' },
    'shared steps': { kind: 'folder' },
  });

  await expect(ask('tests.rename', { folder, path: at('sign-in.yaml'), name: 'Main' })).rejects.toThrow(
    'already exists',
  );
  await expect(ask('tests.move', { folder, path: at('main.yaml'), into: at('..') })).rejects.toThrow(
    'is not inside',
  );
  await expect(ask('tests.createFolder', { folder, name: '../out' })).rejects.toThrow('cannot be the name');
});

it('deletes with undo, and never deletes or replaces what the tree does not show', async () => {
  const { ask, folder, at, read } = await suite({
    'a/one.yaml': '- back\n',
    'b/two.yaml': '- back\n',
    'b/data.csv': '1',
  });
  await expect(ask('tests.delete', { folder, path: at('b') })).rejects.toThrow('also contains data.csv');
  const draft = { saved: '- back\n', text: '- home\n' };
  await ask('tests.keepDraft', { file: at('a/one.yaml'), draft });
  const id = await ask('tests.delete', { folder, path: at('a') });
  expect([existsSync(at('a')), await ask('tests.read', { file: at('a/one.yaml') })]).toEqual([
    false,
    { disk: null },
  ]);
  await expect(ask('tests.save', { file: at('a/one.yaml'), text: '', over: '- back\n' })).rejects.toThrow(
    'moved or deleted',
  );

  writeFiles(folder, { 'a/one.yaml': '- new' });
  await expect(ask('tests.undoDelete', { id })).rejects.toThrow('There is a new');
  rmSync(at('a'), { recursive: true });
  await ask('tests.undoDelete', { id });
  expect([read('a/one.yaml'), (await ask('tests.read', { file: at('a/one.yaml') })).draft]).toEqual([
    '- back\n',
    draft,
  ]);
});

it('marks what Run all leaves out, and Run all gives the results of the command line', async () => {
  const check = (value) => `- assertTrue: \${MAESTRO_STAGE == '${value}'}\n`;
  const { ask, folder, at, entries, runAll, cli } = await suite(
    {
      'a.yaml': check('test'),
      'b.yaml': check('live'),
      'slow.yaml': `tags: [slow]\n---\n${check('test')}`,
      'old/c.yaml': check('test'),
      'config.yaml': 'flows: ["**", "!old/*"]\nexcludeTags: slow\n',
    },
    { env: { MAESTRO_STAGE: 'test' } },
  );
  await ask('tests.extract', { folder, file: at('a.yaml'), name: 'Part', text: '- runFlow: b.yaml\n' });
  const outcomes = (results) => results.map(({ name, outcome }) => [name, outcome]);
  const inWindow = outcomes(await runAll());
  expect(inWindow).toEqual([
    ['a', 'passed'],
    ['b', 'failed'],
  ]);
  expect(outcomes(JSON.parse((await cli('test', folder, '-d', SERIAL, '--json')).stdout).results)).toEqual(
    inWindow,
  );
  expect(await entries()).toMatchObject({
    'a.yaml': { excluded: undefined, last: { outcome: 'passed', isOutdated: false } },
    'slow.yaml': { excluded: 'tags' },
    'old/c.yaml': { excluded: 'pattern' },
    'subflows/part.yaml': { excluded: 'pattern', errors: 0 },
  });
});

it('marks the tap that crashed the app as failed, and no line of a text that has changed', async () => {
  const text = `appId: com.example.shop
---
- launchApp
- type: {id: email, text: demo@example.com}
- type: {id: password, text: practice}
- tapOn: Sign in
- tapOn: Add
- tapOn: {id: cart}
- tapOn: Apply code
`;
  const { ask, at, runAll } = await suite({ 'a.yaml': text });
  const [{ id }] = await runAll();
  const { events } = await ask('runs.read', { run: id });
  expect([...lineStatuses(events, at('a.yaml'), text).values()]).toEqual([
    ...Array(6).fill('passed'),
    'failed',
  ]);
  expect(lineStatuses(events, at('a.yaml'), `${text}- back\n`).size).toBe(0);
});
