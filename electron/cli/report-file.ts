import { access, constants, mkdir, rm, stat } from 'node:fs/promises';
import path from 'node:path';
import { newError } from '#shared/errors';
import { writeFileAtomic } from '../system/atomic-write';
import { unlessMissing } from '../system/files';
import { requireReplaceable } from '../system/output-file';

/** Removes an earlier report, which must not be taken for this run's. Returns what writes the new one, whole. */
export async function prepareReport(
  file: string,
  type: 'JUnit report' | 'html',
): Promise<(text: string) => Promise<void>> {
  const [name, advice] =
    type === 'html'
      ? ['report', '--report a file of its own, such as report.html']
      : [type, '--junit a file of its own, such as report.xml'];
  if (/\.(ya?ml|json|js)$/i.test(file))
    throw newError.USAGE(`${file} is not a valid name for a ${name}.`, `Give ${advice}.`);
  await requireReplaceable(file, type);
  await mkdir(path.dirname(file), { recursive: true });
  await access(path.dirname(file), constants.W_OK);
  if ((await unlessMissing(stat(file)))?.isFile() === false)
    throw newError.USAGE(`${file} is not a plain file.`, 'Give the name of a file.');
  await rm(file, { force: true });
  return (text) => writeFileAtomic(file, text);
}
