import { type Device, requireFeature } from '../../electron/devices/device';
import { poll } from '#shared/poll';
import type { Pages } from './pages';

/** The longest delay that a timer accepts. */
const NO_TIME_LIMIT_MS = 2 ** 31 - 1;
const LOAD_TIMEOUT_MS = 20_000;

export interface Episode {
  instruction: string;
  /** The page's own reward, without its penalty for time: 1 is success. Undefined until the page ends the episode. */
  reward(): Promise<number | undefined>;
}

/** Opens a task in a browser device, and starts the problem that the seed gives. */
export async function startEpisode(
  device: Device,
  pages: Pages,
  { task, seed }: { task: string; seed: number },
  signal: AbortSignal,
): Promise<Episode> {
  const run = async <T>(script: string): Promise<T> =>
    JSON.parse(await requireFeature(device, 'scripts').run(script, signal)) as T;
  async function waitFor(condition: string): Promise<void> {
    // A script fails while one page replaces another.
    const check = (): Promise<boolean> => run<boolean>(`return ${condition}`).catch(() => false);
    const { value } = await poll(check, {
      until: Boolean,
      timeoutMs: LOAD_TIMEOUT_MS,
      intervalMs: 50,
      signal,
    });
    if (!value) throw new Error(`The task ${task} did not start. Check that MiniWoB++ has it.`);
  }

  await requireFeature(device, 'links').open(pages.urlOf(task), {}, signal);
  await waitFor("document.readyState === 'complete' && Boolean(core.cover_div)");
  // The score panel would show the reward to the agent, and the START button would begin another problem.
  await run(`core.EPISODE_MAX_TIME = ${NO_TIME_LIMIT_MS};
    Math.seedrandom(${JSON.stringify(String(seed))});
    core.startEpisodeReal();
    core.clearTimer();
    core.hideDisplay();
    document.getElementById('click-canvas').style.display = 'none';
    core.cover_div.onclick = null;
    core.cover_div.textContent = 'The task has ended.';`);
  await waitFor('WOB_TASK_READY');
  const said = await run<string | { utterance: string }>('return core.getUtterance()');
  return {
    instruction: typeof said === 'string' ? said : said.utterance,
    reward: async () =>
      (await run<number | null>('return WOB_DONE_GLOBAL ? WOB_RAW_REWARD_GLOBAL : null')) ?? undefined,
  };
}
