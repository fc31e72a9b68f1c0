import { appOf, type ThreadLine } from './lines';

const isFromSystem = ({ tag }: ThreadLine): boolean =>
  tag === 'ActivityManager' || tag === 'ActivityTaskManager';

/** The app whose activity this line starts, if it starts one. */
export const appOpenedBy = (line: ThreadLine): string | undefined =>
  isFromSystem(line) ? /^START u\d+ \{.*?\bcmp=([\w.]+)\//.exec(line.text)?.[1] : undefined;

/** Which app runs under which pid: from `ps` at first, and then from the log. */
export class Processes {
  private readonly apps = new Map<number, string>();

  /** Takes the output of `ps -o PID,NAME`. */
  list(printed: string): void {
    for (const [, pid, name = ''] of printed.matchAll(/^ *(\d+) +(\S+)/gm))
      this.apps.set(Number(pid), appOf(name));
  }

  /** Returns the app that wrote the line. */
  follow(line: ThreadLine): string | undefined {
    if (isFromSystem(line)) {
      const [, started, name = ''] = /^Start proc (\d+):([^/\s]+)\//.exec(line.text) ?? [];
      const [, died] = /^Process \S+ \(pid (\d+)\) has died/.exec(line.text) ?? [];
      if (started) this.apps.set(Number(started), appOf(name));
      if (died) this.apps.delete(Number(died));
    }
    return this.apps.get(line.pid);
  }
}
