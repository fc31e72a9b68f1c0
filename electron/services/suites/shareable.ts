import { maskCredentials } from '../../masking/credentials';
import { rewriteTexts } from '../../masking/texts';
import { folderHider } from '../../runs/reports/shareable-run';
import type { Services } from '../services';

/** A short secret would otherwise break these. */
const FIXED_KEYS = ['id', 'run', 'startedAt', 'firstAt', 'sha256', 'plan', 'state', 'decision', 'bug'];

/** A suite run or a release as it may leave this computer: without secrets, credentials, or the folders of its tests. */
export async function shareable<Value>(
  { secrets, home }: Services,
  value: Value,
  tests: { file: string }[] = [],
): Promise<Value> {
  await secrets.load({ again: true });
  const hideFolders = folderHider(
    tests.map(({ file }) => file),
    home,
  );
  return rewriteTexts(value, (text) => maskCredentials(hideFolders(secrets.mask(text))), FIXED_KEYS);
}
