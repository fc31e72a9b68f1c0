import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';

const FORM = `<title>Booking</title><h1>Book a table</h1>
<form method="post" action="/booked">
  <p><label>Name <input name="name" id="name"></label>
  <p><label>Password <input name="password" type="password"></label>
  <p><label for="size">Party</label> <select name="size" id="size"><option>Two<option>Four<option disabled>Ten</select>
  <p><label><input type="checkbox" name="outside"> Outside</label>
  <p><button>Reserve</button> <button disabled>Waiting list</button>
</form>`;

/** Pages on loopback. `posts` has each form that was sent, and `heard` what a page told `/tell`. */
export async function startSite(pages: Record<string, string> = {}, { answerAfterMs = 0 } = {}) {
  const [posts, heard, cookies] = [[], [], []];
  const server = createServer(async (request, response) => {
    const body = await text(request);
    response.setHeader('Content-Type', 'text/html; charset=utf-8');
    if (request.url === '/tell') return response.end(void heard.push(body));
    if (request.url.startsWith('/redirect?'))
      return response.writeHead(302, { Location: request.url.split('?')[1] }).end();
    if (request.url.startsWith('/500')) return response.writeHead(500).end('<h1>Server error</h1>');
    if (request.method === 'POST') {
      posts.push(Object.fromEntries(new URLSearchParams(body)));
      return setTimeout(() => response.end('<!doctype html><h1>Your table is booked</h1>'), answerAfterMs);
    }
    if (request.url === '/') cookies.push(request.headers.cookie);
    const tell = `<script>const tell = (body) => fetch('/tell', { method: 'POST', body })</script>`;
    response.end(`<!doctype html>${tell}${{ '/': FORM, ...pages }[request.url] ?? ''}`);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${server.address().port}/`,
    posts,
    heard,
    cookies,
    close: () => {
      server.closeAllConnections();
      return new Promise((resolve) => server.close(resolve));
    },
  };
}
