import { createServices } from '../../electron/services/services';
import { startEpisode } from '../miniwob/episode';
import { servePages } from '../miniwob/pages';
import { ALL_TASKS, HELD_OUT_TASKS } from '../miniwob/tasks';
import { attempt, judged } from './attempt';

const MAX_STEPS = 20;

/** MiniWoB++ in the browser device, judged by each page's own reward. `chosen` names tasks, or is empty for all. */
export async function* miniwob(chosen: string[], env) {
  const unknown = chosen.find((task) => !ALL_TASKS.includes(task));
  if (unknown) throw new Error(`MiniWoB++ has no task "${unknown}". See testing/miniwob/tasks.ts.`);
  const seeds = (env.MINIWOB_SEEDS ?? '1').split(',').map(Number);
  const [pages, services, { signal }] = [await servePages(), createServices(env), new AbortController()];
  try {
    for (const task of chosen.length > 0 ? chosen : ALL_TASKS) {
      for (const seed of seeds) {
        const device = await services.devices.open('browser', signal);
        const { instruction, reward } = await startEpisode(device, pages, { task, seed }, signal);
        const attempted = await attempt(services, {
          device: 'browser',
          goal: instruction,
          maxSteps: MAX_STEPS,
        });
        // A page that the agent has left has no reward.
        const reached = (await reward().catch(() => undefined)) === 1;
        // The page ends the episode by itself, so success needs no "done".
        yield {
          ...judged(attempted, reached),
          success: reached,
          title: `${task}, seed ${seed}: ${instruction}`,
          group: HELD_OUT_TASKS.includes(task) ? 'held out' : 'for tuning',
        };
      }
    }
  } finally {
    await Promise.all([services.devices.close(), pages.close()]);
  }
}
