import { createCanvas, loadImage } from '@napi-rs/canvas';
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { buffer } from 'node:stream/consumers';
import { expect, it } from 'vitest';
import { ZipFile } from 'yazl';
import { foldRun } from '#shared/runs/fold';
import { everythingIn, tempFolder } from '../../../testing/rig';
import { button, screenOf } from '../../../testing/screens';
import { beginRun, emptyCore, exported, plainPng, signal } from '../../../testing/written-run';
import { exportRun } from '../../services/exports';
import { acceptRepair } from '../../services/saved-flows';
import { writeOutput } from '../../system/output-file';
import { annotate, readAnnotations } from '../store/annotations';
import { importRun } from './unpack';

const hashOf = (bytes) => createHash('sha256').update(bytes).digest('hex');
const filesIn = (folder) => readdirSync(folder).map((name) => [name, readFileSync(path.join(folder, name))]);

async function zipOf(entries, tamper = (bytes) => bytes) {
  const zip = new ZipFile();
  for (const [name, content, options] of entries) zip.addBuffer(Buffer.from(content), name, options);
  zip.end();
  const file = path.join(tempFolder(), 'given.zip');
  writeFileSync(file, tamper(await buffer(zip.outputStream)));
  return file;
}

async function captureFrames({ writer }) {
  const file = `${hashOf('video')}.mp4`;
  writeFileSync(path.join(writer.folder, file), 'video');
  await writer.record({ type: 'filmed', file, from: new Date().toISOString(), ms: 1 });
}

it('carries a run to another data folder, once, and never over another', async () => {
  const [ours, theirs] = [emptyCore(), emptyCore()];
  const run = await beginRun(ours);
  await run.step({ log: [{ text: 'saved' }] });
  const early = await exported(ours, run.id, 'zip');
  await new Promise((resolve) => setTimeout(resolve, 5));
  await captureFrames(run);
  const id = await run.end();
  await annotate(run.writer.folder, { title: 'Saving', notes: { 1: 'Slow' } });
  writeFileSync(path.join(run.writer.folder, 'private.txt'), 'not named by the log');
  const { file, warnings } = await exported(ours, id, 'zip');

  expect(warnings).toEqual([]);
  expect(await importRun(theirs, file, signal)).toEqual({ id, isNew: true, warnings: [] });
  const folder = theirs.runs.folderOf(id);
  expect(await theirs.runs.read(id)).toEqual(await ours.runs.read(id));
  const hashed = (files) => files.filter(([name]) => /^[\da-f]{64}\./.test(name));
  expect(hashed(filesIn(folder))).toEqual(hashed(filesIn(run.writer.folder)));
  expect(existsSync(path.join(folder, 'private.txt'))).toBe(false);
  expect(await readAnnotations(folder)).toMatchObject({
    title: 'Saving',
    notes: { 1: 'Slow' },
    importedAt: expect.any(String),
  });

  await annotate(folder, { title: 'Mine now' });
  for (const again of [file, early.file])
    expect(await importRun(theirs, again, signal)).toMatchObject({ id, isNew: false });
  expect((await readAnnotations(folder)).title).toBe('Mine now');

  const third = emptyCore();
  await importRun(third, early.file, signal);
  expect(foldRun(await third.runs.read(id)).ending.reason).toMatch(/while it was still running/);
  const whole = await importRun(third, file, signal);
  expect(foldRun(await third.runs.read(whole.id))).toMatchObject({
    start: { id: whole.id },
    ending: { outcome: 'passed' },
  });
  expect(await importRun(third, file, signal)).toMatchObject({ id: whole.id, isNew: false });
  expect(await third.runs.list()).toHaveLength(2);
});

