import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { readdir, stat } from 'node:fs/promises';
import path from 'node:path';
import { newError } from '#shared/errors';
import type { Installed } from '#shared/suites/suite';
import { sha256 } from '../../system/hash';
import { appleVersionOf, filesOfBuild, isAppleBuild } from './apple-build';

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
    `${given} is not an APK, a folder with split APKs, an IPA or an .app.`,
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

/** The hash of several files is that of their sorted hashes. */
async function hashOfAll(files: string[]): Promise<string> {
  const hashes: string[] = [];
  for (const file of files) hashes.push(await hashOf(file));
  return hashes.length === 1 ? hashes.join() : sha256(hashes.sort().join('\n'));
}

/** The files of one build, with its version and hash. */
export async function readBuild(given: string[]): Promise<BuildFiles> {
  const [only = ''] = given;
  const apple = given.length === 1 && isAppleBuild(only) ? await appleVersionOf(only) : undefined;
  if (apple)
    return {
      paths: [only],
      installed: {
        files: [path.basename(only)],
        sha256: await hashOfAll(await filesOfBuild(only)),
        ...apple,
      },
    };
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
  return {
    paths,
    installed: {
      files: paths.map((file) => path.basename(file)),
      sha256: await hashOfAll(paths),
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
