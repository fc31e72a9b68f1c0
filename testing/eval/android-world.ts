import { spawn } from 'node:child_process';
import { existsSync } from 'node:fs';
import path from 'node:path';
import { createServices } from '../../electron/services/services';
import { webFetch } from '../../electron/system/http';
import { poll } from '#shared/poll';
import { freePort } from '../processes';
import { attempt, judged } from './attempt';

/** AndroidWorld's server always uses this emulator. */
const EMULATOR = 'emulator-5554';
/** Its own runner allows 10 to 120 steps by the task, but its server does not give that number. */
const MAX_STEPS = 50;
/** The default of its own runner. */
const SEED = 30;
/** It installs its apps on the emulator first. */
const START_TIMEOUT_MS = 3_600_000;

/** Starts the server of a clone of AndroidWorld. By itself it would listen on every network. */
async function startServer(folder: string, python: string) {
  if (!existsSync(path.join(folder, 'server', 'android_server.py')))
    throw new Error('Name a clone of google-research/android_world, or the address of its running server.');
  const port = String(await freePort());
  const args = ['-m', 'uvicorn', 'server.android_server:app', '--host', '127.0.0.1', '--port', port];
  const server = spawn(python, [...args, '--log-level', 'warning'], { cwd: folder, stdio: 'inherit' });
  let hasEnded = false;
  for (const event of ['error', 'exit']) server.on(event, () => (hasEnded = true));
  const url = `http://127.0.0.1:${port}`;
  const isUp = () =>
    webFetch(`${url}/health`).then(
      ({ ok }) => ok,
      () => false,
    );
  const { signal } = new AbortController();
  const { value } = await poll(isUp, {
    until: (up) => up || hasEnded,
    timeoutMs: START_TIMEOUT_MS,
    intervalMs: 500,
    signal,
  });
  if (value) return { url, stop: () => server.kill() };
  server.kill();
  throw new Error(
    `AndroidWorld's server did not start. Check that ${python} has its requirements, and that the emulator runs.`,
  );
}

/** AndroidWorld's server prepares and scores each task, and Tapwarden drives the emulator through adb. */
export async function* androidWorld([where = '', ...chosen]: string[], env) {
  const server = /^https?:/.test(where)
    ? { url: where, stop: undefined }
    : await startServer(where, env.PYTHON ?? 'python3');
  async function call(method: string, route: string, query = {}, body = undefined) {
    const response = await webFetch(new URL(`${route}?${new URLSearchParams(query)}`, server.url), {
      method,
      ...(body && { headers: { 'Content-Type': 'application/json' }, body: JSON.stringify(body) }),
    });
    if (!response.ok)
      throw new Error(`AndroidWorld answered ${response.status} to ${route} ${JSON.stringify(query)}.`);
    return response.json();
  }

  async function runTask(name: string) {
    const task = { task_type: name, task_idx: 0 };
    await call('POST', '/task/initialize', task);
    try {
      await call('POST', '/reset', { go_home: true });
      const { goal } = await call('GET', '/task/goal', task);
      const services = createServices(env);
      const request = {
        device: env.ANDROID_SERIAL ?? EMULATOR,
        goal,
        maxSteps: Number(env.MAX_STEPS ?? MAX_STEPS),
      };
      // Some tasks are scored by an accessibility service, which Android suspends while our helper runs.
      const attempted = await attempt(services, request).finally(() => services.devices.close());
      if (attempted.answer)
        await call('POST', '/execute_action', {}, { action_type: 'answer', text: attempted.answer });
      const { score } = await call('GET', '/task/score', task);
      return { ...judged(attempted, score === 1), title: `${name}: ${goal}` };
    } finally {
      await call('POST', '/task/tear_down', task);
    }
  }

  try {
    await call('GET', '/suite/reinitialize', {
      n_task_combinations: 1,
      seed: SEED,
      task_family: 'android_world',
    });
    const { task_list: all } = await call('GET', '/suite/task_list', { max_index: -1 });
    const unknown = chosen.find((name) => !all.includes(name));
    if (unknown) throw new Error(`AndroidWorld has no task "${unknown}". It has: ${all.join(', ')}.`);
    for (const name of chosen.length > 0 ? chosen : all) {
      // One task that cannot be prepared must not end a run of many hours.
      yield await runTask(name).catch(({ message }) => ({
        title: name,
        error: true,
        steps: 0,
        tokens: 0,
        reason: message,
      }));
    }
  } finally {
    server.stop?.();
  }
}
