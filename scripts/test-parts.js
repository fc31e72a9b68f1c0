// Runs the parts of the test suite at the same time, and says at the end which of them failed.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { root } from './project.js';

const REPEATED_LINES = 100;

/** Runs a command without blocking. Its output is printed at its end, so that parts do not mix, unless it is `live`. */
export async function runPart(name, [program, ...args], { env, live = false, out = process.stdout } = {}) {
  const child = spawn(program, args, { cwd: root, env });
  const chunks = [];
  for (const stream of [child.stdout, child.stderr]) {
    stream.on('data', (data) => chunks.push(data));
    if (live) stream.pipe(out, { end: false });
  }
  const [code, signal] = await once(child, 'close');
  const output = Buffer.concat(chunks).toString();
  if (!live) out.write(output);
  return { name, output, passed: code === 0, ending: signal ?? `exit code ${code}` };
}

/** Repeats the end of each failed part, where its runner explains the failures: CI may keep only the end of a log. */
export function summaryOf(parts) {
  const failures = parts
    .filter(({ passed }) => !passed)
    .flatMap(({ name, output }) => [`\nThe end of ${name}:`, ...output.split('\n').slice(-REPEATED_LINES)]);
  const results = parts.map(({ name, passed, ending }) =>
    passed ? `Passed: ${name}` : `Failed: ${name} (${ending})`,
  );
  return [...failures, ...results].join('\n');
}