it('imports a zip that was packed again, and refuses a bad one without a trace', async () => {
  const ours = emptyCore();
  const run = await beginRun(ours);
  await run.step();
  const id = await run.end();
  const good = filesIn(run.writer.folder).filter(([name]) => /^[\da-f]{64}\.|^events/.test(name));
  const log = readFileSync(path.join(run.writer.folder, 'events.jsonl'), 'utf8');
  const [png] = good.find(([name]) => name.endsWith('.png'));
  const withFile = (name, content, options?) => [
    ...good.filter(([other]) => other !== name),
    [name, content, options],
  ];
  const withLog = (text) => withFile('events.jsonl', text);
  const swap = (from, to) => (bytes) => Buffer.from(bytes.toString('latin1').replaceAll(from, to), 'latin1');
  const claim = (size) => (bytes) => {
    for (let at = 0; (at = bytes.indexOf('PK\x01\x02', at + 1)) > 0;) bytes.writeUInt32LE(size, at + 24);
    return bytes;
  };
  const vast = Buffer.from(plainPng());
  vast.writeUInt32BE(60_000, 16);
  const vastName = `${hashOf(vast)}.png`;
  const deep = `${'['.repeat(40)}${']'.repeat(40)}`;
  const many = Array.from({ length: 140 }, (_, at) => [`${at}.txt`, 'x']);

  const bad = [
    [/invalid relative path/, withFile('xx/escaped', 'x'), swap('xx/escaped', '../escaped')],
    [/invalid relative path/, withFile('xx/escaped', 'x'), swap('xx/escaped', '..\\escaped')],
    [/absolute path/, withFile('xx/escaped', 'x'), swap('xx/escaped', 'C:/escaped')],
    [/link or a device/, withFile(png, 'target', { mode: 0o120777 })],
    [/twice/, [...good, good[0]]],
    [/more than one run/, withFile('other/events.jsonl', log)],
    [/no events.jsonl/, [['photo.png', 'x']]],
    [/not a zip/, good, (bytes) => bytes.subarray(0, 200)],
    [/changed or damaged/, withFile(png, plainPng('#000'))],
    [/is damaged/, withFile('events.jsonl', log, { compress: false }), swap('Save it', 'Save us')],
    [/too many bytes/, withLog(log + ' '.repeat(1e6)), claim(5000)],
    [/more than 32.0 MB/, good, claim(33e6)],
    [/more than 4000.0 MB/, [...good, ...many], claim(30e6)],
    [/more than 200000 lines/, withLog(log + 'x\n'.repeat(200_000))],
    [/nests more than/, withLog(log.replace('"index":1', `"index":${deep}`))],
    [/pixels a side/, [...withLog(log.replaceAll(png, vastName)), [vastName, vast]]],
    [/not a valid name for a run/, withLog(log.replace(id, 'NUL'))],
    [/does not begin/, withLog(log.replace(id, '../outside'))],
    [/notes cannot be read/, withFile('annotations.json', '{"tags":7}')],
  ];
  const theirs = emptyCore();
  for (const [message, entries, tamper] of bad)
    await expect(
      importRun(theirs, await zipOf(entries, tamper), signal),
      String(message),
    ).rejects.toMatchObject({
      code: 'INVALID_ARCHIVE',
      message: expect.stringMatching(message),
    });
  await expect(
    importRun(theirs, await zipOf(withLog(log.replace('"format":1', '"format":9'))), signal),
  ).rejects.toMatchObject({
    code: 'RUN_TOO_NEW',
    message: expect.stringContaining('format 9'),
  });
  expect(readdirSync(theirs.home)).toEqual([]);

  const repacked = [
    ...good.flatMap(([name, content]) => [
      [`my run/${name}`, content],
      [`__MACOSX/my run/._${name}`, 'x'],
    ]),
    ['my run/.DS_Store', 'x'],
  ];
  expect(await importRun(theirs, await zipOf(repacked), signal)).toEqual({ id, isNew: true, warnings: [] });
  const other = emptyCore();
  const lacking = [...good.filter(([name]) => name !== png), ['CON', 'x']];
  expect((await importRun(other, await zipOf(lacking), signal)).warnings).toEqual([
    'The zip lacks 1 file of this run. The rest opens.',
    'Left out: 1 file that the run does not name.',
  ]);
  expect(readdirSync(other.runs.folderOf(id))).not.toContain('CON');
});

it('keeps a secret that became known later, and the host’s folders, out of every format', async () => {
  const [ours, theirs] = [emptyCore(), emptyCore()];
  const [secret, flows] = ['hunter2-xyzzy', tempFolder()];
  const flow = path.join(flows, 'buy.yaml');
  writeFileSync(flow, 'old\n');
  const frame = { screen: screenOf(button(`Hello ${secret}`, 300)), image: plainPng() };
  const run = await beginRun(ours, { kind: 'flow', goal: `Use ${secret}`, file: flow }, frame);
  const { writer } = run;
  const [prompt, image] = [
    await writer.attach([{ content: secret }]),
    await writer.attachJpeg(Buffer.from(secret)),
  ];
  await writer.record({ type: 'model_replied', prompt, image, reply: secret, ms: 1 });
  await run.step({
    proposed: { words: `Type "${secret}"` },
    finished: { message: `Saved ${path.join(ours.home, 'files', 'a.png')}` },
    log: [{ text: secret }],
  });
  await writer.record({
    type: 'crashed',
    step: 1,
    crash: { kind: 'java', app: 'a.b', headline: secret, stack: secret },
  });
  await writer.record({
    type: 'repair_proposed',
    repair: { file: flow, line: 1, before: ['old'], after: ['new'], reason: '' },
  });
  await captureFrames(run);
  const id = await run.end('failed', `${flow}:3: It broke.`);
  await annotate(writer.folder, { title: secret, tags: [secret], notes: { 1: `It is ${secret}` } });

  // The second would break the log's own words, if they were searched too.
  const later = emptyCore({
    TAPWARDEN_HOME: ours.home,
    TAPWARDEN_SECRET_WORD: secret,
    TAPWARDEN_SECRET_SHORT: 'ed',
  });
  const zip = await exported(later, id, 'zip');
  expect(zip.warnings).toEqual([expect.stringContaining('the video')]);
  expect((await importRun(theirs, zip.file, signal)).warnings).toEqual([]);
  const reports = await Promise.all(['html', 'markdown'].map((format) => exported(later, id, format)));
  const texts = reports.map(({ file }) => readFileSync(file, 'utf8'));
  for (const text of [...texts, Buffer.from(everythingIn(theirs.home), 'latin1').toString()]) {
    expect(text).toContain('${secret.WORD}');
    expect(text).toContain('buy.yaml');
    for (const hidden of [secret, path.basename(flows), path.basename(ours.home)])
      expect(text).not.toContain(hidden);
  }

  const log = await theirs.runs.read(id);
  expect(log).toMatchObject({ damagedLines: 0 });
  const { image: sent } = await theirs.runs.frame(id, foldRun(log).lastFrame);
  for (const picture of [sent, Buffer.from(/webp;base64,([^)]+)/.exec(texts[0])[1], 'base64')]) {
    const context = createCanvas(108, 240).getContext('2d');
    context.drawImage(await loadImage(picture), 0, 0);
    expect([35, 200].map((y) => context.getImageData(25, y, 1, 1).data[0] < 100)).toEqual([true, false]);
  }

  const asItIs = await zipOf(filesIn(writer.folder));
  const third = emptyCore();
  await importRun(third, asItIs, signal);
  await expect(acceptRepair(third, id)).rejects.toThrow(/was imported/);
  expect(readFileSync(flow, 'utf8')).toBe('old\n');
});

