import { expect, it } from 'vitest';
import { findCurrent, fingerprint, pageKey } from '#shared/screen/current';
import { findByText } from '#shared/screen/find';
import { selectorsFor } from '#shared/selectors/selector-generator';
import { screenText } from '#shared/screen/text';
import { touchPoint } from '#shared/screen/touch-point';
import { matchesOf } from '#shared/selectors/match';
import { resolveTarget } from '../../electron/actions/target';
import { formatChanges } from '../../electron/agent/planners/model/changes';
import { screenOfDump } from '../../electron/devices/android/hierarchy/dump-parser';
import { readDump, readPortalTree } from '../../electron/devices/android/hierarchy/parse-tree';
import { maskScreen } from '../../electron/masking/screens';
import { Policy } from '../../electron/session/policy/policy';
import { Secrets } from '../../electron/storage/secrets';
import { nextTurn } from '../../electron/system/next-turn';
import { asDump, asPortalState, HEIGHT, shapes, WIDTH } from '../large-trees';
import { median, rounded, verdict } from './figures';

const [SMALL, LARGE] = [500, 5000];
const [READ_TIMEOUT_MS, MAX_BLOCK_MS] = [250, 50];
/** Ten times the nodes: linear work grows 10×, and quadratic work 100×. */
const MAX_GROWTH = 20;
/** For work of a few milliseconds, where one collection of garbage doubles the ratio: midway between the two. */
const QUADRATIC_GROWTH = 32;
/** Below this, growth is noise. */
const NEGLIGIBLE_MS = 5;
const ROUNDS = 7;

const fromPortal = async (bytes) =>
  screenOfDump({
    nodes: await readPortalTree(bytes.toString()),
    rotation: 0,
    width: WIDTH,
    height: HEIGHT,
  });
const backends = {
  uiautomator: { write: asDump, read: async (bytes) => screenOfDump(await readDump(bytes)) },
  Portal: {
    write: (tree) => JSON.stringify({ status: 'success', result: asPortalState(tree) }),
    read: fromPortal,
  },
};

/** `block` is the longest time between two turns of the event loop. */
async function timed(work) {
  const began = performance.now();
  let [last, block, turn] = [began, 0, undefined];
  const toggleSelected = () => {
    block = Math.max(block, performance.now() - last);
    last = performance.now();
    turn = setImmediate(toggleSelected);
  };
  toggleSelected();
  await work();
  toggleSelected();
  const ms = performance.now() - began;
  clearImmediate(turn);
  return { ms, block };
}

async function measured(work) {
  const rounds = [];
  for (let round = 0; round < ROUNDS; round++) rounds.push(await timed(work));
  const [times, blocks] = ['ms', 'block'].map((key) => rounds.map((round) => round[key]));
  return { ms: median(times), slowest: Math.max(...times), block: Math.max(...blocks) };
}

// The secret is on every screen, so that its elements are built twice.
const secrets = new Secrets({ TAPWARDEN_SECRET_WORD: 'More' }, undefined);

async function forTheModel(read) {
  // As the screen reader does.
  if (read.nodes.length > 1000) await nextTurn();
  const screen = maskScreen(read, secrets);
  return { ...screen, fingerprint: fingerprint(screen), text: screenText(screen) };
}

it('a tree of 5,000 nodes, from bytes to the text for the model', async () => {
  const rows = [];
  for (const [route, { write, read: parse }] of Object.entries(backends)) {
    const read = async (bytes) => forTheModel(await parse(bytes));
    for (const [shape, make] of Object.entries(shapes)) {
      const [few, many] = [SMALL, LARGE].map((size) => Buffer.from(write(make(size))));
      // Making the input leaves garbage, which is not the reader's to clear.
      const { nodes, elements } = await read(many);
      expect(Math.abs(nodes.length - LARGE)).toBeLessThan(10);
      const [large, small] = [await measured(() => read(many)), await measured(() => read(few))];
      const growth = large.ms / small.ms;
      rows.push({
        route,
        shape,
        MB: rounded(many.length / 1e6),
        elements: elements.length,
        'ms at 500': rounded(small.ms),
        'ms at 5,000': rounded(large.ms),
        slowest: rounded(large.slowest),
        growth: rounded(growth),
        'longest block': rounded(large.block),
        target: verdict(large.slowest < READ_TIMEOUT_MS && large.block < MAX_BLOCK_MS && growth < MAX_GROWTH),
      });
    }
  }
  console.log(`Targets: under ${READ_TIMEOUT_MS} ms, no block of ${MAX_BLOCK_MS} ms, growth of about 10×`);
  console.table(rows);
  expect(rows.filter(({ target }) => target !== 'met')).toEqual([]);
}, 120_000);

const policy = new Policy({ rules: [{ effect: 'deny', label: 'Erase all' }], builtInRules: {} });
const uses = {
  fingerprint: ({ screen }) => fingerprint(screen) + pageKey(screen),
  screenText: ({ screen }) => screenText(screen),
  findCurrent: ({ twin, screen, again }) => findCurrent(twin, screen, again),
  maskScreen: ({ screen }) => maskScreen(screen, secrets),
  formatChanges: ({ screen, again }) => formatChanges(screen, again),
  // Enter may press any control, so all of them are judged.
  policy: ({ screen }) => policy.judge({ action: 'enter' }, {}, screen, 'planner'),
  'JSON for the journal': ({ screen }) => JSON.stringify(screen),
  findByText: ({ screen }) => findByText(screen, 'More'),
  resolveTarget: ({ twin, screen }) => resolveTarget({ action: 'tap', index: twin.index }, screen),
  touchPoint: ({ twin, screen }) => touchPoint(twin, screen),
  selectorsFor: ({ twin, screen }) => selectorsFor(twin, screen),
  "a flow's selector": ({ screen }) => matchesOf({ text: 'More', childOf: { index: 0 } }, screen),
};

it('what a step does with such a screen grows no faster than the tree', async () => {
  const table = Object.fromEntries(Object.keys(uses).map((use) => [use, {}]));
  const missed = new Set();
  for (const [shape, make] of Object.entries(shapes)) {
    const scenes = [];
    for (const size of [SMALL, LARGE]) {
      const screen = await backends.uiautomator.read(Buffer.from(asDump(make(size))));
      const twin = screen.elements.find(({ label }) => label === 'More');
      scenes.push({ screen, twin, again: structuredClone(screen) });
    }
    for (const [use, work] of Object.entries(uses)) {
      const [large, small] = [await measured(() => work(scenes[1])), await measured(() => work(scenes[0]))];
      const growth = large.ms / small.ms;
      table[use][shape] = `${rounded(large.ms)} ms, ${Math.round(growth)}×`;
      if (large.ms >= MAX_BLOCK_MS || (large.ms > NEGLIGIBLE_MS && growth > QUADRATIC_GROWTH))
        missed.add(use);
      table[use].target = verdict(!missed.has(use));
    }
  }
  console.log(`At 5,000 nodes, and against 500. Targets: under ${MAX_BLOCK_MS} ms, nothing quadratic`);
  console.table(table);
  expect([...missed]).toEqual([]);
}, 120_000);
