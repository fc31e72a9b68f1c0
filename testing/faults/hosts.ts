import os from 'node:os';
import { ApiServer } from '../../electron/api/server';
import { createServices } from '../../electron/services/services';
import { startCli } from '../processes';
import { callerOf, resultOf } from '../served';
import { SERIAL } from '../test-phone';

const running = new Set<number>();
process.on('exit', () => running.forEach((pid) => process.kill(pid, 'SIGKILL')));

/** The built command line, in a process group of its own, so that any child that outlives it shows. */
function startProcess(args: string[], env) {
  const child = startCli(args, env, '', { detached: true, cwd: os.tmpdir() });
  running.add(child.pid);
  const ended = child.ended.finally(() => running.delete(child.pid));
  return {
    ...child,
    ended,
    isRunning: () => running.has(child.pid),
    kill: () => void child.stop('SIGKILL'),
    close: () => child.stop(),
    hasChildren() {
      try {
        return process.kill(-child.pid, 0);
      } catch {
        return false;
      }
    },
  };
}

const troubleOf = ({ code, message }) => ({ outcome: 'error', reason: `${code}: ${message}` });

/** Runs a job through the contract, as the window does. */
function throughContract(connect, onEvent) {
  let begin, end;
  const begun = new Promise((resolve) => (begin = resolve));
  const ended = new Promise((resolve) => (end = resolve));
  const connected = connect(({ type, run, event, suite }) => {
    if (event?.type === 'run_started') begin(run);
    if (type === 'event') onEvent(run, event);
    if (event?.type === 'run_ended') end(event);
    // A flow that could not begin has no run.
    if (suite?.isRunning === false) end(suite.results[0]);
  });
  const call = async (method, params) => (await connected)(method, params);
  return {
    call,
    // Requests are taken in order, so the second one's answer shows that Stop has been heard.
    pressStop: () => begun.then((run) => Promise.race([call('runs.stop', { run }), call('runs.active')])),
    async run({ goal, flow, ask }) {
      const common = { device: SERIAL, ask };
      const started = flow
        ? call('flows.run', { ...common, path: flow, repeat: 1, variables: {}, allowedHosts: [] })
        : call('runs.start', { ...common, ...goal, expect: [] });
      return started.then(() => ended, troubleOf);
    },
  };
}

/** The ways to run Tapwarden. `run` gives the ending that its user is told, or nothing if the process died. */
export const hosts = {
  /** What stands behind the window, in this process. */
  window(env, onEvent) {
    const api = new ApiServer(createServices(env));
    const connect = (onNotice) => {
      api.subscribe(onNotice);
      return (method, params = null) => api.handle({ method, params }).then(resultOf);
    };
    return { ...throughContract(connect, onEvent), close: () => api.close() };
  },

  serve(env, onEvent) {
    const server = startProcess(['serve', '--json'], env);
    const contract = throughContract((onNotice) => callerOf(server, onNotice), onEvent);
    const run = (job) => Promise.race([contract.run(job), server.ended.then(() => undefined)]);
    return { ...server, ...contract, run };
  },

  cli(env) {
    const host = {
      isRunning: () => false,
      close: async () => undefined,
      // Ctrl+C. Nothing shows when it has been heard, so only the run's ending and what it leaves are judged.
      pressStop: () => host.stop('SIGINT'),
      async run({ goal, flow, ask }) {
        const [{ text, is }] = goal.checks;
        const words = flow
          ? ['test', flow]
          : ['run', goal.goal, '--app', goal.app, is === 'visible' ? '--expect' : '--expect-not', text];
        Object.assign(host, startProcess([...words, '--ask', ask, '-d', SERIAL], env));
        const { code, stdout, stderr } = await host.ended;
        const outcome = { 0: 'passed', 1: 'failed', 3: 'error', 4: 'stopped' }[code] ?? `exit code ${code}`;
        return code === null ? undefined : { outcome, reason: stdout + stderr };
      },
    };
    return host;
  },
};
