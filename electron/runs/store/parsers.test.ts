import fc from 'fast-check';
import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, it } from 'vitest';
import { foldRun } from '#shared/runs/fold';
import { damaged, damagedBytes, forAll, unlessRefused } from '../../../testing/fuzz';
import { root } from '../../../testing/requirements';
import { tempFolder } from '../../../testing/rig';
import { beginRun, emptyCore, exported, signal } from '../../../testing/written-run';
import { importRun } from '../archive/unpack';
import { parseLog, withStatus } from './log-parser';

const log = readFileSync(
  path.join(root, 'testing/fixtures/format-1/runs/20261225-173340-f82679/events.jsonl'),
  'utf8',
);
const lines = log.trimEnd().split('\n');
const { events } = parseLog(log, 'a');

it('a log that is cut anywhere gives exactly its whole events', () =>
  forAll(
    fc.noBias(fc.integer({ min: lines[0].length, max: log.length })),
    (length) => {
      const whole = (log.slice(0, length) + (log[length] === '\n' ? '\n' : '')).split('\n').length - 1;
      expect(parseLog(log.slice(0, length), 'a')).toEqual({
        events: events.slice(0, whole),
        damagedLines: 0,
      });
    },
    50,
  ));

it('a log with damaged, lost or shuffled lines gives a run or a refusal', () => {
  const shuffled = fc.shuffledSubarray(lines.slice(1)).map((rest) => [lines[0], ...rest, ''].join('\n'));
  return forAll(fc.oneof(damaged(log), shuffled), async (text) => {
    const read = await unlessRefused(() => withStatus(parseLog(text, 'a'), false));
    if (read) expect(foldRun(read).start).toEqual(read.events[0]);
  });
});

it('a damaged zip is refused, or gives the very events that were packed', async () => {
  const [ours, theirs] = [emptyCore(), emptyCore()];
  const run = await beginRun(ours);
  await run.step({ log: [{ text: 'saved' }] });
  const id = await run.end();
  const packed = (await ours.runs.read(id)).events;
  const file = path.join(tempFolder(), 'given.zip');
  await forAll(
    damagedBytes(readFileSync((await exported(ours, id, 'zip')).file)),
    async (bytes) => {
      writeFileSync(file, bytes);
      const imported = await unlessRefused(() => importRun(theirs, file, signal));
      if (imported) expect((await theirs.runs.read(imported.id)).events).toEqual(packed);
    },
    50,
  );
});
