import { once } from 'node:events';
import helperBuild from '#shared/snapshot-helper.json' with { type: 'json' };
import { SYSTEM_PID } from '../state';
import { type Call, lines, type Output, print, type Tool, valueAfter } from './tool';

const [HELPER_PID, SHELL_PID] = [3001, 3002];

/** Only `-T` follows the log. Without it, it prints what there is and ends, as `logcat -d` does. */
async function logcat({ args, phone, write, hangUp }: Call): Promise<Output> {
  if (args.includes('-c')) phone.state.log = [];
  const { log } = phone.state;
  const from = valueAfter(args, '-T') ?? valueAfter(args, '-t') ?? '';
  const past = /^\d+$/.test(from) ? log.slice(-Number(from)) : log.filter((line) => line >= from);
  if (!args.includes('-T') || args.includes('-d')) return print(...past);
  const send = (logged: string[]): void => write(Buffer.from(lines(...logged)));
  send(['--------- beginning of main', ...past]);
  phone.logReaders.add(send);
  if (!hangUp.aborted) await once(hangUp, 'abort');
  phone.logReaders.delete(send);
  return {};
}

function ps({ phone }: Call): Output {
  const processes = Object.entries({ system_server: SYSTEM_PID, ...phone.state.pids });
  return print('  PID NAME', ...processes.map(([name, pid]) => `${String(pid).padStart(5)} ${name}`));
}

function pidof({ args, phone }: Call): Output {
  const isHelper = args.at(-1) === helperBuild.package && phone.helper.isRunning;
  const pid = isHelper ? HELPER_PID : phone.state.pids[args.at(-1) ?? ''];
  return pid ? print(String(pid)) : { exitCode: 1 };
}

function log({ args, phone }: Call): Output {
  phone.log('E', valueAfter(args, '-t') ?? 'log', args.slice(-1), SHELL_PID);
  return {};
}

/** `dumpsys activity exit-info`, with the latest first. Only crashes are remembered. */
export function exitReport({ args: [, , app], phone }: Call): Output {
  const crashes = phone.state.crashes.filter((crash) => crash.app === app).reverse();
  return print(
    'ACTIVITY MANAGER PROCESS EXIT INFO (dumpsys activity exit-info)',
    ...crashes.flatMap(({ time, pid }, position) => [
      `      ApplicationExitInfo #${position}:`,
      `        timestamp=${time} pid=${pid} realUid=10100 packageUid=10100 definingUid=10100 user=0`,
      `        process=${app ?? ''} reason=4 (APP CRASH(EXCEPTION)) subreason=0 (UNKNOWN) status=0`,
      '        importance=100 pss=0.00 rss=0.00 description=crash state=empty trace=null',
    ]),
  );
}

export const logTools: Record<string, Tool> = { logcat, log, ps, pidof };
