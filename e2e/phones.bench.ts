import { expect } from '@playwright/test';
import { setTimeout as sleep } from 'node:timers/promises';
import { median, rounded, verdict } from '../testing/bench/figures';
import { enablePortal, makeBare } from '../testing/portals';
import { startScriptedModel } from '../testing/scripted-model';
import { startTestPhone } from '../testing/test-phone';
import { ask, test } from './plain-app';

const [PHONES, MEASURED_MS, MAX_MEGABYTES] = [16, 30_000, 1000];
/** A phone is starved if it gets less than this share of the median phone's steps. */
const FAIR_SHARE = 0.75;

const kinds = {
  'bare phones': makeBare,
  'phones with the Portal and scrcpy'(device) {
    enablePortal(device);
    device.withScrcpy();
  },
};

for (const [kind, equip] of Object.entries(kinds)) {
  test(`${PHONES} ${kind} at once`, async ({ plain }) => {
    // The phones and the model are in this process, so their memory is not counted.
    const phones = [];
    for (let number = 0; number < PHONES; number++) {
      const serial = `phone-${number}`;
      const device = plain.keep(await startTestPhone(serial));
      equip(device);
      device.open('com.example.shop');
      phones.push({ serial, state: 'device', services: device.services, device });
    }
    const [{ device: first }] = phones;
    first.deviceTable.replace(phones);
    let typed = 0;
    const model = plain.keep(
      await startScriptedModel([
        () => ({ action: 'type', id: 'email', text: `${typed++}@a.b`, clear: true }),
      ]),
    );
    const app = plain.launch({ ...first.env, ...model.env, VISION_MODE: 'always', MAX_STEPS: '1000' });
    const page = await app.page();

    const started = await Promise.all(
      phones.map(({ serial }) =>
        ask(page, 'runs.start', { device: serial, goal: 'Try many addresses', ask: 'never', expect: [] }),
      ),
    );
    await sleep(MEASURED_MS);
    await Promise.all(started.map((run) => ask(page, 'runs.stop', run)));
    const megabytes = await app.inMain(() => (process.resourceUsage().maxRSS * 1024) / 1e6);
    const logs = await Promise.all(started.map((run) => ask(page, 'runs.read', run)));
    for (const { events } of logs) expect(events.at(-1)).toMatchObject({ outcome: 'stopped' });
    for (const { device } of phones) expect(device.page().fields.email).toBeDefined();

    const steps = logs.map(
      ({ events }) => events.filter(({ type, ok }) => type === 'action_finished' && ok).length,
    );
    const [fewest, most] = [Math.min(...steps), Math.max(...steps)];
    console.table([
      {
        measure: `${PHONES} ${kind}: peak memory of the main process`,
        target: `under ${MAX_MEGABYTES} MB`,
        result: `${rounded(megabytes)} MB`,
        verdict: verdict(megabytes < MAX_MEGABYTES),
      },
      {
        measure: `${PHONES} ${kind}: steps of each in ${MEASURED_MS / 1000} s`,
        target: `at least ${FAIR_SHARE * 100}% of the median`,
        result: `${fewest} to ${most}, median ${median(steps)}`,
        verdict: verdict(fewest > 0 && fewest >= FAIR_SHARE * median(steps)),
      },
    ]);
  });
}
