import { rig } from './rig';

export const TURNS_PER_ROUND = 3;

/**
 * A run on one screen in which all that goes into a prompt keeps coming: in each round a hint, a fact and a
 * refused action, with an ever longer plan. Gives the requests that the model got.
 */
export async function longRun(rounds: number) {
  const numbered = (what, n) =>
    `${what} ${String(n).padStart(4, '0')}, put in about as many words as people use`;
  const replies = Array.from({ length: rounds }, (_, round) => {
    const plan = Array.from({ length: 2 * round + 2 }, (_, item) => numbered('Intention', item));
    return [
      async () => (
        await running.runControl.hint(numbered('Hint', round)),
        { action: 'back', plan, note: numbered('Note', 2 * round) }
      ),
      { action: 'remember', text: numbered('Fact', round), plan },
      { action: 'tap', index: 999, plan, note: numbered('Note', 2 * round + 1) },
    ];
  });
  const { begin, model } = await rig({
    replies: [...replies.flat(), { action: 'done' }],
    env: { MAX_STEPS: '1000', MAX_HISTORY_STEPS: '3' },
  });
  const running = await begin('Go');
  const { outcome, reason } = await running.finished;
  if (outcome !== 'unverified') throw new Error(`The run ended early: ${reason}`);
  return model.requests;
}
