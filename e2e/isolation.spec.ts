import { expect } from '@playwright/test';
import { test } from './app';

test('the page has no Node, runs no inline script and connects nowhere @both', async ({ app }) => {
  const page = await app.start();
  const model = await app.model([{}]);
  const attempts = await page.evaluate(async (url) => {
    const script = Object.assign(document.createElement('script'), { textContent: 'window.injected = true' });
    document.body.append(script);
    const fetched = await fetch(url, { method: 'POST', mode: 'no-cors', body: '{"messages":[]}' }).then(
      () => true,
      () => false,
    );
    return { injected: 'injected' in window, fetched, node: 'require' in window || 'process' in window };
  }, model.baseUrl);
  expect(attempts).toEqual({ injected: false, fetched: false, node: false });
  expect(model.requests).toEqual([]);
  await expect
    .poll(() => app.complaints.join())
    .toMatch(/Content Security Policy[^]*Content Security Policy/);
  app.complaints.length = 0;
  if (app.inElectron) await expectLockedWindow(app, page, model.baseUrl);
  app.complaints.length = 0;
});

async function expectLockedWindow({ electron }, page, elsewhere) {
  const preferences = await electron.evaluate(({ BrowserWindow }) =>
    BrowserWindow.getAllWindows()[0].webContents.getLastWebPreferences(),
  );
  expect(preferences).toMatchObject({ sandbox: true, contextIsolation: true, nodeIntegration: false });

  const badPayload = await page.evaluate(() =>
    window.tapwarden.request({ method: 'runs.read', params: { run: '../..' } }),
  );
  expect(badPayload.problem.code).toBe('USAGE');

  const fromAnotherWindow = await electron.evaluate(async ({ app, BrowserWindow }) => {
    const other = new BrowserWindow({
      show: false,
      webPreferences: { preload: `${app.getAppPath()}/dist/desktop/preload.cjs` },
    });
    await other.loadURL('data:text/html,other');
    const request = `window.tapwarden.request({ method: 'runs.list', params: null }).catch(String)`;
    return other.webContents.executeJavaScript(request).finally(() => other.destroy());
  });
  expect(fromAnotherWindow).toContain('may not talk to Tapwarden');

  const navigation = await electron.evaluate(async ({ BrowserWindow }, url) => {
    const { webContents } = BrowserWindow.getAllWindows()[0];
    const prevented = new Promise((resolve) =>
      webContents.once('will-navigate', (event) => resolve(event.defaultPrevented)),
    );
    await webContents.executeJavaScript(
      `window.open(${JSON.stringify(url)}); location.href = ${JSON.stringify(url)}`,
    );
    return {
      prevented: await prevented,
      url: webContents.getURL(),
      windows: BrowserWindow.getAllWindows().length,
    };
  }, elsewhere);
  expect(navigation).toEqual({ prevented: true, url: 'tapwarden://app/', windows: 1 });
}
