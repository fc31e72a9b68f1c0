import { expect } from '@playwright/test';
import { setTimeout as sleep } from 'node:timers/promises';
import { test } from './plain-app';
import { putAway, usedWindow } from './resting';

test('nothing is asked of the device while the window is idle and hidden', async ({ plain }) => {
  const used = await usedWindow(plain);
  const { app, page, device, traffic } = used;
  await putAway(used);
  const { connections, sent } = traffic;
  // A window that could be seen would read this new screen.
  await device.shell('input swipe 500 1800 500 600');
  await sleep(2500);
  expect(traffic).toMatchObject({ connections, sent });
  await expect(page.locator('canvas[aria-label="Live video"]')).toBeHidden();

  await app.inMain(({ app }) => app.emit('activate'));
  await expect(page.getByRole('img', { name: 'Live video' })).toBeVisible();
  expect(traffic.connections).toBeGreaterThan(connections);
});
