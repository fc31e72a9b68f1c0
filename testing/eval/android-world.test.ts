import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { expect, it, onTestFinished } from 'vitest';
import { rig } from '../rig';
import { SERIAL } from '../test-phone';
import { androidWorld } from './android-world';

it("AndroidWorld's score decides, after it has the answer, and a task that cannot start is an error", async () => {
  const { env, device } = await rig({
    replies: [
      { action: 'tap', text: 'Settings' },
      { action: 'done', reason: '42' },
    ],
  });
  const calls = [];
  const server = createServer(async (request, response) => {
    const { pathname, searchParams } = new URL(request.url, 'http://127.0.0.1');
    const task = searchParams.get('task_type');
    calls.push(`${request.method} ${pathname} ${await text(request)}`.trim());
    const score = Number(task === 'Open' && device.page().app === 'com.android.settings');
    response.writeHead(task === 'Broken' ? 500 : 200);
    response.end(JSON.stringify({ task_list: ['Open', 'Broken', 'Other'], goal: 'Open Settings', score }));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => (server.closeAllConnections(), void server.close()));

  const results = [];
  for await (const result of androidWorld([`http://127.0.0.1:${server.address().port}`], {
    ...env,
    ANDROID_SERIAL: SERIAL,
  }))
    results.push(result);
  expect(results).toMatchObject([{ success: true }, { error: true }, { success: false, falseDone: true }]);
  expect(calls.slice(2, 8)).toEqual([
    'POST /task/initialize',
    'POST /reset',
    'GET /task/goal',
    'POST /execute_action {"action_type":"answer","text":"42"}',
    'GET /task/score',
    'POST /task/tear_down',
  ]);
});
