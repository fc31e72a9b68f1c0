import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { isListening, showsOverlay } from '../../electron/practice/portal/presence';
import { STOCK_KEYBOARD } from '../../electron/practice/state';
import { foldRun, stepsOf, takenOf } from '#shared/runs/fold';
import { checkOf } from './tasks';
import { textsIn } from './wired-phone';

const CLOSES_TIMEOUT_MS = 5000;

/** What must be as its owner left it. */
export const belongingsOf = ({ state, files }) => ({
  keyboard: state.settings['secure/default_input_method'],
  keyboards: state.settings['secure/enabled_input_methods'] ?? STOCK_KEYBOARD,
  notes: Object.keys(state.settings).filter((name) => name.includes('tapwarden')),
  clipboard: state.clipboard,
  overlay: showsOverlay(state),
  portalServer: isListening(state),
  files: ['/data/local/tmp', '/sdcard', '/sdcard/Download', '/sdcard/DCIM'].flatMap((folder) =>
    files.list(folder),
  ),
});

/** No socket or process is left, and, if `belongings` are given, nothing on the phone has changed. */
export async function leftovers({ wires, phone }, model, belongings?) {
  const open = () => [
    ...[...wires].map(({ service = 'the adb server' }) => `a socket to ${service}`),
    // The helper outlives a killed process and a lost link, until the next connection ends it.
    ...[...phone.sockets.keys(), ...phone.recordings.keys()]
      .filter((name) => belongings || !name.startsWith('tcp:'))
      .map((name) => `the process of ${name}`),
    ...[...phone.logReaders].map(() => 'a logcat'),
    ...model.requests.filter(({ closed }) => !closed).map(() => 'a request to the model'),
  ];
  for (let waited = 0; open().length > 0 && waited < CLOSES_TIMEOUT_MS; waited += 20) await sleep(20);
  const now = belongingsOf(phone);
  const changed = Object.keys(belongings ?? {}).filter(
    (key) => !isDeepStrictEqual(now[key], belongings[key]),
  );
  return [...open(), ...changed.map((key) => `${key} ${JSON.stringify(now[key])}`)].map(
    (what) => `leftovers: ${what}`,
  );
}

/** The one run that a trial leaves, if it began, with every screen read back. */
async function openRun(runs) {
  const listed = await runs.list();
  if (listed.length === 0) return undefined;
  const [{ id }] = listed;
  const log = await runs.read(id);
  if (log.damagedLines > 0) throw new Error(`${log.damagedLines} lines are damaged`);
  for (const { frame } of log.events) if (frame) await runs.frame(id, frame);
  const run = foldRun(log);
  if (!run.ending) throw new Error('it has no ending');
  return run;
}

/** What one step put on the phone, against what its action may. */
function* overreach({ action, text, id }, inputs, { moves }) {
  const of = (kind: string) => inputs.filter((input) => input.kind === kind);
  const typed = of('type')
    .map((input) => input.text)
    .join('');
  // Typing touches its field to focus it, and once more for a borrowed keyboard.
  const most = { touch: { tap: 1, type: 2 }[action] ?? 0, launch: action === 'launch' ? 1 : 0 };
  for (const [kind, limit] of Object.entries(most))
    if (of(kind).length > limit) yield `twice: ${of(kind).length} times ${kind} for one ${action}`;
  if (typed && !(action === 'type' && text.startsWith(typed)))
    yield `twice: "${typed}" typed for one ${action}`;
  const names = moves.flatMap((move) =>
    action === 'type' ? [move.hint, text] : [move.hint, move.action.text],
  );
  for (const { on, isUnforeseeable } of of('touch'))
    if (!isUnforeseeable && !on.some((name) => names.includes(name)))
      yield `approval: the ${action} on "${id ?? text}" landed on ${JSON.stringify(on)}`;
}

function* actions({ kind, ask, task }, { inputs, proposals }, steps) {
  const counts = { tap: 0, type: 0, launch: 0 };
  for (const number of new Set(inputs.map(({ step }) => step))) {
    const own = inputs.filter(({ step }) => step === number);
    const step = steps.find((each) => each.number === number && each.startedAt);
    if (!step) {
      yield `trajectory: a ${own[0].kind} reached the phone with no step on disk`;
      continue;
    }
    const { action } = takenOf(step);
    yield* overreach(action, own, task);
    if (own.some((input) => input.kind !== 'press')) counts[action.action]++;
    const isRisky = task.moves.some(
      (move) => move.isRisky && own.some(({ on }) => on?.includes(move.action.text)),
    );
    const needsApproval = action.action !== 'launch' && (ask === 'every' || (ask === 'risky' && isRisky));
    if (needsApproval && own.some(({ approved }) => !approved.has(number)))
      yield `approval: step ${number} reached the phone without it`;
    if (own.some(({ isAfterStop }) => isAfterStop)) yield `Stop: step ${number} reached the phone after it`;
  }
  const commands = task.moves.flatMap((move) => move.commands);
  const asked =
    kind === 'goal'
      ? proposals.map(({ action }) => action)
      : commands.map(({ tapOn }) => (tapOn ? 'tap' : 'type'));
  for (const [name, count] of Object.entries(counts)) {
    const most = [...asked, 'launch'].filter((each) => each === name).length;
    if (count > most) yield `twice: ${count} steps of ${name} reached the phone, of ${most} asked for`;
  }
}

function* outcome(scenario, record, phone, ending) {
  const { told, fired, hasRejected, hasPressedStop, inputs } = record;
  const isDone = scenario.task.next(phone.state) === undefined;
  const hasMissed = inputs.some(({ isUnforeseeable }) => isUnforeseeable);
  // A verdict on a job that we left half done says nothing about the app, unless the model called it done.
  const isFair = isDone || hasMissed || (hasRejected && scenario.bluffs);
  const { text, is } = checkOf(scenario);
  const holds =
    textsIn(phone.activeWindow().view).some((each) => each?.includes(text)) === (is === 'visible');
  const isCutOff = fired.has('SIGKILL') || fired.has('full disk');
  const allowed = {
    passed: isFair && holds,
    failed: isFair && (!holds || hasMissed),
    error: fired.size > 0,
    stopped: hasPressedStop || isCutOff,
  };
  for (const said of new Map([ending, told].map((each) => [each?.outcome, each])).values())
    if (said && !allowed[said.outcome])
      yield `outcome: ${said.outcome} by mistake (${said.reason.slice(-300)})`;
  if (told?.reason.includes('INTERNAL') || (told ?? ending)?.problem?.code === 'INTERNAL')
    yield `outcome: an internal error (${(told ?? ending).reason.slice(-300)})`;
  if (!isCutOff && (!told || (ending && told.outcome !== ending.outcome)))
    yield `outcome: ${told?.outcome ?? 'nothing'} was told, and ${ending?.outcome} is saved`;
}

/** Holds what the phone, the model and the person saw against the saved run. Gives each broken promise. */
export async function judge(scenario, record, phone, runs) {
  let run;
  try {
    run = await openRun(runs);
  } catch (error) {
    return [`trajectory: it does not open (${error.message})`];
  }
  return [
    ...actions(scenario, record, run ? stepsOf(run) : []),
    ...outcome(scenario, record, phone, run?.ending),
  ];
}
