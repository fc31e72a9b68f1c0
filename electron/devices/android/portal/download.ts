import { createHash } from 'node:crypto';
import { createReadStream, createWriteStream } from 'node:fs';
import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { z } from 'zod';
import { messageOf, newError } from '#shared/errors';
import { webFetch } from '../../../system/http';

/** The newest release whose protocol we have read. */
export const PORTAL_RELEASE = 'https://api.github.com/repos/droidrun/mobilerun-portal/releases/tags/v0.7.2';

const releaseSchema = z.object({
  assets: z.array(
    z.object({ name: z.string(), browser_download_url: z.url(), digest: z.string().nullish() }),
  ),
});

/** Takes the debug build, because the release build is unsigned and cannot be installed. Checks its hash. */
export async function downloadPortal(release: string, file: string, signal: AbortSignal): Promise<void> {
  const get = async (url: string): Promise<Response> => {
    const response = await webFetch(url, { signal });
    if (!response.ok) throw new Error(`${new URL(url).host} answered ${response.status}`);
    return response;
  };
  try {
    const { assets } = releaseSchema.parse(await (await get(release)).json());
    const asset = assets.find(({ name }) => name.endsWith('-debug.apk'));
    if (!asset) throw new Error('the release has no debug APK');
    if (!asset.digest?.startsWith('sha256:')) throw new Error('the release states no hash for its APK');
    const { body } = await get(asset.browser_download_url);
    await pipeline(Readable.from(body ?? []), createWriteStream(file), { signal });
    const hash = createHash('sha256');
    await pipeline(createReadStream(file), hash, { signal });
    if (`sha256:${hash.digest('hex')}` !== asset.digest)
      throw new Error('the APK does not have the hash that the release states');
  } catch (error) {
    signal.throwIfAborted();
    const next = 'Get the debug APK from github.com/droidrun/mobilerun-portal/releases, and name the file.';
    throw newError.PORTAL_FAILED(`The Portal could not be downloaded (${messageOf(error)}).`, next);
  }
}
