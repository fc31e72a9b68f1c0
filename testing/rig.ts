import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { onTestFinished } from 'vitest';
import { offerModel } from '../electron/runner/kinds/manual';
import { RunManager } from '../electron/runner/run-manager';
import { createServices } from '../electron/services/services';
import { RunSession } from '../electron/session/run-session';
import { parseAction } from '#shared/actions/parse';
import { foldRun } from '#shared/runs/fold';
import { startCli } from './processes';
import { startScriptedModel } from './scripted-model';
import { SERIAL, startTestPhone } from './test-phone';

export function tempFolder() {
  const folder = mkdtempSync(path.join(os.tmpdir(), 'tapwarden é '));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true, maxRetries: 3 }));
  return folder;
}

/** The whole product, with a phone and perhaps a model faked at their sockets. */
export async function rig({
  replies = undefined,
  env: extra = {},
  settings = undefined,
  usage = undefined,
  device = undefined,
} = {}) {
  const home = tempFolder();
  if (settings) writeFileSync(path.join(home, 'settings.json'), JSON.stringify(settings));
  device ??= await startTestPhone();
  const model = replies && (await startScriptedModel(replies, usage));
  const env = { TAPWARDEN_HOME: home, ...device.env, ...model?.env, ...extra };
  const services = createServices(env);
  onTestFinished(async () => {
    await services.devices.close();
    await Promise.all([device.close(), model?.close()]);
  });

  async function begin(
    goal: string,
    { decide = async () => ({ approved: true }), help = undefined, ...request } = {},
  ) {
    const control = new AbortController();
    const runs = new RunManager(services, { signal: control.signal, approver: { decide, help } });
    const session = await runs.start({
      kind: 'goal',
      device: SERIAL,
      goal,
      ask: 'never',
      expect: [],
      ...request,
    });
    const { id, ended, control: runControl } = session;
    const { folder } = session.log;
    const actManually = (action) => runs.act(session.device.id, action);
    const finished = ended.then(async (ending) => {
      const log = await services.runs.read(id);
      return { ...ending, id, folder, events: log.events, run: foldRun(log) };
    });
    return { id, control, finished, runControl, actManually };
  }

  return {
    home,
    env,
    services,
    device,
    model,
    begin,
    /** Acts as a person does, through a gate of this process. */
    async hand(id = SERIAL, host = undefined) {
      const { signal } = new AbortController();
      // The lock is left free, so that a test can also use the command line.
      const session = await RunSession.open(services, await services.devices.open(id, signal), {
        signal,
        isManual: true,
      });
      await offerModel(services, session);
      return {
        look: async () => (await session.observe()).screen,
        act: (action, seen?) =>
          session.act({ action: parseAction(action), by: 'person', seen: seen && { screen: seen }, host }),
      };
    },
    run: async (goal: string, options = {}) => (await begin(goal, options)).finished,
    cli: (...args: string[]) => startCli(args, env).ended,
  };
}

export { everythingIn } from './everything-in';
