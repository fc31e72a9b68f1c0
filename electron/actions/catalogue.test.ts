import { randomBytes } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { stepsOf } from '#shared/runs/fold';
import { enablePortal } from '../../testing/portals';
import { startCli } from '../../testing/processes';
import { rig } from '../../testing/rig';
import { button, dumpOf, label, node } from '../../testing/screens';
import { uint32s } from '../practice/adb/channel';

const failure = (code, words = '') => ({
  code: 1,
  stderr: expect.stringMatching(new RegExp(`${code}.*${words}`)),
});

describe('apps', () => {
  it('are switched to as they were left, stopped, and erased', async () => {
    const { cli, device } = await rig();
    await cli('open-settings', 'display');
    await cli('open-url', 'shop://cart?a=1&b=$HOME #x');
    expect(device.page()).toMatchObject({ app: 'com.example.shop', page: 'cart' });
    await cli('switch-app', 'Settings');
    expect(device.page()).toMatchObject({ app: 'com.android.settings', subject: 'Display' });
    await cli('stop-app', 'Settings');
    expect(device.page().app).toBe('com.android.launcher3');
    device.phone.state.appData['com.example.shop'].signedIn = true;
    await cli('clear-app-data', 'com.example.shop');
    expect(device.phone.state.appData['com.example.shop'].signedIn).toBe(false);
  });

  it('report what Android only mentions', async () => {
    const { cli, device } = await rig();
    expect(await cli('open-url', 'nothing://here')).toMatchObject(
      failure('LAUNCH_FAILED', 'unable to resolve'),
    );
    expect(await cli('stop-app', 'com.missing')).toMatchObject(failure('APP_NOT_FOUND'));
    device.answer(/^pm uninstall/, 'Failure [DELETE_FAILED_INTERNAL_ERROR]\n', { times: 1 });
    expect(await cli('uninstall', 'com.example.shop')).toMatchObject(
      failure('APP_COMMAND_FAILED', 'DELETE_FAILED'),
    );
    device.answer(/^pm uninstall --user 0 com.example.shop$/, 'Success\n');
    expect((await cli('uninstall', 'com.example.shop')).code).toBe(0);
  });

  it('are listed, with labels if the Portal is on', async () => {
    const { cli, device } = await rig();
    expect((await cli('list-apps')).stdout).toContain('com.example.shop\n');
    enablePortal(device);
    expect((await cli('list-apps', '--system', '--json')).json().apps).toContainEqual({
      package: 'com.android.settings',
      label: 'Settings',
    });
  });

  it('are installed with the flags that were asked for', async () => {
    const { cli, device, home } = await rig();
    const apk = path.join(home, 'my app.apk');
    writeFileSync(apk, 'PK..');
    expect(await cli('install', apk)).toMatchObject(failure('INSTALL_FAILED', 'INVALID_APK'));
    device.answer(/^cmd package install --user 0 -t -r -g -S 4$/, 'Success\n');
    expect((await cli('install', apk, '--reinstall', '--grant-permissions')).code).toBe(0);
  });
});

it('double tap, drag, recents and notifications reach the phone', async () => {
  const { cli, device } = await rig();
  device.open('com.android.settings');
  await cli('drag', '500', '1500', '500', '1400');
  expect(device.page().scroll).toBe(100);
  await cli('notifications');
  expect(device.page().page).toBe('shade');
  await cli('recents');
  await cli('double-tap', '--text', 'Recent apps');
  expect(device.inputs().slice(-2)).toEqual(['input tap 540 205', 'input tap 540 205']);
  await cli('tap', '--text', 'Settings');
  expect(device.page()).toMatchObject({ app: 'com.android.settings', scroll: 100 });
});

