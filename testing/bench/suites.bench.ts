import { readdirSync } from 'node:fs';
import path from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { SHOP } from '../flows';
import { startCli } from '../processes';
import { rig, tempFolder } from '../rig';
import { PUBLISHED_DELAYS, startSlowPhone } from '../slow-phone';
import { writeFiles } from '../write-files';

async function timed(name: string, args: string[], env) {
  const started = performance.now();
  const result = await startCli([...args, '--json'], env).ended;
  const seconds = (performance.now() - started) / 1000;
  process.stdout.write(`${name}: ${seconds.toFixed(2)} s\n`);
  expect(result.code, result.stderr).toBe(0);
  return { seconds, ...result.json() };
}

it('imports 5,000 cases', async () => {
  const env = { TAPWARDEN_HOME: tempFolder() };
  const list = (text) =>
    `"${[1, 2, 3, 4, 5].map((step) => `${step}. ${text} ${step} of the ""Cart"" page`).join('\n')}"`;
  const rows = Array.from(
    { length: 5000 },
    (_, n) =>
      `C${n},Check the cart with item ${n},Cart > Items,Signed in,${list('Tap button')},${list('It shows part')}\n`,
  );
  writeFiles(env.TAPWARDEN_HOME, {
    'cases.csv': `ID,Title,Section,Preconditions,Steps,Expected Result\n${rows.join('')}`,
  });
  const args = ['cases', 'import', 'cases.csv', '--out', 'tests'];
  const [first, again] = [
    await timed('5,000 cases of 5 steps', args, env),
    await timed('The same file again', args, env),
  ];
  expect(readdirSync(path.join(env.TAPWARDEN_HOME, 'tests'))).toHaveLength(5000);
  expect(again.cases.filter(({ change }) => change === 'unchanged')).toHaveLength(5000);
  expect(Math.max(first.seconds, again.seconds)).toBeLessThan(5);
});

it('shares a suite among four slow phones', { timeout: 600_000 }, async () => {
  const { env, home, device } = await rig();
  const phones = await Promise.all([0, 1, 2, 3].map(() => startSlowPhone({ delays: PUBLISHED_DELAYS })));
  onTestFinished(() => Promise.all(phones.map((phone) => phone.close())).then(() => undefined));
  device.deviceTable.replace(
    phones.map(({ services }, n) => ({ serial: `p${n}`, state: 'device', services })),
  );
  const flow = `appId: ${SHOP}\n---\n- launchApp\n- tapOn: Sign in\n- assertVisible: Wrong.*\n`;
  writeFiles(home, Object.fromEntries(Array.from({ length: 8 }, (_, n) => [`s/${n}.yaml`, flow])));
  const [one, four] = [
    await timed('One phone', ['test', 's', '-d', 'p0'], env),
    await timed('Four phones', ['test', 's', '-d', 'p0,p1,p2,p3'], env),
  ];
  process.stdout.write(`Four phones are ${(one.seconds / four.seconds).toFixed(2)} times as fast.\n`);
  expect(one.seconds / four.seconds).toBeGreaterThanOrEqual(3.5);
});
