import { createCanvas } from '@napi-rs/canvas';
import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, it } from 'vitest';
import { type AccessibilityFinding, auditedScreensOf } from '#shared/accessibility/findings';
import { align } from '#shared/align';
import { formatVerdict, remarksOn } from '#shared/compare/describe';
import { firstDifference } from '#shared/compare/rows';
import { treeDifferences } from '#shared/compare/screens';
import { foldRun } from '#shared/runs/fold';
import { elementChanges, formatElementChange } from '#shared/screen/difference';
import { rig, tempFolder } from '../../../testing/rig';
import { button, label, node, screenOf } from '../../../testing/screens';
import { createServices } from '../../services/services';
import type { RunStore } from '../store/run-store';
import { compareRuns } from './compare';
import { audit } from './findings';

function picture(...marks) {
  const canvas = createCanvas(270, 600);
  const context = canvas.getContext('2d');
  context.fillStyle = '#fff';
  context.fillRect(0, 0, 270, 600);
  context.fillStyle = '#000';
  for (const mark of marks) context.fillRect(...(mark as [number, number, number, number]));
  return canvas.toBuffer('image/png');
}

/** Saves runs from steps such as `{ words, screen, image, rejected, crash }`. */
function bench() {
  const { runs } = createServices({ TAPWARDEN_HOME: tempFolder() });
  async function save(steps, outcome = 'passed') {
    const device = { id: 'x', name: 'X', simulated: true };
    const writer = await runs.create({ kind: 'manual', goal: 'g', device }, () => undefined);
    for (const each of steps) {
      const {
        words,
        screen = screenOf(),
        image,
        rejected,
        crash,
      } = typeof each === 'string' ? { words: each } : each;
      const step = writer.nextStep();
      const action = { action: words.split(' ')[0].toLowerCase() };
      const target = { bounds: [0, 0, 9, 9] };
      await writer.record({
        type: 'proposed',
        step,
        by: 'planner',
        action,
        words,
        target,
        needsDecision: false,
      });
      await writer.record({ type: 'decided', step, approved: !rejected, by: 'person' });
      if (rejected) continue;
      await writer.record({ type: 'action_started', step });
      await writer.record({ type: 'action_finished', step, ok: true, message: '' });
      await writer.recordFrame({ screen, image });
      if (crash)
        await writer.record({
          type: 'crashed',
          step,
          crash: { kind: 'native', app: 'a', headline: crash, stack: '' },
        });
    }
    if (outcome) await writer.end({ outcome, reason: '' });
    return writer;
  }
  async function compare(ours, theirs, outcome?) {
    const [first, second] = [await save(ours), await save(theirs, outcome)];
    const { a, b, rows } = await compareRuns(runs, [first.id, second.id]);
    if (outcome === null) await second.end({ outcome: 'stopped', reason: '' });
    return {
      first: firstDifference(rows),
      kinds: rows.map(({ differences }) => differences.join()),
      said: [formatVerdict(rows), ...remarksOn(a, b, rows)].join(' '),
    };
  }
  return { runs, save, compare };
}

it('aligns steps by what was done to what', async () => {
  const { compare } = bench();
  const [one, two, three] = ['Tap "One"', 'Tap "Two"', 'Tap "Three"'];
  expect(await compare([one, three], [one, two, three])).toMatchObject({
    first: 2,
    kinds: ['', 'extra', '', ''],
  });
  expect(await compare([one], [one, two])).toMatchObject({ first: 2 });
  expect(await compare([one, two], [one, 'Go back'])).toMatchObject({ first: 2, kinds: ['', 'action', ''] });
  expect(
    await compare(
      [one, 'Tap button 4'],
      [{ words: two, rejected: true }, 'Tap 5,70 on "One"', 'Tap button 9'],
    ),
  ).toMatchObject({ first: null, kinds: ['', '', '', ''] });
  expect(await compare([one], [one], 'failed')).toMatchObject({ first: 1, kinds: ['', 'outcome'] });
  expect(await compare([], [])).toMatchObject({ first: null });
  expect((await compare([one, two], [one], null)).said).toMatch(
    /^No differences so far\. B is still running/,
  );
  const crash = (address) => [{ words: one, crash: `SIGSEGV at ${address}` }];
  expect(await compare([one], crash('0x1f'))).toMatchObject({ first: 1, kinds: ['crash', ''] });
  expect(await compare(crash('0xab30'), crash('0x1f'))).toMatchObject({ first: null });
});

