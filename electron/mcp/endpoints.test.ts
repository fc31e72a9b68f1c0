import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, readdirSync, statSync } from 'node:fs';
import { request } from 'node:http';
import { connect } from 'node:net';
import path from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, it, onTestFinished, vi } from 'vitest';
import { agentOnStdio, agentOverHttp, fillTheCart } from '../../testing/mcp';
import { root } from '../../testing/requirements';
import { everythingIn, rig } from '../../testing/rig';
import { resultOf } from '../../testing/served';
import { SERIAL } from '../../testing/test-phone';
import { ApiServer } from '../api/server';
import { AgentClients } from '../storage/agent-clients';
import { openEndpoints } from './endpoints';
import { readAddress } from './window-address';

const SHELL = { command: 'echo once >> /sdcard/log' };

/** The running app, with a person who sees its events. */
function appOn({ services }) {
  const api = new ApiServer(services, undefined, openEndpoints);
  onTestFinished(() => api.close());
  const events = [];
  const leave = api.subscribe(({ type, run, event }) => type === 'event' && events.push({ run, ...event }));
  const ask = async (method, params = null) => resultOf(await api.handle({ method, params }));
  let questions = 0;
  return {
    api,
    ask,
    events,
    leave,
    async question() {
      const asked = () => events.filter(({ needsDecision }) => needsDecision)[questions];
      await expect.poll(asked).toBeDefined();
      const { run, step } = asked();
      questions++;
      return { run, step };
    },
    async admit(name = 'Agent', devices = [SERIAL]) {
      const { token } = await ask('agents.add', { name, devices });
      return { url: (await ask('agents.read')).url, headers: { Authorization: `Bearer ${token}` }, token };
    },
  };
}

async function served(settings = {}) {
  const setup = await rig({ settings: { agents: { http: true, port: 0 }, ...settings } });
  const app = appOn(setup);
  const access = await app.admit();
  const agent = await agentOverHttp(access);
  onTestFinished(agent.close);
  return { ...setup, ...app, access, ...agent };
}

async function statusOf(url, headers) {
  const [response] = await once(request(url, { method: 'POST', headers }).end('{}'), 'response');
  return [response.statusCode, JSON.parse(await text(response)).error.message];
}

it('HTTP is off until it is switched on, and closes when it is switched off', async () => {
  const { ask } = appOn(await rig());
  expect((await ask('agents.read')).url).toBeUndefined();
  const { settings } = await ask('setup.read');
  await ask('setup.save', { settings: { ...settings, agents: { http: true, port: 0 } } });
  const { url } = await ask('agents.read');
  expect((await statusOf(url, {}))[0]).toBe(401);
  await ask('setup.save', { settings });
  await expect(statusOf(url, {})).rejects.toThrow('ECONNREFUSED');
});

it('refuses a wrong token, a revoked one, a foreign Origin or Host, and a device outside the token', async () => {
  const { access, call, ask, home, device, question, events } = await served();
  const { url, headers, token } = access;
  await expect(agentOverHttp({ url, headers: { Authorization: `Bearer ${token}x` } })).rejects.toThrow(
    /wrong or revoked/,
  );
  for (const foreign of [{ Origin: 'https://example.com' }, { Origin: 'null' }, { Host: 'example.com' }])
    expect((await statusOf(url, { ...headers, ...foreign }))[0]).toBe(403);
  expect((await call('home', { device: 'practice' })).text).toMatch(/^DEVICE_NOT_FOUND/);
  expect(everythingIn(home)).not.toContain(token);

  const waiting = call('shell', SHELL);
  const { run, step } = await question();
  await ask('agents.revoke', { id: (await ask('agents.read')).clients[0].id });
  expect((await waiting).text).toContain('revoked');
  expect(events.at(-1)).toMatchObject({ type: 'run_ended', outcome: 'stopped' });
  await expect(ask('runs.decide', { run, step, approved: true })).rejects.toThrow('not waiting');
  await expect(call('home')).rejects.toThrow(/revoked/);
  expect(device.commands.join()).not.toContain('once');
});

it('the person approves, rejects, hints and stops, and a call that was given up is not carried out later', async () => {
  const { call, ask, question, device, events, leave, api } = await served();
  const log = async () => (await device.shell('cat /sdcard/log')).stdout;
  const answered = async (decision) => {
    const result = call('shell', SHELL);
    await ask('runs.decide', { ...(await question()), ...decision });
    return result;
  };
  expect((await answered({ approved: true })).isError).toBe(false);
  expect((await answered({ approved: false, reason: 'Use the form' })).text).toContain('Use the form');

  const patience = new AbortController();
  const abandoned = call('shell', SHELL, { signal: patience.signal }).catch(() => 'gave up');
  const { run, step } = await question();
  patience.abort();
  await abandoned;
  await expect
    .poll(() => events.findLast(({ type }) => type === 'decided'))
    .toMatchObject({ step, withdrawn: true });
  await expect(ask('runs.decide', { run, step, approved: true })).rejects.toThrow('not waiting');

  await ask('runs.control', { run, order: { do: 'hint', text: 'Leave the phone alone' } });
  expect(await call('home')).toMatchObject({
    isError: true,
    text: expect.stringContaining('Leave the phone alone'),
  });
  leave();
  expect((await call('shell', SHELL)).text).toContain('no Tapwarden window is open');
  await ask('runs.stop', { run });
  expect((await call('home')).text).toMatch(/^STOPPED/);
  expect([await log(), device.inputs(), api.isRunning]).toEqual(['once\n', [], false]);
});

