import { afterAll, describe, it, onTestFinished } from 'vitest';
import { QUIET_MS } from '../../electron/session/screen/settle';
import { behindRealAdb } from '../behind-adb';
import { NO_DELAYS, PUBLISHED_DELAYS, startSlowPhone } from '../slow-phone';
import { median, rounded, verdict } from './figures';
import { installMobilerun } from './mobilerun';
import { steppers } from './steppers';

const BARE_FLOOR_MS = PUBLISHED_DELAYS.input + PUBLISHED_DELAYS.dump;
const UNEVEN_THOUGHTS_MS = [200, 800, 350, 950, 500, 200, 650];

async function bench(phone) {
  const device = await startSlowPhone(phone);
  onTestFinished(device.close);
  const { env, serial } = await behindRealAdb(device.services);
  const { SCRCPY_SERVER_PATH, SCRCPY_SERVER_VERSION } = device.env;
  return { device, serial, env: { ...env, SCRCPY_SERVER_PATH, SCRCPY_SERVER_VERSION } };
}

const rows = [];
const spawns = [];
const row = (measure: string, target: string, result: string, met?: boolean) =>
  rows.push({ measure, target, result, verdict: met === undefined ? '' : verdict(met) });
const ms = (value: number) => `${rounded(value)} ms`;
const calls = ({ dumpsys, screenshots, reads }) =>
  `${dumpsys.toFixed(1)} dumpsys, ${screenshots.toFixed(2)} screenshots, ${reads.toFixed(2)} reads`;
const isLean = ({ dumpsys, screenshots }) => dumpsys === 0 && screenshots <= 1.1;

async function ours(setup, steps: number, thinkMs?) {
  const result = await steppers.tapwarden(setup, steps, thinkMs);
  spawns.push(result.spawns);
  return result;
}

afterAll(() => {
  const total = spawns.reduce((sum, count) => sum + count, 0);
  row('Processes spawned', 'none', `${total} in ${spawns.length} whole runs`, total === 0);
  console.table(rows);
});

describe('a step', { timeout: 600_000 }, () => {
  it('with the helper in session mode', async () => {
    const theirs = median((await steppers.agentDevice(await bench({ helper: 'session' }), 16)).times);
    row('agent-device, press with settle', '', ms(theirs));
    for (const [name, scrcpy, thinkMs] of [
      ['Session mode', false, 0],
      ['Session mode with scrcpy', true, 0],
      ['Session mode, model at 0.5 s', false, 500],
    ]) {
      const { times, perStep } = await ours(await bench({ helper: 'session', scrcpy }), 16, () => thinkMs);
      const ratio = median(times) / theirs;
      row(name, '0.67× agent-device', `${ms(median(times))}, ${ratio.toFixed(2)}×`, ratio <= 0.67);
      row('  calls per step', 'no dumpsys, 1 screenshot', calls(perStep), isLean(perStep));
    }
  });

  it('with the helper in one-shot mode', async () => {
    for (const [name, thinkMs] of [
      ['One-shot mode', 0],
      ['One-shot mode, model at 0.5 s', 500],
    ]) {
      const { times, perStep } = await ours(
        await bench({ helper: 'one-shot', scrcpy: true }),
        16,
        () => thinkMs,
      );
      row(name, '1.2 reads', `${ms(median(times))}, ${perStep.reads.toFixed(2)} reads`, perStep.reads <= 1.2);
      row('  calls per step', 'no dumpsys, 1 screenshot', calls(perStep), isLean(perStep));
    }
  });

  it('on a bare phone', async () => {
    const against = (time: number) => `${ms(time)}, ${(time / BARE_FLOOR_MS).toFixed(2)}×`;
    for (const [name, thinkMs] of [
      ['Bare phone', 0],
      ['Bare phone, model at 0.5 s', 500],
    ]) {
      const time = median((await ours(await bench({}), 8, () => thinkMs)).times);
      row(name, '1.10× a tap and a dump', against(time), time <= BARE_FLOOR_MS * 1.1);
    }
    let turn = 0;
    const uneven = await ours(
      await bench({}),
      8,
      () => UNEVEN_THOUGHTS_MS[turn++ % UNEVEN_THOUGHTS_MS.length],
    );
    row('Bare phone, model at 0.2 to 0.95 s', '', against(median(uneven.times)));
    const { times, perStep } = await ours(await bench({ delays: { ...PUBLISHED_DELAYS, picture: 1500 } }), 6);
    row(
      'Bare phone, screencap at 1.5 s',
      '1 dump',
      `${ms(median(times))}, ${calls(perStep)}`,
      perStep.reads <= 1,
    );
  });

  it('with the Portal, beside the tools that need no helper', async () => {
    await installMobilerun();
    const setup = await bench({ portalMs: 50 });
    const own = median((await ours(setup, 16)).times);
    row('Portal at 50 ms', '', ms(own));
    for (const name of ['mobileMcp', 'mobilerun']) {
      const theirs = median((await steppers[name](setup, 6)).times);
      row(`  ${name}`, '', `${ms(theirs)}, ${(theirs / own).toFixed(2)}× ours`);
    }
  });

  it('on a phone with no delays', async () => {
    const { times, betweenCalls } = await ours(await bench({ helper: 'session', delays: NO_DELAYS }), 120);
    const share = median(betweenCalls) - QUIET_MS;
    row('Our own share', 'under 20 ms', ms(share), share < 20);
    row('  with the HTTP exchange with the model', '', ms(median(times) - QUIET_MS));
  });
});
