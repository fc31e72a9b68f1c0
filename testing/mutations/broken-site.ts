import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createServer } from 'node:http';
import path from 'node:path';
import { installPeer } from '../peers';
import { ERROR, tasks } from './tasks';

const PACKAGES = { todomvc: ['todomvc', '0.1.1'], swagger: ['swagger-ui-dist', '5.36.0'] };
const TYPES = { '.html': 'text/html; charset=utf-8', '.css': 'text/css', '.js': 'text/javascript' };
const API = {
  openapi: '3.0.0',
  info: { title: 'Shop', version: '1' },
  paths: {
    '/orders': {
      get: { tags: ['orders'], summary: 'List the orders', responses: { 200: { description: 'Fine' } } },
    },
  },
};

export const installSite = (app: string) => installPeer(...PACKAGES[app]);

/** Runs in the page, before the app. */
function breakPage({ mutation, button, result, wrong, lateMs, error }) {
  const { document, MutationObserver } = globalThis;
  const showing = (text) =>
    [...document.querySelectorAll('body *')].findLast((each) => each.textContent.trim() === text);
  const styled = (css) => (element) => (element.style.cssText += css);
  const ofResult = {
    'wrong text': (element) => (element.textContent = wrong),
    'longer text': (element) => (element.textContent = `No ${result}`),
    'missing text': (element) => ((document.title = result), (element.textContent = '')),
    'invisible text': styled('transition: none; opacity: 0'),
    'clipped text': styled('position: absolute; clip: rect(0, 0, 0, 0)'),
    'text off the screen': styled('position: relative; left: -5000px'),
  }[mutation];
  const ofButton = {
    'missing control': styled('display: none'),
    'disabled control': (element) => styled('pointer-events: none')(element.closest('a, button') ?? element),
    'covered control': (element) => {
      const { top, height } = element.getBoundingClientRect();
      const cover =
        document.getElementById('cover') ?? document.body.appendChild(document.createElement('div'));
      Object.assign(cover, { id: 'cover' }).style.cssText =
        `position: fixed; z-index: 99; left: ${element.getBoundingClientRect().left - 3}px; width: ${element.offsetWidth + 6}px; top: ${top - 10}px; height: ${height + 20}px`;
    },
  }[mutation];
  const apply = (change, text) => change && showing(text) && change(showing(text));
  let hasClicked = false;
  new MutationObserver(() => {
    apply(ofButton, button);
    if (hasClicked) apply(ofResult, result);
  }).observe(document, { childList: true, subtree: true });

  const show = (html) =>
    document.body.insertAdjacentHTML('beforeend', `<p style="position: fixed; top: 0; left: 0">${html}</p>`);
  const onClick = {
    'error at once': () => show(error),
    'late error': () => setTimeout(show, lateMs, error),
    'error outside one node': () => show(error.replace(/ (.*)/, ' <b>$1</b>')),
    crash: () => setTimeout(() => undefined.length),
    'blank screen': () => styled('display: none')(document.body),
    'broken answer': () => setTimeout(() => (globalThis.location = '/broken')),
  }[mutation];
  const isOnButton = ({ target }) =>
    (showing(button)?.closest('a, button') ?? showing(button))?.contains(target);
  const stops = ['dead control', 'late error'].includes(mutation);
  document.addEventListener(
    'mousedown',
    (event) => stops && isOnButton(event) && event.preventDefault(),
    true,
  );
  document.addEventListener(
    'click',
    (event) => {
      if (!isOnButton(event)) return;
      hasClicked = true;
      if (stops) event.preventDefault();
      if (stops) event.stopPropagation();
      onClick?.();
    },
    true,
  );
  document.addEventListener(
    'keydown',
    (event) => mutation === 'lost character' && /^[ie]$/.test(event.key) && event.preventDefault(),
    true,
  );
}

/** Serves an app as its makers published it, with a script that breaks it as `set` last said. */
export async function breakableSite(app: string) {
  const folder = await installSite(app);
  let trial = {};
  const server = createServer(async ({ url }, response) => {
    const { pathname } = new URL(url, 'http://site');
    const file = path.join(folder, pathname.replace(/\/$/, '/index.html'));
    // The apps link to other sites, which no test may reach.
    response.setHeader(
      'Content-Security-Policy',
      "default-src 'self' 'unsafe-inline' 'unsafe-eval' data: blob:",
    );
    response.setHeader(
      'Content-Type',
      TYPES[pathname === '/broken' ? '.html' : path.extname(file)] ?? 'application/octet-stream',
    );
    if (pathname === '/broken') return response.writeHead(500).end(`<p>${tasks[app].result}</p>`);
    if (pathname === '/swagger-initializer.js')
      return response.end(
        `SwaggerUIBundle({ dom_id: '#swagger-ui', filter: true, spec: ${JSON.stringify(API)} })`,
      );
    const content = await readFile(file).catch(() => undefined);
    if (!content) return response.writeHead(404).end();
    const script = `<script>(${breakPage})(${JSON.stringify({ ...tasks[app], ...trial, error: ERROR })})</script>`;
    response.end(
      file.endsWith('.html') ? String(content).replace('<head>', () => `<head>${script}`) : content,
    );
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${server.address().port}/`,
    set: (next) => void (trial = next),
    close: () => (server.closeAllConnections(), new Promise((resolve) => server.close(resolve))),
  };
}
