import { newError } from '#shared/errors';
import { formatApp } from '#shared/runs/evidence';
import { requireFeature } from '../../devices/device';
import { RunSession } from '../../session/run-session';
import type { RunManager } from '../run-manager';
import type { BuildFiles } from './read-build';

/** Installs over the app that is there, and keeps its data. Throws unless the device then has that version. */
export async function installBuild(
  { services, manual }: RunManager,
  id: string,
  { paths, installed }: BuildFiles,
  signal: AbortSignal,
): Promise<void> {
  await manual.end(id);
  const device = await services.devices.open(id, signal);
  const session = await RunSession.open(services, device, { signal });
  try {
    if (session.policy.forbids('install'))
      throw newError.DENIED('A rule denies installing apps.', 'Change it under Rules in Settings.');
    await requireFeature(device, 'apps').install(paths, { reinstall: true }, signal);
    const found =
      installed.app === undefined ? undefined : await device.diagnostics.versionOf?.(installed.app, signal);
    if (found?.build !== undefined && installed.build !== undefined && found.build !== installed.build)
      throw newError.INSTALL_FAILED(
        `After the install, ${device.name} still has ${formatApp(found)}.`,
        'Uninstall the app, and try again.',
      );
  } finally {
    await session.end({ outcome: 'unverified', reason: '' });
  }
}
