import { XMLParser, XMLValidator } from 'fast-xml-parser';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { CONTACTS, SHOP } from '../../../testing/flows';
import { startCli } from '../../../testing/processes';
import { rig } from '../../../testing/rig';
import { startTestPhone } from '../../../testing/test-phone';
import { writeFiles } from '../../../testing/write-files';

const flow = (commands, header = '') => `appId: ${SHOP}\n${header}---\n${commands}\n`;

it('names an invalid file by its line, and runs nothing', async () => {
  const { cli, home, device } = await rig();
  writeFiles(home, {
    's/a.yaml': flow('- launchApp\n- inputText: ${USER} ${secret.PIN}'),
    's/b.yaml': flow('- back\n- asertVisible: fine'),
    'r.xml': '<testsuites/>',
  });
  expect(await cli('test', 's', '--junit', 'r.xml')).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/^s.b.yaml:4: There is no command/),
  });
  expect(readFileSync(path.join(home, 'r.xml'), 'utf8')).toMatch(
    /errors="1"[^]*<error [^>]*no secret named PIN/,
  );
  expect((await cli('test', 's/a.yaml', '--check', '--json')).json()).toMatchObject({ ok: true, faults: [] });
  expect(await cli('test', 's/a.yaml')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('no secret named PIN'),
  });
  expect(device.commands).toEqual([]);
});

it('leaves a JUnit report with an error when it is killed', async () => {
  const { env, home, device } = await rig();
  writeFiles(home, { 'a.yaml': flow('- back\n- assertVisible: Never there') });
  const { stop } = startCli(['test', 'a.yaml', '--junit', 'r.xml'], env);
  await expect.poll(() => device.inputs(), { timeout: 30_000 }).not.toEqual([]);
  await stop('SIGKILL');
  const xml = readFileSync(path.join(home, 'r.xml'), 'utf8');
  expect(XMLValidator.validate(xml)).toBe(true);
  expect(xml).toMatch(/errors="1"[^]*<error [^>]*was killed[^>]*--resume \d+/);
});

it('keeps failures and errors apart, gives rates, and takes shards', async () => {
  const { cli, home } = await rig();
  writeFiles(home, {
    's/a.yaml': flow('- launchApp: {stopApp: false}\n- assertVisible: ${TITLE}'),
    's/b.yaml': flow('- tapOn: Sign inn', 'name: "<b> & \\"\\x01"\n'),
    's/c.yaml': flow('- inputText: ${UNSET}'),
    's/d.yaml': flow('- back', 'tags: [slow]\n'),
  });
  const ran = await cli(
    'test',
    's',
    '--junit',
    'out/r.xml',
    '--exclude-tags',
    'slow',
    '-e',
    'TITLE=Welcome.*',
    '--timeout',
    '300',
    '--repeat',
    '2',
  );
  expect(ran.code).toBe(1);
  expect(ran.stdout).toMatch(
    /- - tapOn: Sign inn\n\+ - tapOn: Sign in\nAccept it with: tapwarden runs repair/,
  );
  expect(ran.stdout).toMatch(/b.yaml +failed 2 of 2[^]*failed 2 of 6, error 2 of 6\n$/);
  const xml = readFileSync(path.join(home, 'out/r.xml'), 'utf8');
  expect(XMLValidator.validate(xml)).toBe(true);
  const { testsuite } = new XMLParser({ ignoreAttributes: false, attributeNamePrefix: '' }).parse(
    xml,
  ).testsuites;
  expect(testsuite).toMatchObject({ tests: '6', failures: '2', errors: '2' });
  expect(testsuite.testcase[2]).toMatchObject({
    name: '<b> & "\ufffd #1',
    classname: 's.b',
    failure: { '#text': expect.stringContaining('Proposed repair') },
  });

  expect((await cli('runs', 'repair', /runs repair (\S+)/.exec(ran.stdout)[1])).code).toBe(0);
  const shard = await cli('test', 's', '--shard', '2/2', '--json');
  expect([shard.code, shard.json().results.map(({ file }) => path.basename(file))]).toEqual([
    0,
    ['b.yaml', 'd.yaml'],
  ]);
  const exported = await cli('runs', 'export', shard.json().results[0].id, '--format', 'flow');
  expect(exported.stdout).toContain('id: sign_in');
});

it('shares one suite among 8 phones with no crossed actions, and gets by without one that is gone', async () => {
  const { cli, home, device } = await rig();
  const phones = await Promise.all(Array.from({ length: 8 }, (_, n) => startTestPhone(`phone-${n}`)));
  onTestFinished(() => Promise.all(phones.map((phone) => phone.close())).then(() => undefined));
  device.deviceTable.replace(
    phones.map(({ services }, n) => ({ serial: `phone-${n}`, state: 'device', services })),
  );
  const saving = (n) =>
    `appId: ${CONTACTS}\nname: n${n}\n---\n- launchApp\n- tapOn: Create contact\n- tapOn: Name\n- inputText: n${n} \${MAESTRO_DEVICE_UDID}\n- tapOn: Save\n`;
  writeFiles(home, Object.fromEntries(Array.from({ length: 12 }, (_, n) => [`s/${n}.yaml`, saving(n)])));

  const ran = await cli('test', 's', '-d', ['gone', ...phones.map((_, n) => `phone-${n}`)].join(), '--json');
  const { counts, results } = ran.json();
  expect([ran.code, counts.passed]).toEqual([0, 12]);
  expect(ran.stderr).toContain('gone takes no more flows');
  phones.forEach(({ phone }, n) => {
    const own = results
      .filter((result) => result.device === `phone-${n}`)
      .map(({ name }) => `${name} phone-${n}`);
    const saved = phone.state.appData[CONTACTS].map(({ name }) => name).filter((name) => /^n\d/.test(name));
    expect(own.length).toBeGreaterThan(0);
    expect(saved.sort()).toEqual(own.sort());
  });
}, 120_000);