it('a proposal is withdrawn when the connection that waits for it drops', async () => {
  const { call, close, question, events } = await served();
  call('shell', SHELL).catch(() => undefined);
  const { step } = await question();
  await close();
  await expect
    .poll(() => events.findLast(({ type }) => type === 'decided'))
    .toMatchObject({ step, withdrawn: true });
});

it.each([
  ['its next call', ({ call }) => call('screenshot'), 'Another call came'],
  ['a deadline', () => vi.spyOn(Date, 'now').mockReturnValue(Date.now() + 51_000), 'within 50 s'],
])('a proposal of a client that gives up in silence is withdrawn by %s', async (_, goOn, why) => {
  onTestFinished(() => vi.restoreAllMocks());
  const app = await served();
  const waiting = app.call('shell', SHELL);
  const asked = await app.question();
  await goOn(app);
  expect(await waiting).toMatchObject({ isError: true, text: expect.stringContaining(why) });
  vi.restoreAllMocks();
  await expect(app.ask('runs.decide', { ...asked, approved: true })).rejects.toThrow('not waiting');
  expect((await app.call('home')).isError).toBe(false);
  expect(app.device.commands.join()).not.toContain('once');
});

it('a token that was stored in format 1 is still known', async () => {
  const clients = new AgentClients(path.join(root, 'testing/fixtures/format-1'), undefined);
  expect(await clients.withToken('tapwarden_example')).toMatchObject({
    name: 'Checkout agent',
    devices: ['practice'],
  });
});

it('a crash of the app ends the run as failed, and the agent is told', async () => {
  const { call, events, device } = await served();
  await fillTheCart({ call });
  const results = [await call('tap', { text: 'Apply code' })];
  await expect.poll(() => events.at(-1)).toMatchObject({ type: 'run_ended', outcome: 'failed' });
  if (!results[0].isError) results.push(await call('home'));
  expect(results.at(-1).text).toMatch(/^GOAL_FAILED: com.example.shop crashed/);
  expect(device.inputs().at(-1)).toMatch(/^input tap/);
});

it('moves files as blobs, which belong to their token and end with the app', async () => {
  const { access, admit, call, device, home, api } = await served({ builtInRules: { files: 'allow' } });
  const blobs = (rest, { headers } = access, init = {}) =>
    fetch(new URL(`/blobs${rest}`, access.url), { headers, ...init });
  const body = randomBytes(300_000);
  const { id } = await (await blobs('?name=data.bin', access, { method: 'POST', body })).json();
  await call('push', { local: `blob:${id}`, remote: '/sdcard/' });
  expect(device.phone.files.read('/sdcard/data.bin').equals(body)).toBe(true);
  const [, pulled] = /blob:([\w-]{36})/.exec(
    (await call('pull', { remote: '/sdcard/data.bin', local: 'blob:new' })).text,
  );
  expect(Buffer.from(await (await blobs(`/${pulled}`)).arrayBuffer()).equals(body)).toBe(true);

  expect((await blobs(`/${id}`, await admit('Other'))).status).toBe(404);
  expect((await blobs(`/${id}`, { headers: {} })).status).toBe(401);
  expect((await blobs('?name=../up', access, { method: 'POST', body: 'x' })).status).toBe(400);
  await blobs(`/${id}`, access, { method: 'DELETE' });
  expect((await call('push', { local: `blob:${id}`, remote: '/sdcard/' })).text).toContain('no blob');
  await api.close();
  expect(readdirSync(path.join(home, 'blobs'))).toEqual([]);
});

it('the stdio server finds a window that opens later, and stays stopped once that is closed on it', async () => {
  const setup = await rig();
  const { call, close } = await agentOnStdio(setup.env);
  onTestFinished(close);
  expect((await call('shell', SHELL)).text).toMatch(/^NEEDS_APPROVAL/);

  const { ask, question, api } = appOn(setup);
  await expect.poll(() => readAddress(setup.home)).toBeDefined();
  const { socket } = await readAddress(setup.home);
  if (process.platform !== 'win32') expect(statSync(path.dirname(socket)).mode & 0o077).toBe(0);
  expect(await text(connect(socket).end('{"key": "guess"}\n'))).toBe('');

  const result = call('tunnel', { port: 8080 });
  await ask('runs.decide', { ...(await question()), approved: true });
  expect((await result).text).toContain(`127.0.0.1:${(await ask('tunnels.list'))[0].localPort}`);
  await api.close();
  expect((await call('home')).text).toMatch(/^STOPPED/);
  expect([setup.device.inputs(), existsSync(socket), setup.services.devices.tunnels.list]).toEqual([
    [],
    false,
    [],
  ]);
});
