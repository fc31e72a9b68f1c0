import { expect } from '@playwright/test';
import { dumpOf, label } from '../testing/screens';
import { chooseTestPhone, idle, test } from './app';

const video = (page) => page.getByRole('img', { name: 'Live video' });

/** The red of the decoded video near its bottom right corner, and its size. */
const decoded = (page) =>
  video(page).evaluate((canvas) => {
    const context = new OffscreenCanvas(1, 1).getContext('2d');
    context.drawImage(canvas, canvas.width - 8, canvas.height - 8, 1, 1, 0, 0, 1, 1);
    return {
      size: `${canvas.width}x${canvas.height}`,
      light: context.getImageData(0, 0, 1, 1).data[0] > 200,
    };
  });

/** Where a pixel of the device is in the window. */
async function spot(page, { phone }, x, y): Promise<[number, number]> {
  const box = await video(page).boundingBox();
  return [box.x + (box.width * x) / phone.display.width, box.y + (box.height * y) / phone.display.height];
}

async function mirrored(app, opened?) {
  app.device.withScrcpy();
  if (opened) app.device.open(opened);
  const page = await app.start();
  await chooseTestPhone(page);
  await expect(video(page)).toBeVisible();
  await idle(page);
  return page;
}

async function drop(page, files) {
  const dataTransfer = await page.evaluateHandle(
    (given) => {
      const transfer = new DataTransfer();
      for (const { name, type, base64 } of given)
        transfer.items.add(
          new File([Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0))], name, { type }),
        );
      return transfer;
    },
    files.map(({ bytes, ...file }) => ({ ...file, base64: Buffer.from(bytes).toString('base64') })),
  );
  await page.getByRole('main').dispatchEvent('drop', { dataTransfer });
}

test('the video changes after a click on it, and a tap lands right after a rotation @both', async ({
  app,
}) => {
  const { device } = app;
  const page = await mirrored(app);
  expect(await decoded(page)).toEqual({ size: '576x1280', light: false });
  await page.mouse.click(...(await spot(page, device, 260, 2000)));
  await expect.poll(() => decoded(page)).toEqual({ size: '576x1280', light: true });
  await expect(page.getByRole('treeitem', { name: /Cinema/ })).toBeVisible();
  await idle(page);

  // Turned behind the window's back, so only the video can tell it to read the screen again.
  await device.shell('settings put system accelerometer_rotation 0; settings put system user_rotation 1');
  await expect(page.getByRole('treeitem', { name: /Cinema/ })).toHaveCount(0);
  expect((await decoded(page)).size).toBe('1280x576');
  await idle(page);
  await page.mouse.click(...(await spot(page, device, 2260, 874)));
  await expect.poll(() => device.page().page).toBe('form');
  expect([device.touches.at(-1), device.inputs()]).toEqual([{ x: 2260, y: 874 }, []]);
});

test('the mirror is driven by wheel, drag, hold, right click and keyboard', async ({ app }) => {
  const { device } = app;
  const page = await mirrored(app, 'com.android.contacts');
  const { mouse, keyboard } = page;
  const then = async (read, value) => {
    await expect.poll(read).toEqual(value);
    await idle(page);
  };
  await mouse.move(...(await spot(page, device, 500, 1000)));
  await mouse.wheel(0, 120);
  await then(() => device.page().scroll, 1020);
  await mouse.down();
  await mouse.move(...(await spot(page, device, 500, 2200)), { steps: 2 });
  await mouse.up();
  await then(() => device.page().scroll, 0);

  await page.locator('.box[title="Bank"]').click({ delay: 600 });
  await then(() => device.page().dialog, 'Bank');
  await mouse.click(...(await spot(page, device, 500, 500)), { button: 'right' });
  await then(() => device.page().dialog, undefined);

  await page.locator('.box[title="Search contacts"]').click();
  await keyboard.type('kfg 2x');
  await keyboard.press('Backspace');
  await then(() => device.page().fields.search, 'kfg 2');
  await keyboard.press('ControlOrMeta+a');
  await keyboard.type('zoo');
  await then(() => device.page().fields.search, 'zoo');
  await expect(page.getByRole('dialog')).toHaveCount(0);
});

test('any action is taken by hand, shows its output, and can be stopped', async ({ app }) => {
  const page = await app.start();
  await chooseTestPhone(page);
  await idle(page);
  await page.keyboard.press('k');
  await page.keyboard.type('shell');
  await page.getByRole('textbox', { name: 'command' }).fill('echo "<b>one</b>" > /sdcard/a; cat /sdcard/a');
  await page.getByRole('button', { name: 'Run action' }).click();
  await expect(page.getByLabel('Output')).toHaveText('<b>one</b>');
  expect(String(app.device.phone.files.read('/sdcard/a'))).toBe('<b>one</b>\n');

  const sleep = app.device.hang(/sleep/);
  await page.getByRole('textbox', { name: 'command' }).fill('sleep 100');
  await page.getByRole('button', { name: 'Run action' }).click();
  await expect.poll(() => sleep.started).toBe(true);
  await page.getByRole('button', { name: 'Stop' }).click();
  await expect(page.getByRole('dialog').getByRole('alert')).toContainText('Stopped by you');
  await expect.poll(() => sleep.hungUp).toBe(true);
});

test('a dropped APK is installed, and a dropped dump opens with its screenshot and no device @both', async ({
  app,
}) => {
  const apk = Buffer.alloc(1_300_000, 'apk');
  let received;
  app.device.intercept(/^cmd package install --user 0 -t -r -S 1300000$/, () => async ({ input, write }) => {
    received = await input.take(apk.length);
    write(Buffer.from('Success\n'));
  });
  const page = await app.start();
  await chooseTestPhone(page);
  await idle(page);
  await drop(page, [{ name: 'My shop.apk', bytes: apk }]);
  await expect(page.getByRole('listbox', { name: 'Action log' })).toContainText(/My shop.apk.*Installed/);
  expect(apk.equals(received)).toBe(true);
  const [chooser] = await Promise.all([
    page.waitForEvent('filechooser'),
    page.getByRole('button', { name: 'Install a build' }).click(),
  ]);
  await chooser.setFiles({ name: 'Next.apk', mimeType: 'application/octet-stream', buffer: apk.fill('new') });
  await expect(page.getByText('Installed Next.apk')).toBeVisible();
  expect(apk.equals(received)).toBe(true);

  app.device.setState(undefined);
  await drop(page, [{ name: 'notes.xml', bytes: 'not a dump' }]);
  await expect(page.getByRole('alert').last()).toContainText('INVALID_DUMP');
  await drop(page, [
    { name: 'saved.png', type: 'image/png', bytes: await app.device.phone.screenshot() },
    { name: 'saved.xml', bytes: `\ufeff${dumpOf(label('Zwölf', 600))}\r\n` },
  ]);
  await page.locator('.box[title="Zwölf"]').click();
  await expect(page.getByLabel('Attributes')).toContainText('40, 600, 500, 660');
  await expect(page.getByRole('img', { name: "The device's screen" })).toHaveJSProperty(
    'naturalHeight',
    2400,
  );
});
