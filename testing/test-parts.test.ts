import { PassThrough } from 'node:stream';
import { text } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { runPart, summaryOf } from '../scripts/test-parts.js';

test('the summary repeats why an early part failed, and names every part', async () => {
  const out = new PassThrough();
  const printed = text(out);
  const part = (name, code, live?) => runPart(name, [process.execPath, '-e', code], { out, live });
  const parts = [
    await part('first', 'console.log("line\\n".repeat(500) + "The cause"); process.exitCode = 1', true),
    await part('second', 'process.kill(process.pid, "SIGKILL")'),
    await part('third', 'console.log("All is well")'),
  ];
  out.end();
  expect(await printed).toMatch(/^(line\n){500}The cause\nAll is well\n$/);
  const summary = summaryOf(parts);
  expect(summary).toContain('The cause');
  expect(summary).not.toContain('All is well');
  expect(summary.split('\n').length).toBeLessThan(120);
  expect(summary).toMatch(/Failed: first \(exit code 1\)\nFailed: second \(.+\)\nPassed: third$/);
});
