import { setTimeout as sleep } from 'node:timers/promises';
import { indexOf } from './scripted-model';

const CONTACTS = ['Airport Taxi', 'Animal Shelter', 'Bakery'];
const UP = 'Navigate up';

/** A walk in and out of the practice phone's contacts, in which every tap leads to another page. */
export const labelAt = (step: number) => (step % 2 === 0 ? CONTACTS[(step / 2) % CONTACTS.length] : UP);

/** Throws unless the phone is where that many steps should have led. */
export function checkPlace(device, steps: number) {
  const { subject } = device.phone.transact(device.page);
  const expected = steps % 2 === 0 ? '' : labelAt(steps - 1);
  if (subject !== expected) throw new Error(`After ${steps} steps the phone shows "${subject}".`);
}

const OUR_REPLIES = {
  tap: (prompt, label) => ({ action: 'tap', index: indexOf(prompt, label) }),
  done: { action: 'done', success: true, reason: 'The tour is over' },
};

/** A model's script that takes the tour, and times each step from its own reply to the next request. */
export function tour(
  device,
  steps: number,
  { thinkMs = () => 0, replies = OUR_REPLIES, onStep = () => undefined } = {},
) {
  const [times, problems] = [[], []];
  let [step, repliedAt] = [0, undefined];
  async function reply(prompt, _, { arrivedAt }) {
    if (repliedAt) times.push(arrivedAt - repliedAt);
    onStep();
    try {
      checkPlace(device, step);
      if (step === steps) return replies.done;
      const move = replies.tap(prompt, labelAt(step++));
      const ms = thinkMs();
      if (ms > 0) await sleep(ms);
      repliedAt = performance.now();
      return move;
    } catch (error) {
      problems.push(error.message);
      return replies.done;
    }
  }
  device.open('com.android.contacts');
  return { reply, times, problems };
}
