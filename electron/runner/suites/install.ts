import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { readdir, stat } from 'node:fs/promises';
import path from 'node:path';
import { newError } from '#shared/errors';
import { formatApp } from '#shared/runs/evidence';
import type { Installed } from '#shared/suites/suite';
import { requireFeature } from '../../devices/device';
import { RunSession } from '../../session/run-session';
import { sha256 } from '../../system/hash';
import type { RunManager } from '../run-manager';

export interface BuildFiles {
  paths: string[];
  installed: Installed;
}

async function apksAt(given: string): Promise<string[]> {
  const found = await stat(given).catch(() => undefined);
  if (!found) throw newError.USAGE(`There is no build at ${given}.`, 'Check the path.');
  const files = found.isDirectory()
    ? (await readdir(given)).sort().map((name) => path.join(given, name))
    : [given];
  const apks = files.filter((file) => /\.apk$/i.test(file));
  if (apks.length > 0) return apks;
  throw newError.USAGE(
    `${given} is not an APK, or a folder with split APKs.`,
    /\.aab$/i.test(given)
      ? 'Make APKs from it with bundletool.'
      : 'If it is an archive of split APKs, unpack it and name the folder.',
  );
}

async function hashOf(file: string): Promise<string> {
  const hash = createHash('sha256');
  for await (const chunk of createReadStream(file)) hash.update(chunk as Buffer);
  return hash.digest('hex');
}

/** The APKs of one build, with its version and hash. The hash of several is that of their sorted hashes. */
export async function readBuild(given: string[]): Promise<BuildFiles> {
  const paths = [...new Set((await Promise.all(given.map(apksAt))).flat())];
  const { default: ApkReader } = await import('@devicefarmer/adbkit-apkreader');
  // The phone decides whether it is a valid APK. The version then comes from the phone.
  const manifests = await Promise.all(
    paths.map((file) =>
      ApkReader.open(file)
        .then((apk) => apk.readManifest())
        .catch(() => undefined),
    ),
  );
  const [base, other] = manifests.filter((manifest) => manifest && !manifest.split);
  if (other)
    throw newError.USAGE('These are several apps or builds, and not the splits of one.', 'Name one APK.');
  const hashes = await Promise.all(paths.map(hashOf));
  return {
    paths,
    installed: {
      files: paths.map((file) => path.basename(file)),
      sha256: hashes.length === 1 ? hashes.join() : sha256(hashes.sort().join('\n')),
      app: base?.package,
      // A name that is a reference to a resource says nothing.
      version:
        typeof base?.versionName === 'string' && !base.versionName.startsWith('resourceId:')
          ? base.versionName
          : undefined,
      build: base?.versionCode?.toString(),
    },
  };
}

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
