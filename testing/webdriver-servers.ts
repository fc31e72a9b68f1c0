import { once } from 'node:events';
import { createServer } from 'node:http';
import { buffer } from 'node:stream/consumers';
import { IPhone } from '../electron/practice/iphone/iphone';
import { serveIphone } from '../electron/practice/iphone/server';

export const IOS = { platformName: 'iOS', 'appium:automationName': 'XCUITest' };

export const failure = (status: number, error: string, message = error) => ({
  status,
  value: { error, message },
});

/**
 * A WebDriver server on loopback. `answer` gets each request, with its path after the session's id, and returns a reply,
 * or `'drop'` to break the connection. `requests` has them all.
 */
export async function startWebDriverServer(answer) {
  const requests = [];
  const server = createServer(async (incoming, response) => {
    const bytes = await buffer(incoming);
    const isJson = incoming.headers['content-type']?.startsWith('application/json');
    const [, session, path] = /^\/(?:session\/([^/]+)\/?)?(.*)$/.exec(incoming.url);
    const body = isJson ? JSON.parse(String(bytes)) : undefined;
    const request = {
      route: `${incoming.method} ${path}`.trim(),
      session,
      body,
      bytes,
      url: incoming.url,
      headers: incoming.headers,
    };
    requests.push(request);
    const reply = await answer(request);
    if (reply === 'drop') return incoming.socket.destroy();
    const { status = 200, value = null, json = { value } } = reply ?? {};
    response.writeHead(status, { 'Content-Type': 'application/json' }).end(JSON.stringify(json));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const close = () => (server.closeAllConnections(), new Promise((resolve) => server.close(resolve)));
  return {
    address: `http://127.0.0.1:${server.address().port}`,
    requests,
    close,
    sent: (route: string) => requests.filter((request) => request.route === route),
    scripts: () => requests.flatMap(({ body }) => body?.script ?? []),
  };
}

/** Passes a request of such a server on to another. */
export async function forward(address: string, { route, url, bytes }) {
  const method = route.split(' ')[0];
  const headers = { 'Content-Type': 'application/json' };
  const response = await fetch(address + url, {
    method,
    headers,
    body: method === 'POST' ? bytes : undefined,
  });
  return { status: response.status, json: await response.json() };
}

/** A grid of practice iPhones. It refuses a session while all are in use. `intercept` may answer in its place. */
export async function startHub({ slots = 1 } = {}) {
  const phones = Array.from({ length: slots }, () => new IPhone());
  const nodes = await Promise.all(
    phones.map(async (phone) => ({ ...(await serveIphone(phone, 0)), session: undefined })),
  );
  async function pass(request) {
    const isNew = request.route === 'POST session';
    const node = nodes.find(({ session }) => session === request.session);
    if (isNew && !node) return failure(500, 'session not created', 'New session request timed out');
    if (isNew) node.session = 'starting';
    const reply = await forward(`http://127.0.0.1:${(node ?? nodes[0]).port}`, request);
    if (isNew) node.session = reply.json.value.sessionId;
    else if (node && (request.route === 'DELETE' || reply.json.value?.error === 'invalid session id'))
      node.session = undefined;
    hub.mostOpen = Math.max(hub.mostOpen, hub.open());
    return reply;
  }
  const server = await startWebDriverServer(
    async (request) => (await hub.intercept?.(request, () => pass(request))) ?? pass(request),
  );
  const hub = {
    ...server,
    phones,
    phone: phones[0],
    intercept: undefined,
    mostOpen: 0,
    open: () => nodes.filter(({ session }) => session).length,
    close: () => Promise.all([server.close(), ...nodes.map((node) => node.close())]),
  };
  return hub;
}
