import type { LogLine } from '#shared/runs/evidence';
import { maskCredentials } from '../../masking/credentials';
import { readLogLines } from '../store/attachments';
import type { ShareableRun } from './shareable-run';

/** The tags under which Android reports on apps. */
const SYSTEM_TAGS =
  /^(Activity(Task)?Manager|WindowManager|AndroidRuntime|DEBUG|libc|Zygote|InputDispatcher|PackageManager|lowmemorykiller|lmkd|am_\w+|wm_\w+)$/;

/** The lines of the app under test, and the system's lines about it. Other apps' lines must not be shared. */
export async function readShareableLog(
  { folder, events, secrets }: ShareableRun,
  file: string,
): Promise<LogLine[]> {
  const apps = events.flatMap((event) => (event.type === 'app_described' ? event.app.app : []));
  return (await readLogLines(folder, [file]))
    .filter(
      ({ ofApp, tag, text }) => ofApp || (SYSTEM_TAGS.test(tag) && apps.some((app) => text.includes(app))),
    )
    .map((line) => ({
      ...line,
      tag: secrets.mask(line.tag),
      text: maskCredentials(secrets.mask(line.text)),
    }));
}