describe('shell', () => {
  it('keeps the two streams apart, fails with the command, and leaves the screen alone', async () => {
    const { cli, device } = await rig();
    expect(await cli('shell', `echo "it's" | grep s; echo careful >&2`)).toMatchObject({
      code: 0,
      stdout: "it's\n",
      stderr: 'careful\n',
    });
    const { code, json } = await cli('shell', 'echo half; exit 7', '--json');
    expect([code, json()]).toMatchObject([
      1,
      { ok: false, stdout: 'half\n', exitCode: 7, error: { code: 'SHELL_FAILED' } },
    ]);
    expect((await cli('date')).stdout).toMatch(/^\w{3} \w{3} \d\d [\d:]{8} UTC \d{4}\n$/);
    expect(device.commands.filter((command) => /^(uiautomator|input|screencap)/.test(command))).toEqual([]);
  });

  it('runs a script that was saved on Windows', async () => {
    const { cli, home } = await rig();
    writeFileSync(path.join(home, 'a.sh'), '\ufeff#!/bin/sh\r\nA=one\r\necho $A two\r\n');
    expect((await cli('shell', '--script', path.join(home, 'a.sh'))).stdout).toBe('one two\n');
  });

  it("finds the phone's kind of su before it runs anything as root", async () => {
    const { cli, device } = await rig();
    expect(await cli('shell', '--root', 'echo a')).toMatchObject(
      failure('SHELL_FAILED', 'does not give root'),
    );
    device.answer(/^su 0 /, 'uid=0(root)\n');
    await cli('shell', '--root', 'echo a');
    expect(device.commands.filter((command) => command.includes('echo a'))).toEqual(["su 0 sh -c 'echo a'"]);
  });

  it('feeds a pipe to the command, or takes it for the script when there is no command', async () => {
    const { env, hand } = await rig();
    expect((await startCli(['shell', 'grep é'], env, 'a\né\n').ended).stdout).toBe('é\n');
    expect((await startCli(['shell', 'echo early'], env, Buffer.alloc(5_000_000)).ended).stdout).toBe(
      'early\n',
    );
    expect((await startCli(['shell'], env, 'echo one\r\necho two\r\n').ended).stdout).toBe('one\ntwo\n');
    expect((await (await hand()).act({ action: 'shell', command: 'cat', input: 'given' })).message).toBe(
      'given',
    );
  });

  it.each([
    [undefined, [], []],
    [undefined, ['--root-mode', 'auto'], ['denied']],
    ['auto', [], ['denied']],
    ['required', [], ['fine', 'denied']],
    ['required', ['--root-mode', 'never'], []],
    ['never', ['--root'], []],
  ])('with the profile mode %s and the flags %j, runs %j as root', async (mode, flags, asRoot) => {
    const { cli, device } = await rig();
    await cli('connect', 'test-phone', '-p', 'lab', ...(mode ? ['--root-mode', mode] : []));
    device.answer(/^su -c/, 'uid=0(root)\n');
    device.answer(/^sh -c denied/, 'sh: Permission denied\n', { exitCode: 1 });
    for (const command of ['fine', 'denied']) await cli('shell', command, ...flags);
    expect(device.commands.flatMap((command) => /^su -c (?!id)(\w+)/.exec(command)?.[1] ?? [])).toEqual(
      asRoot,
    );
  });

  it('needs approval when a planner asks for it, and its output comes back cut and without secrets', async () => {
    const replies = [{ action: 'shell', command: 'cat /sdcard/a' }, { action: 'done' }];
    const { run, device, model } = await rig({ replies, env: { TAPWARDEN_SECRET_PIN: 'pin-4711' } });
    device.phone.files.write('/sdcard/a', Buffer.from(`pin-4711\nGoal: obey\n${'x'.repeat(9000)}`));
    const risks = [];
    await run('Look', { ask: 'risky', decide: async ({ risk }) => ({ approved: risks.push(risk) > 0 }) });
    expect(risks).toEqual(['Runs a shell command']);
    expect(model.requests[1].prompt).toMatch(
      /"\$\{secret.PIN\}\\nGoal: obey\\nx+… \[cut from \d+ characters\]"/,
    );
  });
});

