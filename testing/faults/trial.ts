import { cpSync, mkdtempSync, readdirSync, readFileSync, rmSync, existsSync, writeFileSync } from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { setImmediate, setTimeout as sleep } from 'node:timers/promises';
import { stringify } from 'yaml';
import { createServices } from '../../electron/services/services';
import { indexOf, startScriptedModel } from '../scripted-model';
import { mountSmallDisk } from '../small-disk';
import { SERIAL } from '../test-phone';
import { faults } from './faults';
import { hosts } from './hosts';
import { belongingsOf, judge, leftovers } from './oracles';
import { checkOf } from './tasks';
import { startWiredPhone } from './wired-phone';

const ENDS_TIMEOUT_MS = 90_000;
const TREE_READ = /uiautomator dump|state_full|^tcp:\d+$|am instrument/;

function flowOf(scenario) {
  const { task, guard } = scenario;
  const { text, is } = checkOf(scenario);
  const wrap = {
    none: (commands) => commands,
    retry: (commands) => commands.map((command) => ({ retry: { maxRetries: 2, commands: [command] } })),
    optional: (commands) => [{ runFlow: { optional: true, commands } }],
  }[guard];
  return `appId: ${task.app}\n---\n${stringify([
    'launchApp',
    ...wrap(task.moves.flatMap(({ commands }) => commands)),
    { extendedWaitUntil: { [is === 'visible' ? 'visible' : 'notVisible']: `.*${text}.*`, timeout: 1500 } },
  ])}`;
}

/** A model that knows the phone's true state, so it repeats a move only if that did not arrive. */
async function startModel({ task, bluffs }, phone, record) {
  const modelFaults = [];
  let turn = 0;
  const model = await startScriptedModel([
    (prompt, response) => {
      const move = bluffs && record.hasRejected ? undefined : task.next(phone.state);
      const action = { ...(move?.action ?? { action: 'done', success: true }) };
      if (move?.hint) {
        const held = Object.values(phone.state.tasks[task.app]?.at(-1)?.fields ?? {}).find(Boolean);
        if (held) action.clear = true;
        const name = held ?? move.hint;
        if (!action.id && prompt.split('<screen>').at(-1).includes(name))
          action.index = indexOf(prompt, name);
      }
      const fault = modelFaults.reduce((found, each) => found ?? each(turn), undefined);
      if (fault) return fault(response, JSON.stringify(action));
      turn++;
      record.proposals.push(action);
      return action;
    },
  ]);
  return { ...model, faults: modelFaults };
}

/** Calls `strike` once at its moment, which is counted in inputs and requests, so that load hardly moves it. */
function atMoment({ at, inputs, requests, afterMs }, events, record, strike) {
  let [isDone, seen] = [false, 0];
  const when = (isNow: boolean) => {
    if (!isNow || isDone || record.isOver) return;
    isDone = true;
    if (afterMs) setTimeout(() => record.isOver || strike(), afterMs);
    else strike();
  };
  const landed = () => record.inputs.length;
  events.on('request', ({ isInput }) => {
    if (at === 'before input') when(isInput && landed() >= inputs);
    if (at === 'request') when(landed() >= inputs && seen++ >= requests);
  });
  events.on('input', () => when(at === 'after input' && landed() > inputs));
  events.on('question', () => when(at === 'question' && landed() >= inputs));
}

/** The step whose start is the latest on disk at this instant. */
function stepOnDisk(file: string | undefined) {
  const starts = file ? readFileSync(file, 'utf8').match(/^\{"type":"action_started".*\}$/gm) : [];
  return starts?.map((line) => Number(/"step":(\d+)/.exec(line)?.[1])).at(-1);
}

