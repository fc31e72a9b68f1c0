import { readFileSync } from 'node:fs';
import path from 'node:path';
import { expect } from 'vitest';
import { pixelDifference } from '../electron/images/operations';
import { rig } from './rig';
import { startSlowPhone } from './slow-phone';
import { tour } from './tour';

/** The whole product on a slow phone, with a model that takes the tour. `meddle` runs while the model thinks. */
export async function tourOnSlowPhone(phone, steps: number, { meddle = undefined, env = {} } = {}) {
  const device = await startSlowPhone(phone);
  const { reply, problems } = tour(device, steps);
  const shown = [];
  const replies = [
    async (...args) => {
      const move = await reply(...args);
      await meddle?.(device, shown.length);
      shown.push(await device.phone.screenshot());
      return move;
    },
  ];
  const { run } = await rig({ device, replies, env });
  const ended = await run('Take the tour', { maxSteps: steps + 1 });
  const taps = ended.run.timeline.filter(({ proposal }) => proposal?.action.action === 'tap');

  /** Each step's saved picture must be what the phone showed when the model answered next. */
  async function expectFinalPictures() {
    expect(taps).toHaveLength(steps);
    for (const [step, { after }] of taps.entries()) {
      const [tree, image] = [after.tree, after.image].map((name) =>
        readFileSync(path.join(ended.folder, name)),
      );
      const screen = JSON.parse(String(tree));
      const difference = await pixelDifference({ screen, image }, { screen, image: shown[step + 1] });
      expect(difference, `the picture after step ${step + 1}`).toEqual({ share: 0, areas: [] });
    }
  }
  return { device, problems, ended, taps, expectFinalPictures };
}
