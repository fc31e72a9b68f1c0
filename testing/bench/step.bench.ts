import { afterAll, beforeAll, describe, it, onTestFinished } from 'vitest';
import { QUIET_MS } from '../../electron/actions/settle';
import { NO_DELAYS, PUBLISHED_DELAYS, startSlowPhone } from '../slow-phone';
import { behindRealAdb } from '../behind-adb';
import { median, rounded, verdict } from './figures';
import { installMobileMcp } from './mobile-mcp';
import { installMobilerun } from './mobilerun';
import { steppers } from './steppers';

const BARE_FLOOR_MS = PUBLISHED_DELAYS.input + PUBLISHED_DELAYS.dump;
const UNEVEN_THOUGHTS_MS = [200, 800, 350, 950, 500, 200, 650];

async function bench(phone) {
  const device = await startSlowPhone(phone);
  onTestFinished(device.close);
  return { device, ...(await behindRealAdb(device.services)) };
}

const rows = [];
const spawns = [];
const row = (measure: string, target: string, result: string, met?: boolean) =>
  rows.push({ measure, target, result, verdict: met === undefined ? '' : verdict(met) });
const ms = (value: number) => `${rounded(value)} ms`;

async function ours(setup, steps: number, thinkMs?) {
  const result = await steppers.tapwarden(setup, steps, thinkMs);
  spawns.push(result.spawns);
  return result;
}

beforeAll(() => Promise.all([installMobileMcp(), installMobilerun()]), 1_200_000);
afterAll(() => {
  const total = spawns.reduce((sum, count) => sum + count, 0);
  row('Processes spawned', 'none', `${total} in ${spawns.length} whole runs`, total === 0);
  console.table(rows);
});

describe('a step', { timeout: 600_000 }, () => {
  it.each([
    [50, 30],
    [200, 12],
    [1000, 8],
  ])('with the Portal at %i ms', async (portalMs, steps) => {
    const setup = await bench({ portalMs });
    const own = median((await ours(setup, steps)).times);
    row(`Portal at ${portalMs} ms: Tapwarden`, '', ms(own));
    for (const [name, stepper, times] of [
      ['mobile-mcp', steppers.mobileMcp, 5],
      ['mobilerun', steppers.mobilerun, 3],
    ]) {
      const theirs = median((await stepper(setup, 6)).times);
      const result = `${ms(theirs)}, ${(theirs / own).toFixed(2)}× ours`;
      if (portalMs === 50) row(`  ${name}`, `${times}× ours`, result, theirs / own >= times);
      else row(`  ${name}`, '', result);
    }
  });

  it('on a bare phone', async () => {
    const setup = await bench({});
    const against = (time: number) => `${ms(time)}, ${(time / BARE_FLOOR_MS).toFixed(2)}×`;
    const even = median((await ours(setup, 8, () => 500)).times);
    row('Bare phone, model at 0.5 s', '1.1× a tap and a dump', against(even), even <= BARE_FLOOR_MS * 1.1);
    let turn = 0;
    const uneven = await ours(setup, 8, () => UNEVEN_THOUGHTS_MS[turn++ % UNEVEN_THOUGHTS_MS.length]);
    row('Bare phone, model at 0.2 to 0.95 s', '', against(median(uneven.times)));
  });

  it('on a phone with no delays', async () => {
    const { times, betweenCalls } = await ours(await bench({ portalMs: 0, delays: NO_DELAYS }), 120);
    const share = median(betweenCalls) - QUIET_MS;
    row('Our own share', 'under 20 ms', ms(share), share < 20);
    row('  with the HTTP exchange with the model', '', ms(median(times) - QUIET_MS));
  });
});
