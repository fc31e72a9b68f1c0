import { readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, it } from 'vitest';
import { parseAction } from '#shared/actions/parse';
import { flowRig } from '../../testing/flows';
import { rig } from '../../testing/rig';

const down = (pointer, x, y = 1200) => ({ action: 'down', pointer, x, y });
const move = (pointer, x, duration_ms = 200) => ({ action: 'move', pointer, x, y: 1200, duration_ms });
const up = (pointer) => ({ action: 'up', pointer });
const PINCH = [down(0, 200), down(1, 880), move(0, 500), move(1, 580), up(0), up(1)];
const composite = (steps) => ({ action: 'composite', steps });

it('a pinch reaches the phone as two pointers that move together, and replays from its flow', async () => {
  const { run, device, cli, home, playFile } = await flowRig({
    replies: [composite(PINCH), { action: 'done' }],
  });
  device.withScrcpy();
  const asked = [];
  const decide = async ({ words }) => ({ approved: asked.push(words) > 0 });
  const { id } = await run('Zoom out', { ask: 'risky', decide });
  expect(asked).toEqual([
    expect.stringMatching(/^Do 6 steps: down at 200,1200; pointer 1 down at 880,1200; to 500/),
  ]);

  const both = device.fingers
    .filter(({ down }) => down[0] && down[1])
    .map(({ down }) => [down[0].x, down[1].x]);
  expect([both[0], both.at(-1)]).toEqual([
    [200, 880],
    [500, 580],
  ]);
  // Neither has waited for the other to arrive.
  expect(
    device.fingers
      .filter(({ event }) => event === 'move')
      .slice(0, 2)
      .map(({ pointer }) => pointer),
  ).toEqual([0, 1]);
  expect([device.fingers.at(-1).down, device.touches]).toEqual([{}, []]);

  const file = path.join(home, 'pinch.yaml');
  await cli('runs', 'export', id, '--format', 'flow', '--out', file);
  device.fingers.length = 0;
  expect((await playFile(file)).outcome).toBe('passed');
  expect(device.fingers.some(({ down }) => down[0]?.x === 500 && down[1]?.x === 580)).toBe(true);
});

it('without scrcpy and the helper, one pointer draws a path, and two are refused before anything is sent', async () => {
  const { hand, device, cli } = await rig();
  device.withoutHelper();
  device.open('com.android.contacts');
  expect((await (await hand()).act(composite(PINCH))).error.code).toBe('NOT_SUPPORTED');
  expect(device.inputs()).toEqual([]);
  const steps = [down(0, 500, 1500), move(0, 500, 50), up(0), { action: 'screenshot' }];
  const { stdout } = await cli('composite', JSON.stringify(steps), '--json');
  expect(device.page().scroll).toBe(300);
  expect(readFileSync(JSON.parse(stdout).paths[0], 'latin1')).toMatch(/^.PNG/);
});

it('a step that fails lets go of the pointer, which is then no tap', async () => {
  const { hand, device } = await rig();
  device.answer(/^input motionevent MOVE/, 'java.lang.IllegalStateException: no');
  await expect((await hand()).act(composite([down(0, 200), move(0, 201), up(0)]))).rejects.toThrow(
    'After 1 step',
  );
  expect([device.fingers.at(-1), device.touches]).toEqual([{ event: 'cancel', pointer: 0, down: {} }, []]);
});

it('a rule that denies a control holds for a step on a later page', async () => {
  const { hand, device } = await rig({ settings: { rules: [{ effect: 'deny', label: 'Edit' }] } });
  device.open('com.android.contacts');
  const steps = [
    { action: 'tap', x: 540, y: 755 },
    { action: 'tap', x: 960, y: 205 },
  ];
  expect((await (await hand()).act(composite(steps))).error.code).toBe('DENIED');
  expect([device.touches.length, device.page().page]).toEqual([1, 'details']);
});

it('types no secret, and keeps none that it was given', async () => {
  const replies = [composite([{ action: 'type', text: 'my hunter-22' }]), { action: 'done' }];
  const { run, device } = await rig({ replies, env: { TAPWARDEN_SECRET_PW: 'hunter-22' } });
  const { events } = await run('Type');
  const own = events.filter(({ type }) => type !== 'model_replied');
  expect(own).toContainEqual(expect.objectContaining({ code: 'TEXT_UNSUPPORTED' }));
  expect([JSON.stringify(own).includes('hunter-22'), device.inputs()]).toEqual([false, []]);
});

it.each([
  [[move(0, 5)], 'pointer 0 is not down'],
  [[down(0, 5), down(0, 6)], 'already down'],
  [[down(1, 5)], 'must come up'],
  [[down(0, 5), { action: 'tap', x: 1, y: 1 }, up(0)], 'taps while a pointer is down'],
  [Array(2).fill({ action: 'wait', duration_ms: 40_000 }), 'may take 60'],
  [Array(101).fill({ action: 'press', key: 'a' }), '100'],
  [Array(11).fill({ action: 'screenshot' }), 'at most 10 screenshots'],
  [[{ action: 'shell', command: 'id' }], 'steps.0'],
  ['[{', 'not JSON'],
])('%j is refused as it is read', (steps, words) => {
  expect(() => parseAction(composite(steps))).toThrow(words);
});
