import { readFile, stat } from 'node:fs/promises';
import path from 'node:path';
import { buffer } from 'node:stream/consumers';
import { glob } from 'tinyglobby';
import { z } from 'zod';
import { newError } from '#shared/errors';
import type { AppVersion } from '#shared/runs/evidence';

const MAX_PLIST_BYTES = 1024 * 1024;
/** The app's own, and not that of an extension inside it. */
const MAIN_PLIST = /^(Payload\/)?[^/]+\.app\/Info\.plist$/;

const infoSchema = z.object({
  CFBundleIdentifier: z.string(),
  CFBundleShortVersionString: z.string().optional(),
  CFBundleVersion: z.string().optional(),
});

/** An IPA, or a simulator's .app, which clouds take zipped. */
export const isAppleBuild = (file: string): boolean => /\.(ipa|app|zip)$/i.test(file);

export const filesOfBuild = async (build: string): Promise<string[]> =>
  (await stat(build)).isDirectory() ? glob('**', { cwd: build, absolute: true, dot: true }) : [build];

async function plistOf(build: string): Promise<Buffer | undefined> {
  if ((await stat(build)).isDirectory()) return readFile(path.join(build, 'Info.plist'));
  const zip = await (await import('yauzl')).openPromise(build, { autoClose: false });
  try {
    for await (const entry of zip.eachEntry())
      if (MAIN_PLIST.test(entry.fileName) && entry.uncompressedSize <= MAX_PLIST_BYTES)
        return await buffer(await zip.openReadStreamPromise(entry));
    return undefined;
  } finally {
    zip.close();
  }
}

/** Undefined for a zip that is not an app's, and for a file that is not there. */
export async function appleVersionOf(build: string): Promise<AppVersion | undefined> {
  if (!(await stat(build).catch(() => undefined))) return undefined;
  const { parse } = await import('plist');
  const info = await plistOf(build)
    .then((bytes) => bytes && infoSchema.parse(parse(bytes)))
    .catch(() => undefined);
  if (info)
    return {
      app: info.CFBundleIdentifier,
      version: info.CFBundleShortVersionString,
      build: info.CFBundleVersion,
    };
  if (/\.zip$/i.test(build)) return undefined;
  throw newError.USAGE(`${build} has no Info.plist that can be read.`, 'Export the build again from Xcode.');
}