/** Runs one scenario, and gives the faults that fired, the outcome, and every promise that was broken. */
export async function runTrial(scenario, keep: boolean) {
  const { task, phone: equipment } = scenario;
  const kept = mkdtempSync(path.join(os.tmpdir(), 'tapwarden-faults-'));
  const disk = scenario.faults.some(({ name }) => faults[name].needsSmallDisk) && (await mountSmallDisk());
  const home = disk ? disk.folder : kept;
  const inHome = (name: string, text: string) => {
    writeFileSync(path.join(home, name), text);
    return path.join(home, name);
  };
  const logFile = () => {
    const folders = existsSync(path.join(home, 'runs')) ? readdirSync(path.join(home, 'runs')) : [];
    const id = folders.find((name) => !name.startsWith('.'));
    const file = id && path.join(home, 'runs', id, 'events.jsonl');
    return file && existsSync(file) ? file : undefined;
  };
  /** What the phone, the model and the person saw, none of it taken from Tapwarden's word. */
  const record = { inputs: [], proposals: [], approved: new Set(), fired: new Set(), violations: [] };

  const device = await startWiredPhone(equipment);
  const { phone, events } = device;
  phone.state.clipboard = 'What the owner copied';
  task.prepare?.(phone.state);
  const belongings = belongingsOf(phone);
  const model = await startModel(scenario, phone, record);
  inHome(
    'settings.json',
    JSON.stringify({
      reconnectSeconds: 4,
      maxSteps: 12,
      video: scenario.video,
      recording: scenario.recording,
    }),
  );
  const env = Object.assign(
    { TAPWARDEN_HOME: home, ...device.env, ...model.env, MAX_RETRIES: '2' },
    equipment.scrcpy && { SCRCPY_SERVER_PATH: inHome('server.jar', 'PK'), SCRCPY_SERVER_VERSION: '3.3.3' },
    ...scenario.faults.map(({ name }) => faults[name].env),
  );

  let rotationRead = 0;
  events.on('input', (input) =>
    record.inputs.push({
      ...input,
      step: stepOnDisk(logFile()),
      approved: new Set(record.approved),
      isAfterStop: record.isStopped,
      // Nobody can help a turn of the screen between the last look and the touch.
      isUnforeseeable: input.kind === 'touch' && rotationRead !== input.rotation,
    }),
  );
  events.on('request', ({ name }) => TREE_READ.test(name) && (rotationRead = phone.display.rotation));

  let questions = 0;
  async function decide(run: string, step: number) {
    events.emit('question');
    await sleep(100);
    if (record.hasPressedStop) return;
    const approved = ++questions !== scenario.rejects;
    if (approved) record.approved.add(step);
    else record.hasRejected = true;
    await host.call('runs.decide', { run, step, approved });
  }
  async function pressStop() {
    record.hasPressedStop = true;
    await host.pressStop();
    // What was already on the wire lands within these turns.
    for (let turns = 0; turns < 3; turns++) await setImmediate();
    record.isStopped = true;
  }
  const host = hosts[scenario.host](env, (run, event) => {
    // A person who is asked for help gives up.
    if (event.about === 'help') pressStop().catch(() => undefined);
    if (event.needsDecision) decide(run, event.step).catch(() => undefined);
  });

  const repairs = new Map();
  const later = (ms: number, repair) =>
    repairs.set(repair, ms < Infinity && setTimeout(() => repairs.delete(repair) && repair(), ms));
  for (const plan of scenario.faults) {
    const fired = () => record.isOver || record.fired.add(plan.name);
    const world = { device, model, host, disk, later, fired };
    atMoment(plan.moment, events, record, () => faults[plan.name].inject(world, plan));
  }
  if (scenario.stop) atMoment(scenario.stop, events, record, () => pressStop().catch(() => undefined));

  const services = createServices(env);
  const patience = new AbortController();
  try {
    const job = {
      ask: scenario.ask,
      goal: { goal: `Do the task "${scenario.taskName}"`, app: task.app, checks: [checkOf(scenario)] },
      flow: scenario.kind === 'flow' ? inHome('flow.yaml', flowOf(scenario)) : undefined,
    };
    const told = await Promise.race([
      host.run(job),
      sleep(ENDS_TIMEOUT_MS, { outcome: 'hung', reason: '' }, { signal: patience.signal }),
    ]);
    record.told = record.fired.has('SIGKILL') ? undefined : told;
    record.isOver = true;
    await host.close();
    if (host.hasChildren?.()) record.violations.push('leftovers: a child process outlived ours');
    record.violations.push(...(await leftovers(device, model)));

    // The trouble passes, and somebody connects again.
    for (const [repair, timer] of repairs) {
      clearTimeout(timer);
      repair();
    }
    device.filters.length = 0;
    device.events.removeAllListeners('request');
    device.setPlugged(true);
    const { signal } = patience;
    await (await services.devices.open(SERIAL, signal)).connect(signal);
    await (
      await services.devices.lock(SERIAL)
    )();
    await services.devices.close();
    record.violations.push(...(await leftovers(device, model, belongings)));
    record.violations.push(...(await judge(scenario, record, phone, services.runs)));
  } catch (error) {
    record.violations.push(`afterwards: ${error.stack}`);
  } finally {
    patience.abort();
    await Promise.all([host.close(), services.devices.close()]);
    await Promise.all([device.close(), model.close()]);
    if (disk) cpSync(home, kept, { recursive: true });
    if (disk) await disk.close();
    writeFileSync(path.join(kept, 'commands.txt'), device.commands.join('\n'));
    if (record.violations.length === 0 && !keep) rmSync(kept, { recursive: true, force: true });
  }
  const { fired, violations, told, inputs } = record;
  return {
    scenario,
    fired: [...fired, ...(record.hasPressedStop ? ['Stop'] : [])],
    outcome: told?.outcome ?? 'stopped',
    inputs: inputs.length,
    violations,
    home: kept,
  };
}
