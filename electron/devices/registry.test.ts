import { readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { everythingIn, rig } from '../../testing/rig';
import { SERIAL } from '../../testing/test-phone';
import { RunManager } from '../runner/run-manager';
import { createServices } from '../services/services';
import { deviceProviders } from './providers';

/** A farm that lends the test phone to whoever has its key. */
const farmOf = (lend, opened) =>
  class FarmProvider {
    describe = (id) =>
      id === 'farm'
        ? { id, name: 'Farm phone', simulated: true, platform: 'android', capabilities: [], state: 'device' }
        : undefined;
    open = async (id, signal, config) => (opened.push(config), Object.assign(await lend(signal), { id }));
    lockNames = () => ['device farm'];
    close = async () => undefined;
  };

it('one more provider gives a device that can be added with its configuration, listed, driven and forgotten', async () => {
  const {
    services: lender,
    env,
    home,
    device,
  } = await rig({ env: { TAPWARDEN_SECRET_KEY: 'farm-key-123' } });
  const opened = [];
  const services = createServices(env, [
    farmOf((signal) => lender.devices.open(SERIAL, signal), opened),
    ...deviceProviders,
  ]);
  onTestFinished(() => services.devices.close());
  const { signal } = new AbortController();
  const config = { address: 'farm.test', options: { os: 14 }, credentials: { key: '${secret.KEY}' } };
  await services.devices.add('farm', signal, config);
  expect((await services.devices.list(signal)).devices.map(({ id }) => id)).toContain('farm');

  const request = { device: 'farm', goal: 'open Shop', ask: 'never', expect: ['Sign in'] };
  const { ended } = await new RunManager(services, { signal }).start({ kind: 'goal', ...request });
  expect([(await ended).outcome, device.page().app]).toEqual(['passed', 'com.example.shop']);
  expect(opened.at(-1)).toEqual({ ...config, credentials: { key: 'farm-key-123' } });

  await expect(
    services.devices.add('farm', signal, { credentials: { key: 'farm-key-123' } }),
  ).rejects.toThrow();
  expect(everythingIn(home)).not.toContain('farm-key-123');
  await services.connections.forget('farm');
  expect(readFileSync(path.join(home, 'devices.json'), 'utf8')).not.toContain('farm');
});
