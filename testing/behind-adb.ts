import { onTestFinished } from 'vitest';
import { startAdbd } from '../electron/practice/adb/adbd';
import { ownAdb } from './own-adb';

/** A real adb server of the test's own, connected to a practice phone. Both end with the test. */
export async function behindRealAdb(services) {
  const { adb, env } = await ownAdb();
  const listener = await startAdbd(services);
  onTestFinished(() => adb('kill-server').then(listener.close));
  const serial = `127.0.0.1:${listener.port}`;
  const { stdout, stderr } = await adb('connect', serial);
  if (!stdout.startsWith('connected')) throw new Error(`adb did not connect: ${stdout}${stderr}`);
  await adb('-s', serial, 'wait-for-device');
  return { env, serial };
}
