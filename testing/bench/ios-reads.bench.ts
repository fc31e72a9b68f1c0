import { setTimeout as sleep } from 'node:timers/promises';
import { expect, it } from 'vitest';
import { SHOP } from '../flows';
import { iphoneRig, SHOP_SIGN_IN } from '../webdriver';
import { median, rounded } from './figures';

const DELAYS_MS = { 'GET source': 1000, 'GET screenshot': 150 };
const GOAL =
  'open Shop, type demo@example.com into Email, type practice into Password, press enter, tap Add next to Desk Lamp, tap Cart, type SAVE10 into Promo code, tap Apply code, check that "Total $28.80" is visible';
const FLOW = `${SHOP_SIGN_IN}\n- assertVisible: Desk Lamp\n- tapOn: Desk Lamp\n- tapOn: Add to cart\n- scroll\n- assertVisible: Cart \\(1\\)`;

it.each(['a goal', 'a flow'])('reads the source of an iPhone in %s', { timeout: 300_000 }, async (kind) => {
  const { server, services, run, play, id } = await iphoneRig();
  const readAt = [];
  server.intercept = async ({ route }) => {
    if (route === 'GET source') readAt.push(Date.now());
    await sleep(DELAYS_MS[route] ?? 0);
  };
  const ended = await (kind === 'a goal' ? run(GOAL, { device: id }) : play(SHOP, FLOW));
  const { events } = await services.runs.read(ended.id);
  // A step lasts from its proposal to the next one.
  const starts = events.flatMap(({ type, at }) => (type === 'proposed' ? Date.parse(at) : []));
  const reads = starts.map(
    (from, step) => readAt.filter((at) => at >= from && at < (starts[step + 1] ?? Infinity)).length,
  );
  const seconds = median(starts.slice(1).map((at, step) => (at - starts[step]) / 1000));
  console.log(`${kind}: reads in each step ${reads.join(' ')}, median step ${rounded(seconds)} s`);
  expect(ended.outcome).toBe('passed');
  expect(Math.max(...reads)).toBeLessThanOrEqual(2);
});
