import { once } from 'node:events';
import { createServer } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, it, onTestFinished } from 'vitest';
import { scratchFolder } from '../../testing/rig';
import { createServices } from '../services/services';
import { ApiServer } from './server';

it('looks for an adb server that is missing only while the window can be seen', async () => {
  let tries = 0;
  const server = createServer((socket) => (tries++, socket.destroy()));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const workbench = new ApiServer(
    createServices({
      TAPWARDEN_HOME: scratchFolder(),
      ADB_SERVER_SOCKET: `tcp:127.0.0.1:${server.address().port}`,
      ADB_PATH: '/nowhere/adb',
    }),
  );
  onTestFinished(() => workbench.close().then(() => void server.close()));
  const list = async () => (await workbench.handle({ method: 'devices.list', params: null })).result;
  await expect.poll(list).toHaveProperty('problem.code');

  workbench.setHidden(true);
  const before = tries;
  await sleep(1200);
  expect(tries).toBe(before);
  workbench.setHidden(false);
  await expect.poll(() => tries).toBeGreaterThan(before);
});
