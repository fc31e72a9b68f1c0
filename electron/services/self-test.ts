import { mkdir } from 'node:fs/promises';
import path from 'node:path';
import { deviceLocked } from '#shared/screen/model';
import type { SelfTestReport } from '#shared/self-test';
import { version } from '../../package.json';
import type { AndroidDevice } from '../devices/android/android-device';
import { SelfTest } from '../devices/android/setup/self-test';
import { writeFileAtomic } from '../system/atomic-write';
import { requireReplaceable } from '../system/output-file';
import type { Services } from './services';

/** Runs the self-test on a phone, and saves its report. The report names the kind of phone, and never the phone. */
export async function selfTest(
  { connections, files }: Services,
  id: string,
  signal: AbortSignal,
  out?: string,
): Promise<{ report: SelfTestReport; file: string }> {
  if (out !== undefined) await requireReplaceable(out, 'self-test report');
  const report = await connections.holding(id, signal, (device) =>
    reportOn(device, signal).finally(() => device.endRun()),
  );
  const file =
    out ?? path.join(files, `self-test-${new Date().toISOString().replace(/\D/g, '').slice(0, 14)}.json`);
  await mkdir(path.dirname(file), { recursive: true, mode: 0o700 });
  await writeFileAtomic(file, `${JSON.stringify(report, null, 2)}\n`);
  return { report, file };
}

async function reportOn(device: AndroidDevice, signal: AbortSignal): Promise<SelfTestReport> {
  await device.display.wake(signal);
  if (await device.display.isLocked(signal)) throw deviceLocked();
  await device.beginRun(signal);
  const { os, maker } = await device.diagnostics.system(signal);
  const { model, isEmulator, simulated } = device.identity;
  return {
    tapwarden: version,
    computer: `${process.platform} ${process.arch}`,
    phone: { maker, model, os, emulator: isEmulator, simulated },
    results: await new SelfTest(device, await device.connected(signal), signal).run(),
  };
}
