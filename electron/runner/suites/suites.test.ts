import { XMLParser } from 'fast-xml-parser';
import { readXlsx } from 'hucre/xlsx';
import { createHash } from 'node:crypto';
import { appendFileSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { SETTINGS, SHOP } from '../../../testing/flows';
import { startCli } from '../../../testing/processes';
import { lacks, root } from '../../../testing/requirements';
import { everythingIn, rig } from '../../../testing/rig';
import { SERIAL, startTestPhone } from '../../../testing/test-phone';
import { startSite } from '../../../testing/web-site';
import { writeFiles } from '../../../testing/write-files';
import helperBuild from '#shared/snapshot-helper.json' with { type: 'json' };

const flow = (commands, header = '') => `appId: ${SHOP}\n${header}---\n${commands}\n`;
const PASSES = '- assertTrue: ${true}';

async function withTwoPhones() {
  const [world, second] = await Promise.all([rig(), startTestPhone('second')]);
  onTestFinished(second.close);
  world.device.deviceTable.replace([
    { serial: SERIAL, state: 'device', services: world.device.services },
    { serial: 'second', state: 'device', services: second.services },
  ]);
  return { ...world, second, both: ['-d', `${SERIAL},second`] };
}

it('runs each row on each device, and exports text that stays text', async () => {
  const { cli, home, device, second, both } = await withTwoPhones();
  writeFiles(home, {
    's/a.yaml': flow(
      '- launchApp\n- tapOn: Email\n- inputText: ${user}\n- assertVisible: ${shows}',
      'name: "=1+1;=cmd <img src=x>"\ncase: {id: C7}\n',
    ),
    's/b.yaml': flow('- assertTrue: ${n == 1}', 'case: {id: SHOP-8}\ndata: [{n: 1}]\n'),
    'rows.csv': 'password;user;shows\nhunter22;@first;Nothing\nhunter22;last;Sign in\n',
  });
  const ran = await cli(
    'test',
    's',
    ...both,
    '--each-device',
    '--data',
    'rows.csv',
    '--timeout',
    '300',
    '--junit',
    'r.xml',
    '--report',
    'r.html',
    '--json',
  );
  const { suite, results, causes, build } = ran.json();
  expect([ran.code, build.name]).toEqual([1, `${SHOP} 2.4.1 (241)`]);
  expect(results.map(({ caseId, row, device, outcome }) => [caseId, row, device, outcome].join())).toEqual(
    ['C7,1,%,failed', 'C7,2,%,passed', 'SHOP-8,1,%,passed'].flatMap((line) =>
      [SERIAL, 'second'].map((id) => line.replace('%', id)),
    ),
  );
  expect(causes).toEqual([{ cause: 'Looked for "Nothing", and did not find it.', results: [0, 1] }]);
  for (const phone of [device, second]) expect(phone.page().fields.email).toBe('last');

  const read = (name) => readFileSync(path.join(home, name));
  const { testcase } = new XMLParser({ ignoreAttributes: false, attributeNamePrefix: '' }).parse(
    read('r.xml'),
  ).testsuites.testsuite;
  const ids = testcase.map(({ properties, failure }) => [
    properties.property.find(({ name }) => /^test_/.test(name)),
    !failure,
  ]);
  expect(ids.filter((_, at) => at % 2 === 0)).toEqual([
    [{ name: 'test_id', value: 'C7' }, true],
    [{ name: 'test_id', value: 'C7' }, false],
    [{ name: 'test_key', value: 'SHOP-8' }, true],
  ]);
  expect(new Set(testcase.map(({ name }) => name)).size).toBe(6);
  expect(String(read('r.html'))).toMatch(/data:image\/webp[^]*Failures by cause[^]*=1\+1;=cmd &#x3C;img/);
  await Promise.all(['r.csv', 'r.xlsx'].map((out) => cli('suites', 'export', suite, '--out', out)));
  expect(String(read('r.csv'))).toContain(`"C7","'=1+1;'=cmd <img src=x>","Failed"`);
  const [sheet] = (await readXlsx(read('r.xlsx'))).sheets;
  expect([sheet.rows.length, sheet.rows[1][1], sheet.cells?.get('1,1')?.formula]).toEqual([
    7,
    '=1+1;=cmd <img src=x>',
    undefined,
  ]);
  for (const text of [everythingIn(path.join(home, 'suites')), read('r.html'), read('r.csv')])
    expect(String(text)).not.toContain('hunter22');
  expect(String(read('r.html')) + String(read('r.csv'))).not.toContain(home);
  expect((await cli('runs', 'list', '--suite', suite, '--build', '2.4.1', '--json')).json()).toHaveLength(6);
}, 120_000);

it('sets each condition for its run alone, and gives an error for one that did not take effect', async () => {
  const { cli, home, device } = await rig();
  const { settings } = device.phone.state;
  const keys = [
    'secure/ui_night_mode',
    'system/font_scale',
    `locales/${SHOP}`,
    'system/user_rotation',
    'global/airplane_mode_on',
    'global/wifi_on',
  ];
  const state = () => keys.map((key) => settings[key] ?? '-').join(' ');
  const seen = [];
  device.intercept(/^am start/, (_, service) => (seen.push(state()), service));
  writeFiles(home, { 'a.yaml': flow('- launchApp: {clearState: true}') });
  const { results } = (
    await cli(
      'test',
      'a.yaml',
      '--conditions',
      'dark+font=1.5+language=de,landscape+offline,default',
      '--json',
    )
  ).json();
  expect(results.map(({ condition, outcome }) => `${condition} ${outcome}`)).toEqual([
    'dark+font=1.5+language=de passed',
    'landscape+offline passed',
    'default passed',
  ]);
  expect(seen).toEqual(['2 1.5 de - - 1', '1 - - 1 1 0', '1 - - - 0 1']);

  device.answer(/^settings put system font_scale/, '');
  const refused = await cli('test', 'a.yaml', '--conditions', 'dark+font=2');
  expect([refused.code, seen.length, state()]).toEqual([3, 3, '1 - - - 0 1']);
  expect(refused.stdout).toContain('did not change the font scale');
}, 120_000);

it.skipIf(lacks('conditions in a browser', 'Chromium'))('sets conditions in a real browser', async () => {
  const script = `tell([matchMedia('(prefers-color-scheme: dark)').matches, navigator.language, getComputedStyle(document.documentElement).fontSize])`;
  const [{ cli, home }, site] = await Promise.all([
    rig(),
    startSite({ '/': `<p>Hello</p><script>${script}</script>` }),
  ]);
  onTestFinished(site.close);
  writeFiles(home, { 'a.yaml': `url: ${site.url}\n---\n- launchApp\n- assertVisible: Hello\n` });
  const ran = await cli(
    'test',
    'a.yaml',
    '-d',
    'browser',
    '--conditions',
    'dark+language=de+font=2,offline,portrait,default',
    '--json',
  );
  expect(ran.json().results.map(({ outcome }) => outcome)).toEqual(['passed', 'failed', 'error', 'passed']);
  expect(site.heard).toEqual(['true,de,32px', expect.stringMatching(/^false,en[^,]*,16px/)]);
});

it('marks a pass on retry as flaky, never retries a crash, and runs only the failures again', async () => {
  const { cli, home, device } = await rig();
  Object.assign(device.phone.state.appData, {
    [SHOP]: { signedIn: true, cart: ['Notebook'], orders: [], productViews: 0 },
  });
  writeFiles(home, {
    's/crash.yaml': flow('- launchApp\n- tapOn: Cart.*\n- tapOn: Apply code'),
    's/flaky.yaml': flow('- launchApp\n- tapOn: Add\n- assertVisible: Cart \\(3\\)'),
    's/good.yaml': flow(PASSES),
  });
  const first = (await cli('test', 's', '--retries', '2', '--timeout', '1500', '--json')).json();
  expect(first.results).toMatchObject([
    { outcome: 'failed', crash: { kind: 'java' } },
    { outcome: 'passed', flaky: true, tries: [{ outcome: 'failed' }] },
    { outcome: 'passed' },
  ]);
  expect([device.phone.state.crashes.length, first.results[2].flaky]).toEqual([1, undefined]);

  writeFiles(home, { 's/crash.yaml': flow('- launchApp') });
  const again = await cli('test', '--only-failed', first.suite, '--json');
  expect([again.code, again.json().results.map(({ name }) => name)]).toEqual([0, ['crash']]);
  const signed = await cli(
    'releases',
    'sign',
    '2.4.1',
    '--name',
    'QA lead',
    '--decision',
    'rejected',
    '--json',
  );
  expect(signed.json()).toMatchObject({
    counts: { crashed: 1, flaky: 1, passed: 1 },
    signOffs: [{ name: 'QA lead', decision: 'rejected' }],
  });
}, 120_000);

it('survives a kill, restores the condition, and resumes without running a finished test again', async () => {
  const { cli, env, home, device } = await rig();
  writeFiles(home, {
    's/a.yaml': flow('- launchApp'),
    's/b.yaml': flow(`- launchApp: ${SETTINGS}`),
    's/c.yaml': flow('- assertTrue: ${KEY == "private"}'),
  });
  const hung = device.hang(/^am start.*settings/);
  const running = startCli(['test', 's', '--conditions', 'dark+font=1.5', '-e', 'KEY=private'], env);
  await expect.poll(() => hung.started, { timeout: 50_000 }).toBe(true);
  const [{ id, state }] = (await cli('suites', 'list', '--json')).json();
  expect([state, (await cli('test', '--resume', id, '-e', 'KEY=private')).stderr]).toEqual([
    'running',
    expect.stringContaining('RUN_ACTIVE'),
  ]);
  await running.stop('SIGKILL');
  const file = path.join(home, 'suites', `${id}.jsonl`);
  appendFileSync(file, '\n{"slot":1,"outc');
  expect((await cli('suites', 'show', id, '--json')).json()).toMatchObject({
    state: 'incomplete',
    outcome: 'stopped',
    counts: { passed: 1, stopped: 2 },
  });
  expect((await cli('test', '--resume', id)).stderr).toContain('variables KEY');

  const resumed = await cli('test', '--resume', id, '-e', 'KEY=private', '--json');
  expect(resumed.json()).toMatchObject({ suite: id, state: 'finished', counts: { passed: 3 } });
  expect(device.commands.filter((command) => /^am start.*shop/.test(command))).toHaveLength(1);
  const { settings } = device.phone.state;
  expect([settings['secure/ui_night_mode'], settings['system/font_scale']]).toEqual(['1', undefined]);
  expect(readFileSync(file, 'utf8')).not.toContain('private');
}, 120_000);

it('merges the shards of two computers, and refuses one that is missing', async () => {
  const [one, two] = await Promise.all([rig(), rig()]);
  const zips = await Promise.all(
    [one, two].map(async ({ cli, home }, at) => {
      writeFiles(home, {
        's/a.yaml': flow(PASSES),
        's/b.yaml': flow('- assertTrue: ${false}'),
        's/c.yaml': flow('- manual: Look'),
      });
      const { suite } = (await cli('test', 's', '--shard', `${at + 1}/2`, '--json')).json();
      return (await cli('suites', 'export', suite, '--format', 'zip', '--json')).json().path;
    }),
  );
  expect(await one.cli('suites', 'merge', zips[0], zips[0])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('each of the 2 shards once'),
  });
  const merged = await one.cli('suites', 'merge', zips[1], zips[0], '--json');
  const { results } = merged.json();
  expect([merged.code, results.map(({ name, outcome }) => `${name} ${outcome}`)]).toEqual([
    1,
    ['a passed', 'c unverified', 'b failed'],
  ]);
  expect((await one.services.runs.read(results[2].id)).events.at(-1).outcome).toBe('failed');
  expect((await one.services.suites.builds()).flatMap(({ suites }) => suites)).toEqual([merged.json().suite]);
}, 120_000);

it('installs a real APK on every device first, and runs nothing on a device that refuses it', async () => {
  const { cli, home, device, second, both } = await withTwoPhones();
  second.withoutHelper();
  writeFiles(home, { 'a.yaml': flow('- launchApp') });
  const ran = await cli(
    'test',
    'a.yaml',
    ...both,
    '--each-device',
    '--install',
    path.join(root, 'dist/android/snapshot-helper.apk'),
    '--json',
  );
  expect(ran.code).toBe(3);
  expect(ran.json()).toMatchObject({
    build: {
      app: helperBuild.package,
      version: helperBuild.version,
      build: String(helperBuild.versionCode),
      sha256: helperBuild.sha256,
    },
    results: [{ outcome: 'passed' }, { outcome: 'error', device: 'second' }],
  });
  expect([device.page().app, second.inputs()]).toEqual([SHOP, []]);
});

it('installs split APKs in one session, and says that tests were shared out', async () => {
  const { cli, home, device, second, both } = await withTwoPhones();
  const received = [];
  for (const phone of [device, second]) {
    phone.answer(
      /^cmd package install-create --user 0 -t -r -S 9$/,
      'Success: created install session [42]\n',
    );
    phone.answer(/^cmd package install-commit 42$/, () => (received.push('commit'), 'Success\n'));
    phone.intercept(/^cmd package install-write -S \d 42 /, (name) => async ({ input, write }) => {
      received.push(String(await input.take(Number(/-S (\d)/.exec(name)[1]))));
      write(Buffer.from('Success: streamed\n'));
    });
  }
  writeFiles(home, { 'a.yaml': flow('- launchApp'), 'build/base.apk': 'base', 'build/de.apk': 'split' });
  const { code, stdout } = await cli('test', 'a.yaml', ...both, '--install', 'build');
  const hash = (text) => createHash('sha256').update(text).digest('hex');
  expect([code, received.sort()]).toEqual([0, ['base', 'base', 'commit', 'commit', 'split', 'split']]);
  expect(stdout).toContain(
    `build ${SHOP} 2.4.1 (241) #${hash(['base', 'split'].map(hash).sort().join('\n')).slice(0, 7)}`,
  );
  expect(stdout).toContain('tests shared out');
});
