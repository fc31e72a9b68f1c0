import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { onTestFinished } from 'vitest';

/** An X server of the test's own, which ends with it. */
export async function startDisplay() {
  const server = spawn('Xvfb', [
    '-displayfd',
    '1',
    '-screen',
    '0',
    '800x600x24',
    '-nolisten',
    'tcp',
    '-noreset',
  ]);
  onTestFinished(() => void server.kill());
  const display = `:${String((await once(server.stdout, 'data'))[0]).trim()}`;
  const run = (program: string, args: string[]) => {
    const child = spawn(program, args, { env: { ...process.env, DISPLAY: display, LC_ALL: 'C.UTF-8' } });
    onTestFinished(() => void child.kill());
    return child;
  };

  /** `xev` over the whole screen, with the buttons and keys that it has been sent. */
  async function watchEvents() {
    let output = '';
    const xev = run('xev', ['-geometry', '800x600+0+0', '-bw', '0']);
    xev.stdout.on('data', (data) => (output += data));
    while (!output.includes('Expose')) await once(xev.stdout, 'data');
    return () =>
      output.split('\n\n').flatMap((event) => {
        const [, kind, x, y, state] =
          /^(\w+) event[^]*root:\((\d+),(\d+)\),\s+state (\w+)/.exec(event.trim()) ?? [];
        const [button, key] = [/button (\d+)/.exec(event)?.[1], /keysym \w+, (\w+)/.exec(event)?.[1]];
        return button || key ? { kind, x: +x, y: +y, state: +state, button: button && +button, key } : [];
      });
  }
  return { id: `x11:${display}`, display, run, watchEvents };
}
