import type { Screen } from '#shared/screen/model';
import { screenOfDump } from './android/hierarchy/dump-parser';
import { readDump } from './android/hierarchy/parse-tree';
import { screenOfApple } from './webdriver/source/apple-screen';
import { parseXml } from './webdriver/source/xml';

/** The screen in a saved file: a dump of Android, or a page source of iOS or macOS. */
export async function screenOfFile(bytes: Buffer): Promise<Screen> {
  const start = bytes.indexOf('<XCUIElementTypeApplication');
  return start < 0
    ? screenOfDump(await readDump(bytes))
    : screenOfApple(parseXml(bytes.toString('utf8', start)));
}
