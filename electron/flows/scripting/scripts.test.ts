import { once } from 'node:events';
import { createServer } from 'node:http';
import { expect, it, onTestFinished } from 'vitest';
import { stopped } from '#shared/errors';
import { matchesOf } from '#shared/selectors/match';
import { flowRig, SHOP } from '../../../testing/flows';
import { parseDump, screenOfDump } from '../../devices/android/hierarchy/dump-parser';
import { matchAhead } from '../selectors/pattern-worker';
import { Variables } from './variables';

function open(allowedHosts = [], signal = new AbortController().signal, log = () => undefined) {
  const variables = new Variables({ allowedHosts, signal, log });
  onTestFinished(() => variables.close());
  return variables;
}

async function serve(answer) {
  const heard = [];
  const server = createServer(async (request, response) => {
    heard.push({
      method: request.method,
      url: request.url,
      key: request.headers.key,
      body: (await request.toArray()).join(''),
    });
    answer(request, response);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  return { heard, host: `127.0.0.1:${server.address().port}` };
}

it('fills in expressions once, and leaves secrets and escapes alone', async () => {
  const variables = open();
  await variables.within({ A: '${1 + 1}', N: '007' }, async () => {
    expect(await variables.fill('${A} ${N} ${[{a: "}"}] && "xx"} \\${N} ${secret.PIN} ${')).toBe(
      '${1 + 1} 007 xx ${N} ${secret.PIN} ${',
    );
  });
  await expect(variables.fill('${N}')).rejects.toThrow('The variable N is not set');
});

it('gives a script nothing of this computer', async () => {
  const names = '[require, process, fetch, std, os, Function("return process")()]';
  expect(await open().run(`${names}.map((each) => typeof each).join()`)).toBe(
    Array(6).fill('undefined').join(),
  );
});

it.each([
  ['while (true) { try { for (;;); } catch {} }', /ran for more than 5 s/],
  ['const all = []; for (;;) all.push(new Uint8Array(1e6))', /needed more than 64 MB/],
  ['(function deeper() { return deeper() + 1 })()', /stack/],
  ['\n\nthrow new Error("no")', /on its line 3: Error: no/],
])('ends the script %j', async (code, message) => {
  await expect(open().run(code)).rejects.toThrow(message);
});

it('lets other work go on beside a script that loops, and cuts it off at Stop', async () => {
  const [control, lines] = [new AbortController(), []];
  const variables = open([], control.signal, (line) => lines.push(line));
  await expect(variables.run('console.log("before"); throw 1')).rejects.toThrow('The script failed');
  expect(lines).toEqual(['before']);
  setTimeout(() => control.abort(stopped('Enough.')), 50);
  await expect(variables.run('for (;;);')).rejects.toThrow('Enough.');
});

it('works out a slow pattern on a thread, and cuts an endless one off at Stop', async () => {
  const screen = (text) =>
    screenOfDump(parseDump(Buffer.from(`<hierarchy><node text="${text}" bounds="[0,0][9,9]"/></hierarchy>`)));
  const selector = { text: '(a+)+b|a+' };
  const [slow, control] = [screen('a'.repeat(23)), new AbortController()];
  await matchAhead([selector], slow, control.signal);
  expect(matchesOf(selector, slow)).toHaveLength(1);
  setTimeout(() => control.abort(stopped('Enough.')), 100);
  const endless = matchAhead([{ below: selector }], screen('a'.repeat(60)), control.signal);
  await expect(endless).rejects.toThrow('Enough.');
});

it('lets http reach only the hosts that were named, through redirects too', async () => {
  const other = await serve((_, response) => response.end());
  const { host, heard } = await serve(({ url }, response) =>
    url === '/away'
      ? response.writeHead(302, { location: `http://${other.host}/` }).end()
      : response.writeHead(201).end('{"id": 7}'),
  );
  const post = `const made = [1].map(() => http.post('http://${host}/users', {headers: {key: 'k'}, body: 'hi'}))[0]; [made.ok, made.status, json(made.body).id].join()`;
  expect(await open([host]).run(post)).toBe('true,201,7');
  expect(heard).toEqual([{ method: 'POST', url: '/users', key: 'k', body: 'hi' }]);
  await expect(open().run(`try { ${post} } catch {}`)).rejects.toThrow(`may not reach ${host}`);
  await expect(open([host]).run(`http.get('http://${host}/away')`)).rejects.toThrow(
    `may not reach ${other.host}`,
  );
  expect([heard.length, other.heard.length]).toEqual([2, 0]);
});

it('stops a pattern that would never end, and a loop when told to', async () => {
  const { play } = await flowRig();
  expect((await play(SHOP, '- assertVisible: "((.*)*)*!!"')).reason).toContain('took more than 2 s to match');
  const control = new AbortController();
  setTimeout(() => control.abort(stopped('Enough.')), 1500);
  const ran = await play(SHOP, '- repeat: {while: {true: "${true}"}, commands: [evalScript: "${1}"]}', {
    signal: control.signal,
  });
  expect(ran).toMatchObject({ outcome: 'stopped', reason: 'Enough.' });
});
