import { expect, it, onTestFinished } from 'vitest';
import { RunSession } from '../../electron/session/run-session';
import { messageOf } from '#shared/errors';
import { screenText } from '#shared/screen/text';
import { lacks } from '../requirements';
import { rig } from '../rig';
import { startEpisode } from './episode';
import { MINIWOB_VERSION, type Pages, servePages } from './pages';
import { Player } from './player';
import { solutions } from './solutions';
import { ALL_TASKS } from './tasks';

const TASKS = process.env.MINIWOB_TASKS?.split(',') ?? Object.keys(solutions);
const SEEDS = process.env.MINIWOB_SEEDS?.split(',').map(Number) ?? [1, 2, 3, 4, 5];
/** An episode mostly waits for screens to settle. */
const BROWSERS = 4;

interface Result {
  task: string;
  seed: number;
  reward?: number;
  steps: number;
  isAmbiguous: boolean;
}

/** Takes episodes from the queue until it is empty, in a browser of its own. */
async function work(queue: Pick<Result, 'task' | 'seed'>[], pages: Pages): Promise<Result[]> {
  const [{ services }, { signal }, results] = [await rig(), new AbortController(), [] as Result[]];
  const device = await services.devices.open('browser', signal);
  for (let next; (next = queue.shift());) {
    const { instruction, reward } = await startEpisode(device, pages, next, signal);
    const session = await RunSession.open(services, device, { signal, isManual: true, screenshots: false });
    const player = new Player(session, instruction, await session.observe());
    let problem = '';
    try {
      await solutions[next.task](player);
    } catch (error) {
      problem = messageOf(error);
    }
    const result = { ...next, reward: await reward(), steps: player.steps, isAmbiguous: player.isAmbiguous };
    if (result.reward !== 1)
      console.log(
        `${JSON.stringify(result)} ${instruction}\n${problem}\n${screenText(session.frame.screen)}`,
      );
    results.push(result);
    await session.end({ outcome: 'unverified', reason: '' });
  }
  return results;
}

it.skipIf(lacks('MiniWoB++', 'Chromium'))(
  'scripted solutions, which use only the element list and the catalogue, get the full reward',
  async () => {
    expect(TASKS.filter((task) => !(task in solutions && ALL_TASKS.includes(task)))).toEqual([]);
    const pages = await servePages();
    onTestFinished(pages.close);
    const queue = SEEDS.flatMap((seed) => TASKS.map((task) => ({ task, seed })));
    const results = (await Promise.all(Array.from({ length: BROWSERS }, () => work(queue, pages)))).flat();
    const failed = results.filter(({ reward }) => reward !== 1);
    const unexplained = failed.filter(({ isAmbiguous }) => !isAmbiguous);
    console.log(
      `MiniWoB++ ${MINIWOB_VERSION}, ${TASKS.length} of ${ALL_TASKS.length} tasks, seeds ${SEEDS.join(', ')}:`,
      `${results.length - failed.length} of ${results.length} episodes got the full reward,`,
      `in ${results.reduce((sum, { steps }) => sum + steps, 0)} steps.`,
      `Of the others, ${failed.length - unexplained.length} had an instruction that fits several elements.`,
    );
    expect(unexplained.map(({ task, seed }) => `${task} ${seed}`)).toEqual([]);
  },
  3_600_000,
);
