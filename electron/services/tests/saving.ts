import { writeFlowText } from '../../flows/parse/flow-file';
import type { Services } from '../services';

/** Saves each draft whose file has not changed since. Returns the others, which stay drafts. */
export async function saveDrafts({ drafts }: Services, files: string[]): Promise<string[]> {
  const failed: string[] = [];
  for (const [file, { text, saved }] of await drafts.all()) {
    if (!files.includes(file)) continue;
    await writeFlowText(file, text, saved).then(
      () => drafts.set(file),
      () => failed.push(file),
    );
  }
  return failed;
}
