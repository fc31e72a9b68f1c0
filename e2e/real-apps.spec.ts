import { expect } from '@playwright/test';
import path from 'node:path';
import { startAdbd } from '../electron/practice/adb/adbd';
import { freePort, start, startCli } from '../testing/processes';
import { RECORDED_APPS, startRecordedApp, walkThrough } from '../testing/recorded-app';
import { find, lacks } from '../testing/requirements';
import { outcome, proposal, runGoal, test } from './app';

const STEPS_AFTER_LAUNCH = 5;

for (const name of RECORDED_APPS) {
  test(`${name}: a supervised goal is saved as a test, and replays with the helper and without it`, async ({
    app,
  }) => {
    test.skip(lacks('recorded apps behind the real adb server', 'adb', '../shared'));
    const phone = await startRecordedApp(name);
    const listener = await startAdbd(phone.services);
    const [serial, port, home] = [`127.0.0.1:${listener.port}`, await freePort(), app.env.TAPWARDEN_HOME];
    const adbEnv = { ANDROID_ADB_SERVER_PORT: String(port), ADB_SERVER_SOCKET: `tcp:127.0.0.1:${port}` };
    const adb = (...args) =>
      start(find.adb(), args, {
        ANDROID_ADB_SERVER_PORT: String(port),
        HOME: home,
        ADB_EMU: '0',
        ADB_USB: '0',
        ADB_MDNS: '0',
      }).ended;
    const walk = walkThrough(phone.app, STEPS_AFTER_LAUNCH);
    const replies = [{ action: 'launch', package: phone.app.package }, ...walk.map(({ action }) => action)];
    const model = await app.model([...replies, { action: 'done' }, ...replies, { action: 'done' }]);

    /** Runs `work` from the launcher, and checks where it ended and what read the screen. */
    async function expectWalk(helper: string, work) {
      phone.goHome();
      phone.commands.length = 0;
      await work();
      expect(phone.screenId()).toBe(walk.at(-1).to);
      const used = (pattern) => phone.commands.some((command) => pattern.test(command));
      expect([used(/^am instrument/), used(/^uiautomator/)]).toEqual([helper === 'on', helper === 'off']);
    }

    try {
      // Another test may take the free port for a moment. Without a connection, the next command would wait without end.
      await expect.poll(async () => (await adb('connect', serial)).stdout).toContain('connected to');
      await adb('-s', serial, 'wait-for-device');
      for (const [helper, other] of [
        ['on', 'off'],
        ['off', 'on'],
      ]) {
        // With a picture, a model's points would be in the picture's pixels.
        const page = await app.start({
          ...model.env,
          ...adbEnv,
          TAPWARDEN_ANDROID_HELPER: helper,
          VISION_MODE: 'off',
        });
        await expectWalk(helper, async () => {
          await page.getByRole('button', { name: /Choose a device/ }).click();
          await page.getByRole('menuitemradio', { name: new RegExp(serial) }).click();
          await runGoal(page, `Look around in ${name}`);
          for (const place of [phone.app.start, ...walk.map(({ to }) => to)]) {
            const asked = model.requests.length;
            await proposal(page).getByRole('button', { name: 'Approve' }).click();
            await expect.poll(phone.screenId).toBe(place);
            await expect.poll(() => model.requests.length).toBeGreaterThan(asked);
          }
          await expect(outcome(page)).toContainText('Unverified');
        });

        await page.getByRole('button', { name: 'Save as test' }).click();
        const dialog = page.getByRole('dialog', { name: 'Save as test' });
        await dialog.getByLabel('Show YAML').check();
        await expect(dialog.getByLabel('The flow')).toContainText('launchApp');
        await dialog.getByRole('textbox', { name: 'Name' }).fill(`helper-${helper}`);
        await expectWalk(helper, async () => {
          await dialog.getByRole('button', { name: 'Save and replay' }).click();
          await expect(page.getByRole('status', { name: 'Rate' })).toHaveText('passed 1 of 1', {
            timeout: 60_000,
          });
        });
        // The Tests view reads the screen too, in its own way.
        await app.close();
        await expectWalk(other, async () => {
          const env = { ...app.env, ...adbEnv, TAPWARDEN_ANDROID_HELPER: other };
          const { code, stdout, stderr } = await startCli(
            ['test', path.join(home, 'flows', `helper-${helper}.yaml`), '-d', serial],
            env,
          ).ended;
          expect(code, stdout + stderr).toBe(0);
        });
      }
    } finally {
      await adb('kill-server');
      await Promise.all([listener.close(), phone.close()]);
    }
  });
}