it('exports what is left of a damaged run, and leaves no half file', async () => {
  const services = emptyCore();
  const run = await beginRun(services);
  await run.step({ log: [{ text: 'saved' }] });
  const id = await run.end();
  for (const [name] of filesIn(run.writer.folder))
    if (name.endsWith('.png')) writeFileSync(path.join(run.writer.folder, name), 'broken');
    else if (/^[\da-f]{64}\.json$/.test(name)) rmSync(path.join(run.writer.folder, name));
  for (const format of ['html', 'zip'])
    expect((await exported(services, id, format)).warnings).toEqual([
      expect.stringContaining('missing or damaged'),
    ]);

  const folder = tempFolder();
  const file = path.join(folder, 'report');
  writeFileSync(file, 'mine');
  mkdirSync(path.join(folder, 'inner'));
  await expect(exportRun(services, id, { format: 'zip', file }, signal)).rejects.toMatchObject({
    code: 'FILE_CHANGED',
  });
  await expect(
    exportRun(services, id, { format: 'zip', file: path.join(folder, 'inner'), replace: true }, signal),
  ).rejects.toThrow(/not a plain file/);
  const failing = async (draft) => {
    writeFileSync(draft, 'half');
    throw new Error('The disk is full.');
  };
  await expect(writeOutput(file, { replace: true }, failing)).rejects.toThrow('full');
  expect([readdirSync(folder).sort(), readFileSync(file, 'utf8')]).toEqual([['inner', 'report'], 'mine']);
  await expect(exportRun(services, id, { format: 'markdown', file, replace: true }, signal)).rejects.toThrow(
    'another type',
  );
  writeFileSync(file, '# Mine');
  await exportRun(services, id, { format: 'markdown', file, replace: true }, signal);
  expect(readFileSync(file, 'utf8')).toMatch(/^# Save it/);
});

it('removes what a killed import left, and not what another is unpacking', async () => {
  const services = emptyCore();
  const { file } = await exported(services, await (await beginRun(services)).end(), 'zip');
  for (const name of ['importing-old', 'importing-now']) mkdirSync(path.join(services.home, name));
  utimesSync(path.join(services.home, 'importing-old'), 0, 0);
  await importRun(services, file, signal);
  expect(readdirSync(services.home).filter((name) => name.startsWith('importing'))).toEqual([
    'importing-now',
  ]);
});

it('merges the notes, tags and missing screenshots of a zip into the run that is here', async () => {
  const [ours, theirs] = [emptyCore(), emptyCore()];
  const run = await beginRun(ours);
  await run.step();
  await run.step();
  const id = await run.end();
  await annotate(run.writer.folder, { tags: ['old'], notes: { 1: 'Slow', 2: 'Odd' } });
  await importRun(theirs, (await exported(ours, id, 'zip')).file, signal);
  const folder = theirs.runs.folderOf(id);
  const png = readdirSync(folder).find((name) => name.endsWith('.png'));
  rmSync(path.join(folder, png));
  await annotate(folder, { notes: { 2: 'Mine' } });
  await annotate(run.writer.folder, {
    title: 'Named',
    tags: ['new'],
    notes: { 1: 'Slow, very', 'check-1': 'Why?' },
  });

  const { file } = await exported(ours, id, 'zip');
  expect((await importRun(theirs, file, signal)).added).toEqual({ titles: 1, tags: 1, notes: 3, files: 1 });
  expect((await importRun(theirs, file, signal)).added).toEqual({ titles: 0, tags: 0, notes: 0, files: 0 });
  expect(existsSync(path.join(folder, png))).toBe(true);
  expect(await readAnnotations(folder)).toMatchObject({
    title: 'Named',
    tags: ['old', 'new'],
    notes: { 1: 'Slow, very', 2: 'Mine\nOdd', 'check-1': 'Why?' },
  });
});