it('sees other pixels, but not the clock or a cursor, and says what it could not compare', async () => {
  const { compare } = bench();
  const field = node('EditText', [40, 400, 1000, 520], { focused: true });
  const clock = (text) => node('TextView', [40, 20, 200, 80], { text, package: 'com.android.systemui' });
  const step = (time, image) => [{ words: 'Tap "A"', screen: screenOf(clock(time), field), image }];
  const plain = step('9:41', picture());
  expect((await compare(plain, step('10:02', picture([10, 5, 30, 15], [50, 105, 2, 20])))).said).toBe(
    'No differences.',
  );
  expect((await compare(plain, step('9:41', picture([50, 300, 6, 6])))).kinds).toEqual(['pixels', 'pixels']);
  expect((await compare(plain, step('9:41', picture([20, 105, 150, 20])))).first).toBe(1);
  for (const image of [undefined, Buffer.from('This is not a picture of anything at all')])
    expect((await compare(plain, step('9:41', image))).said).toMatch(
      /^No differences\. Pixels were not compared at 1 step/,
    );
});

it('lists changed elements, and forgives a taller screen its longer list', () => {
  const toggle = (checked) =>
    node('Switch', [40, 900, 500, 1000], { text: 'Wi-Fi', checkable: true, checked });
  const before = screenOf(label('Total $5', 200), button('Pay', 500), toggle(false));
  const after = screenOf(label('Total $7', 200), toggle(true), label('Saved', 1200));
  expect(elementChanges(before, after).map(formatElementChange)).toEqual([
    '~ text "Total $5" → text "Total $7"',
    '- button "Pay"',
    '~ switch "Wi-Fi" off → switch "Wi-Fi" on',
    '+ text "Saved"',
  ]);
  const list = (...names) =>
    screenOf(
      node('ListView', [0, 0, 1080, 2000], {}, ...names.map((name, at) => button(name, 200 + at * 100))),
    );
  expect(treeDifferences(list('a'), list('a', 'b'))).toHaveLength(1);
  expect(treeDifferences(list('a'), { ...list('a', 'b'), height: 2600 })).toEqual([]);
  expect(treeDifferences(list('b'), { ...list('a', 'b'), height: 2600 })).toHaveLength(1);
});

it('aligns long lists that differ a great deal, losing nothing', () => {
  const long = Array.from({ length: 1000 }, (_, at) => `k${at % 7}`);
  const short = long.slice(0, 100);
  const pairs = align(long, short, [String]);
  expect(pairs.map(([ours]) => ours)).toEqual(long);
  expect(pairs.flatMap(([, theirs]) => theirs ?? [])).toEqual(short);
});

it('reports a finding once, where it was first seen, and skips a damaged tree', async () => {
  const { runs, save } = bench();
  const page = (top) => screenOf(button('', top, { 'resource-id': 'a:id/star' }));
  const { id, folder } = await save(
    [300, 400, 500].map((top) => ({ words: 'Scroll down', screen: page(top) })),
  );
  const [first, ...others] = await findingsOf(runs, id);
  expect([first.step, first.bounds, others]).toEqual([1, [[40, 300, 500, 400]], []]);
  writeFileSync(path.join(folder, first.frame.tree), '{');
  expect(await findingsOf(runs, id)).toMatchObject([{ step: 2 }]);
});

it('compares real runs from the command line', async () => {
  const { run, cli } = await rig();
  const goal = 'open Settings, tap Display, go home';
  const [one, two] = [await run(goal), await run(goal)];
  const checked = await run(goal, { expect: ['Settings'] });
  const compare = async (a, b) => JSON.parse((await cli('runs', 'compare', a.id, b.id, '--json')).stdout);
  expect(await compare(one, two)).toMatchObject({ firstDifference: null, remarks: [] });
  expect((await compare(one, checked)).summary).toMatch(/^First difference after step \d: the checks differ/);
});

async function findingsOf(runs: RunStore, id: string): Promise<AccessibilityFinding[]> {
  const run = foldRun(await runs.read(id));
  return (await audit(runs, id, auditedScreensOf(run), run.system?.density)).findings;
}
