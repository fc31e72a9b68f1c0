import { once } from 'node:events';
import { createServer } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, it, onTestFinished } from 'vitest';
import { tempFolder } from '../../testing/rig';
import { createServices } from '../services/services';
import { ApiServer } from './server';

it('looks for an adb server that is missing only while the window can be seen', async () => {
  let tries = 0;
  const server = createServer((socket) => (tries++, socket.destroy()));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const api = new ApiServer(
    createServices({
      TAPWARDEN_HOME: tempFolder(),
      ADB_SERVER_SOCKET: `tcp:127.0.0.1:${server.address().port}`,
      ADB_PATH: '/nowhere/adb',
    }),
  );
  onTestFinished(() => api.close().then(() => void server.close()));
  const list = async () => (await api.handle({ method: 'devices.list', params: null })).result;
  await expect.poll(list).toHaveProperty('problem.code');

  api.setHidden(true);
  const before = tries;
  await sleep(1200);
  expect(tries).toBe(before);
  api.setHidden(false);
  await expect.poll(() => tries).toBeGreaterThan(before);
});
