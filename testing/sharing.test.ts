import { readdirSync, readFileSync, utimesSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { tempFile } from '../electron/devices/android/adb/temp-files';
import { STOCK_KEYBOARD } from '../electron/practice/state';
import { Locks } from '../electron/storage/locks';
import { hidePackages } from './portals';
import { start, startCli } from './processes';
import { lacks, root } from './requirements';
import { rig } from './rig';
import { callerOf } from './served';
import { SERIAL, startTestPhone } from './test-phone';

const { signal } = new AbortController();
const thinksForEver = { replies: [() => undefined] };
const goal = { device: SERIAL, goal: 'Think', ask: 'never', expect: [] };
const busyWith = (holder: string) => ({ code: 'DEVICE_BUSY', message: expect.stringContaining(holder) });

function startKept(args: string[], env) {
  const child = startCli(args, env);
  onTestFinished(() => child.stop('SIGKILL'));
  return child;
}

/** What stands behind the window, in a process of its own. */
async function serve(env) {
  const server = startKept(['serve', '--json'], env);
  return { pid: server.pid, call: await callerOf(server) };
}

function ageLocks(home: string, seconds: number) {
  const then = Date.now() / 1000 - seconds;
  for (const name of readdirSync(path.join(home, 'locks')))
    utimesSync(path.join(home, 'locks', name), then, then);
}

it('the window and the command line refuse each other a device by name, and a killed one holds nothing', async () => {
  const { env, cli, model, device, home } = await rig(thinksForEver);
  const { pid, call } = await serve(env);
  const { run } = await call('runs.start', goal);
  expect(await cli('home')).toMatchObject({
    code: 3,
    stderr: expect.stringContaining(`${SERIAL} is being driven by "tapwarden serve" (process ${pid}).`),
  });
  await expect.poll(() => model.requests).toHaveLength(1);
  await call('runs.stop', { run });

  const command = startKept(['run', 'Think', '-d', SERIAL], env);
  await expect.poll(() => model.requests).toHaveLength(2);
  const refusal = busyWith(`"tapwarden run" (process ${command.pid})`);
  await expect(call('runs.start', goal)).rejects.toMatchObject(refusal);
  expect(device.inputs()).toEqual([]);

  // Its run is safe from deletion, and from retention even if it began long ago.
  const [{ id }] = await call('runs.list');
  const log = path.join(home, 'runs', id, 'events.jsonl');
  writeFileSync(log, readFileSync(log, 'utf8').replaceAll(/"at":"\d{4}/g, '"at":"2001'));
  await call('setup.save', { settings: { keepDays: 1 } });
  expect((await call('runs.applyRetention')).moved).toEqual([]);
  expect((await call('runs.delete', { runs: [id] })).refused).toMatchObject([
    { problem: { code: 'RUN_ACTIVE' } },
  ]);

  await command.stop('SIGKILL');
  await call('runs.start', goal);
  expect(await call('runs.list')).toContainEqual(expect.objectContaining({ id, cutOff: true }));
  expect((await call('runs.applyRetention')).moved).toEqual([id]);
});

it.skipIf(lacks('locks of suspended processes', 'POSIX signals', 'ps'))(
  'a suspended command keeps its locks, and a process that has only inherited its id does not',
  async () => {
    const { env, services, model, home } = await rig(thinksForEver);
    const command = startKept(['run', 'Think', '-d', SERIAL], env);
    await expect.poll(() => model.requests).toHaveLength(1);
    process.kill(command.pid, 'SIGSTOP');
    // With no patience for a heartbeat, only the age of the process decides.
    const locks = new Locks(home, 0);
    const [{ id }] = await services.runs.list();
    expect(await locks.holderOf(`run ${id}`)).toEqual({ pid: command.pid, role: 'run' });
    ageLocks(home, 3600);
    expect(await services.runs.isLive(id)).toBe(false);
  },
);

it('of many that come at once for the lock of a killed process, one gets it', async () => {
  const { env, services, model } = await rig(thinksForEver);
  const command = startKept(['run', 'Think', '-d', SERIAL], env);
  await expect.poll(() => model.requests).toHaveLength(1);
  await command.stop('SIGKILL');
  const claims = await Promise.allSettled(Array.from({ length: 30 }, () => services.devices.lock(SERIAL)));
  expect(claims.filter(({ status }) => status === 'fulfilled')).toHaveLength(1);
});

it('one phone under two serials is one device, and two phones with one hardware serial are two', async () => {
  const { begin, cli, device } = await rig(thinksForEver);
  const twin = await startTestPhone();
  onTestFinished(twin.close);
  const attach = (serial, { services }) => ({ serial, state: 'device', services });
  device.deviceTable.replace([attach(SERIAL, device), attach('by-wi-fi', device), attach('twin', twin)]);
  const { control, finished } = await begin('Think');
  const [same, other] = await Promise.all(['by-wi-fi', 'twin'].map((id) => cli('home', '-d', id)));
  expect([same.stderr, other.code]).toEqual([expect.stringContaining('DEVICE_BUSY'), 0]);
  expect([device.inputs().length, twin.inputs().length]).toEqual([0, 1]);
  control.abort();
  await finished;
});

it('a command that only looks leaves alone the keyboard and the file that another process is using', async () => {
  const { services, cli, device } = await rig();
  hidePackages(device, 'com.mobilerun.portal');
  const android = await services.devices.open(SERIAL, signal);
  const release = await services.devices.lock(SERIAL);
  await (await android.textInputFor('é', false, signal)).borrowKeyboard(signal);
  const file = tempFile('xml');
  device.phone.files.write(file, Buffer.from(''));
  const left = () => [
    device.phone.state.settings['secure/default_input_method'] !== STOCK_KEYBOARD,
    device.phone.files.stat(file) !== undefined,
  ];
  expect([(await cli('snapshot')).code, ...left()]).toEqual([0, true, true]);
  await release();
  expect([(await cli('snapshot')).code, ...left()]).toEqual([0, false, true]);
});

it('loses no profile, tag or setting that several processes write at once', async () => {
  const { env, run, cli, home } = await rig();
  const [{ id }, ...servers] = await Promise.all([run('press home'), serve(env), serve(env)]);
  const names = servers.map((_, server) => Array.from({ length: 12 }, (_, turn) => `${server}-${turn}`));
  await Promise.all([
    cli('runs', 'tag', id, 'typed'),
    cli('connect', SERIAL, '-p', 'typed'),
    ...servers.map(async ({ call }, server) => {
      for (const [turn, name] of names[server].entries())
        await Promise.all([
          call('connections.saveProfile', { name, device: SERIAL }),
          call('runs.annotate', {
            run: id,
            change: { tags: turn < 5 ? [name] : [], notes: { [server + 1]: name } },
          }),
          call('setup.save', { settings: { maxSteps: turn + 1 } }),
          call('runs.list'),
        ]);
    }),
  ]);
  const { profiles } = await servers[0].call('connections.known');
  expect(profiles.map(({ name }) => name).sort()).toEqual([...names.flat(), 'typed'].sort());
  const [{ tags, notes }] = JSON.parse((await cli('runs', 'list', '--json')).stdout);
  expect(tags.sort()).toEqual([...names.flatMap((own) => own.slice(0, 5)), 'typed']);
  expect(notes).toEqual({ 1: '0-11', 2: '1-11' });
  expect((await servers[1].call('setup.read')).settings.maxSteps).toBe(12);
  expect(readdirSync(path.join(home, 'locks'))).toEqual([]);
});

it.skipIf(lacks('secrets in a real keychain', 'dbus-run-session', 'gnome-keyring-daemon'))(
  'loses no secret that several commands save at once',
  async () => {
    const { env, home } = await rig();
    const script = `printf test | gnome-keyring-daemon --unlock --components=secrets >/dev/null
    for name in A B C D; do printf value | "$@" secrets set $name >/dev/null & done; wait; "$@" secrets list`;
    const words = ['--', 'sh', '-c', script, 'sh', process.execPath, path.join(root, 'bin/tapwarden.js')];
    const own = { ...env, HOME: home, XDG_DATA_HOME: home, XDG_RUNTIME_DIR: home };
    const { stdout } = await start('dbus-run-session', words, own).ended;
    expect(stdout.match(/^\w(?= +keychain)/gm)).toEqual(['A', 'B', 'C', 'D']);
  },
);