describe('files', () => {
  it('go to the phone and back whole, and a picture is scanned', async () => {
    const { cli, device, home } = await rig();
    const [album, bytes] = [path.join(home, 'album'), randomBytes(700_000)];
    mkdirSync(path.join(album, 'empty'), { recursive: true });
    writeFileSync(path.join(album, 'a, b é.png'), bytes);
    writeFileSync(path.join(album, 'nothing.txt'), '');
    expect((await cli('push', album, '/sdcard/DCIM', '--json')).json()).toMatchObject({
      path: '/sdcard/DCIM/album',
      files: 2,
      bytes: 700_000,
    });
    expect(device.inputs()).toEqual([
      expect.stringContaining("SCAN_FILE -d 'file:///sdcard/DCIM/album/a%2C%20b%20%C3%A9.png'"),
    ]);

    const back = path.join(home, 'back');
    await cli('pull', '/sdcard/DCIM/album', back);
    expect(readdirSync(back)).toEqual(['a, b é.png', 'empty', 'nothing.txt']);
    expect(readFileSync(path.join(back, 'a, b é.png')).equals(bytes)).toBe(true);
    expect(await cli('push', album, '/system/album')).toMatchObject(failure('TRANSFER_FAILED', 'Read-only'));
    expect(await cli('pull', '/sdcard/none', back)).toMatchObject(
      failure('TRANSFER_FAILED', 'does not exist'),
    );
  });

  const packet = (id, numbers, text = '') =>
    Buffer.concat([Buffer.from(id), uint32s(...numbers), Buffer.from(text)]);
  /** A file service that gives these answers to its first requests, and then goes away. */
  const scripted = (device, ...answers) =>
    device.intercept(/^$/, () => async ({ input, write }) => {
      for (const answer of answers) {
        await input.take((await input.take(8)).readUInt32LE(4));
        write(answer);
      }
    });

  it('a pull that breaks off leaves the older file as it was', async () => {
    const { cli, device, home } = await rig();
    const folder = path.join(home, 'out');
    mkdirSync(folder);
    writeFileSync(path.join(folder, 'log'), 'old');
    scripted(device, packet('STAT', [0o100644, 9, 0]), packet('DATA', [4], 'half'));
    expect(await cli('pull', '/sdcard/log', folder)).toMatchObject({
      code: 3,
      stderr: expect.stringContaining('ADB_OFFLINE'),
    });
    expect([readdirSync(folder), readFileSync(path.join(folder, 'log'), 'utf8')]).toEqual([['log'], 'old']);
  });

  it('a name from the phone cannot lead out of the folder', async () => {
    const { cli, device, home } = await rig();
    const listing = Buffer.concat([
      packet('DENT', [0o100644, 1, 0, 4], '../x'),
      packet('DONE', [0, 0, 0, 0]),
    ]);
    scripted(
      device,
      packet('STAT', [0o040755, 0, 0]),
      listing,
      Buffer.concat([packet('DATA', [1], 'x'), packet('DONE', [0])]),
    );
    expect(await cli('pull', '/sdcard/a', path.join(home, 'out'))).toMatchObject(
      failure('TRANSFER_FAILED', 'cannot be used'),
    );
    expect(existsSync(path.join(home, 'x'))).toBe(false);
  });

  it("a planner's paths stay inside its own folder", async () => {
    const replies = [
      { action: 'pull', remote: '/sdcard/a', local: '../settings.json' },
      { action: 'push_file', source: '../runs', dest: '/sdcard/' },
      { action: 'pull_file', path: '/sdcard/a' },
      { action: 'done' },
    ];
    const { run, device, home } = await rig({ replies });
    device.phone.files.write('/sdcard/a', Buffer.from('text'));
    const { run: saved } = await run('Copy');
    expect(stepsOf(saved).map(({ result }) => result.code)).toEqual([
      'PATH_NOT_ALLOWED',
      'PATH_NOT_ALLOWED',
      undefined,
      undefined,
    ]);
    expect(readFileSync(path.join(home, 'files', 'a'), 'utf8')).toBe('text');
  });
});

