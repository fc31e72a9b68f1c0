import { SimpleFaker } from '@faker-js/faker';
import { faultNames, faults } from './faults';
import { tasks } from './tasks';

const phones = {
  'helper in one-shot mode': { helper: 'plain' },
  'helper in one-shot mode, and scrcpy': { helper: 'plain', scrcpy: true },
  'helper in session mode': { helper: 'emulator' },
  bare: {},
  'bare, dumps to files': { dumpsToFiles: true },
  ADBKeyBoard: { adbKeyboard: true },
  Portal: { portal: 'http' },
  'Portal without its server': { portal: 'provider' },
  scrcpy: { scrcpy: true },
  'Portal and scrcpy': { portal: 'http', scrcpy: true },
};

/** Everything about one run of the campaign. The seed's remainder names its first fault, so a range covers all. */
export function scenarioOf(seed: number) {
  const { helpers, number, datatype } = new SimpleFaker({ seed });
  const pick = (choices) => helpers.arrayElement(choices);
  const weighted = (weights) =>
    helpers.weightedArrayElement(Object.entries(weights).map(([value, weight]) => ({ value, weight })));
  const first = faultNames[seed % faultNames.length];

  for (;;) {
    const phoneName = pick(Object.keys(phones));
    const phone = phones[phoneName];
    const typesAnything = phone.adbKeyboard || phone.portal || phone.scrcpy;
    const taskName = pick(Object.keys(tasks));
    const task = tasks[taskName](typesAnything ? 'Café 東京' : 'Cafe Tokyo');
    // A run that kills our process needs one of its own, which costs more.
    const host = weighted(
      faults[first].needsProcess ? { serve: 1, cli: 1 } : { window: 8, serve: 1, cli: 1 },
    );
    const kind = pick(['goal', 'flow']);
    const run = { host, kind, phone, task };
    const fits = (name) =>
      !(faults[name].needsProcess && host === 'window') && (faults[name].fits?.(run) ?? true);
    if (!fits(first)) continue;

    // Nobody sits at the command line.
    const ask = host === 'cli' || kind === 'flow' ? 'never' : pick(['every', 'every', 'risky', 'never']);
    const moment = () => {
      const at = weighted({
        request: 5,
        'before input': 2,
        'after input': 2,
        question: ask === 'every' ? 1 : 1e-9,
      });
      const inputs = number.int(task.moves.length + (taskName === 'order' ? 0 : 1));
      const afterMs = at !== 'before input' && datatype.boolean(0.3) ? number.int(pick([10, 300])) : 0;
      return { at, inputs, requests: number.int(pick([3, 12, 30])), afterMs };
    };
    const others = helpers.arrayElements(faultNames.filter(fits), +weighted({ 0: 6, 1: 3, 2: 1 }));
    return {
      seed,
      ...run,
      phoneName,
      taskName,
      ask,
      check: weighted({ holds: 6, 'misses a text': 1, 'forbids a text': 1 }),
      /** What a flow's steps are wrapped in. */
      guard: weighted({ none: 3, retry: 1, optional: 1 }),
      recording: weighted({ step: 4, action: 1, none: 1 }),
      video: datatype.boolean(0.06),
      rejects: ask !== 'never' && datatype.boolean(0.3) ? number.int({ min: 1, max: task.moves.length }) : 0,
      /** Whether the model claims success after a rejection, instead of asking again. */
      bluffs: datatype.boolean(),
      stop: datatype.boolean(0.2) ? moment() : undefined,
      faults: [...new Set([first, ...others])].map((name) => ({
        name,
        moment: faults[name].isArmedAtOnce ? { at: 'request', inputs: 0, requests: 0 } : moment(),
        // Each fault reads these in its own way.
        share: number.float(),
        times: pick([1, 1, 2, Infinity]),
        turn: number.int(task.moves.length),
      })),
    };
  }
}

export const format = ({ seed, host, kind, taskName, phoneName, ask, check, guard, stop, faults: planned }) =>
  `Seed ${seed}: ${kind} "${taskName}"${kind === 'flow' && guard !== 'none' ? ` with ${guard}` : ''} in ${host}, ` +
  `${phoneName}, ask ${ask}, check ${check}${stop ? ', Stop' : ''}; ` +
  planned.map(({ name, moment }) => `${name} (${moment.at} ${moment.inputs}+${moment.requests})`).join(', ');
