import { describe, expect, it, onTestFinished } from 'vitest';
import { agentDevice } from '../../../testing/agent-device';
import { behindRealAdb } from '../../../testing/behind-adb';
import { lacks } from '../../../testing/requirements';
import { startTestPhone } from '../../../testing/test-phone';

describe.skipIf(lacks("agent-device's client", 'adb', 'a POSIX shell'))("agent-device's own client", () => {
  it(
    'installs its helper on the practice phone, and opens, reads, presses and fills',
    { timeout: 180_000 },
    async () => {
      const device = await startTestPhone();
      onTestFinished(device.close);
      const { env, serial } = await behindRealAdb(device.services);
      const { cli } = await agentDevice(env);
      const refOf = async (label) => new RegExp(`(@e\\d+).*"${label}"`).exec(await cli('snapshot', '-i'))[1];

      await cli('open', 'com.android.contacts', '--platform', 'android', '--serial', serial);
      expect(device.page().app).toBe('com.android.contacts');
      await cli('press', await refOf('Create contact'));
      await cli('fill', await refOf('Name'), 'Café 你好');
      expect(device.page().fields.name).toBe('Café 你好');
      await cli('close');

      const used = (pattern) => device.commands.some((command) => pattern.test(command));
      expect([used(/am instrument .*sessionPort/), used(/uiautomator/)]).toEqual([true, false]);
    },
  );
});