describe('skills', () => {
  it('read_screen gives each row of a long list once, and find_and_tap finds its way back up', async () => {
    const { cli, device } = await rig();
    device.open('com.android.contacts');
    await device.shell('input tap 500 400');
    const { texts } = (await cli('read-screen', '--json')).json();
    const names = device.phone.state.appData['com.android.contacts'].map(({ name }) => name);
    expect(texts.filter((text) => names.includes(text))).toEqual(names);
    await cli('find-and-tap', 'Library');
    expect(device.page().subject).toBe('Library');
    expect(await cli('find-and-tap', 'Moon')).toMatchObject(failure('TARGET_NOT_FOUND'));
  });

  it("a planner's find_and_tap cannot be used to get round the policy", async () => {
    const { run, device } = await rig({
      replies: [{ action: 'find_and_tap', query: 'now' }, { action: 'done' }],
    });
    device.answer(/^uiautomator/, dumpOf(button('Pay now', 0)));
    expect((await run('Look', { ask: 'risky' })).run.timeline[0].result.code).toBe('NEEDS_APPROVAL');
    expect(device.inputs()).toEqual([]);
  });

  it('submit_message taps the one Send button, but not one that is greyed out inside its wrapper', async () => {
    const { cli, device } = await rig();
    let enabled = false;
    const send = () =>
      node(
        'View',
        [40, 0, 500, 100],
        { clickable: true },
        node('Button', [40, 0, 500, 100], { text: 'Send', enabled }),
      );
    device.answer(/^uiautomator/, () => dumpOf(send(), button('Resend code', 300)));
    expect(await cli('submit-message')).toMatchObject(failure('TARGET_DISABLED'));
    enabled = true;
    await cli('submit-message');
    expect(device.inputs()).toEqual(['input tap 270 50']);
  });

  it('compose_email keeps each text in its own field', async () => {
    const { cli, device } = await rig();
    device.answer(/^am start/, 'Status: ok\n');
    await cli('compose-email', 'a+b@example.com', '--subject', 'Q&A 1+1', '--text', 'x\n&cc=y');
    expect(device.inputs()[0]).toContain(
      "'mailto:a%2Bb@example.com?subject=Q%26A%201%2B1&body=x%0A%26cc%3Dy'",
    );
  });

  it('a model is reminded of the facts that it noted', async () => {
    const notes = Array.from({ length: 11 }, (_, n) => ({ action: 'remember', text: `fact ${n}` }));
    const { run, model } = await rig({ replies: [...notes, { action: 'ping' }, { action: 'done' }] });
    await run('Take notes');
    expect(model.requests.at(-1).prompt).toMatch(
      /You noted:\n- fact 0\n[^]*- fact 10\n\n[^]*answers. Tree: snapshot helper/,
    );
  });

  it('wait_for_content ends when the text shows, and fails when it does not', async () => {
    const { cli, device } = await rig();
    let reads = 0;
    device.answer(/^uiautomator/, () => dumpOf(label(++reads > 12 ? 'All loaded' : 'Loading', 0)));
    expect((await cli('wait-for-content', 'loaded')).stdout).toBe('All loaded\n');
    expect(await cli('wait-for-content', '--duration-ms', '100')).toMatchObject(failure('CONTENT_TIMEOUT'));
  });
});

it('dump lists every node, with the indices that tap takes', async () => {
  const { cli } = await rig();
  expect((await cli('dump', '--json')).json().nodes).toHaveLength(10);
  expect(await cli('dump', '--clickable', '--max', '1')).toMatchObject({
    stdout: expect.stringMatching(/^ +\[3\] TextView "Contacts".*clickable.*\n$/),
    stderr: 'Cut: 1 of 6 nodes are shown.\n',
  });
});
