import { once } from 'node:events';
import { SYSTEM_PID } from '../state';
import { type Call, lines, type Output, print, type Tool, valueAfter } from './tool';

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

export const logTools: Record<string, Tool> = { logcat, ps };
