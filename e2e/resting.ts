import { expect } from '@playwright/test';
import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { startTestPhone } from '../testing/test-phone';
import { chooseTestPhone, idle } from './app';

/** Stands in front of an adb server, and counts whatever passes. */
async function startMeter(port: number) {
  const counts = { connections: 0, sent: 0, received: 0 };
  const server = createServer({ noDelay: true }, (ours) => {
    counts.connections++;
    const theirs = connect({ port, host: '127.0.0.1', noDelay: true });
    ours.on('data', ({ length }) => (counts.sent += length)).on('error', () => theirs.destroy());
    theirs.on('data', ({ length }) => (counts.received += length)).on('error', () => ours.destroy());
    ours.pipe(theirs).pipe(ours);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return { counts, port: server.address().port, close: () => server.close() };
}

/** A window that shows a phone's live video, and has been used to tap it, which leaves a run by hand open. */
export async function usedWindow(plain) {
  const device = plain.keep(await startTestPhone());
  device.withScrcpy();
  const meter = plain.keep(await startMeter(device.port));
  const app = plain.launch({ ...device.env, ADB_SERVER_SOCKET: `tcp:127.0.0.1:${meter.port}` });
  const page = await app.page();
  await chooseTestPhone(page);
  await idle(page);
  await page.locator('.box[title="Contacts"]').click();
  await expect(page.locator('.box[title=Bakery]')).toBeVisible();
  await expect(page.getByRole('img', { name: 'Live video' })).toBeVisible();
  await idle(page);
  return { app, page, device, traffic: meter.counts };
}

/** Hides the window, and waits until what was under way has ended. Says how it was hidden. */
export async function putAway({ app, page, traffic }) {
  const how = await app.inMain(async ({ BrowserWindow }) => {
    const [window] = BrowserWindow.getAllWindows();
    window.minimize();
    await new Promise((later) => setTimeout(later, 500));
    if (window.isMinimized()) return 'minimised';
    // Only a window manager can minimise, and a bare X server has none.
    window.hide();
    return 'hidden';
  });
  await expect.poll(() => page.evaluate(() => document.hidden)).toBe(true);
  let before;
  await expect.poll(() => before === (before = JSON.stringify(traffic)), { intervals: [700] }).toBe(true);
  return how;
}
