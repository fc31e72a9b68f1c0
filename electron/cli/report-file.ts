import { access, constants, mkdir, rm, stat } from 'node:fs/promises';
import path from 'node:path';
import { newError, TapwardenError } from '#shared/errors';
import { unfinishedJunitXml } from '../flows/junit';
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

/** A JUnit file that holds an error until it holds the results, because a process that is killed writes nothing more. */
export class JunitFile {
  private hasResults = false;

  private constructor(
    private readonly write: (text: string) => Promise<void>,
    private readonly mask: (text: string) => string,
  ) {}

  static async open(file: string, mask: (text: string) => string): Promise<JunitFile> {
    const junit = new JunitFile(await prepareReport(file, 'JUnit report'), mask);
    await junit.running();
    return junit;
  }

  running(suite?: string): Promise<void> {
    const next = suite
      ? `See its results so far with "tapwarden suites show ${suite}", or continue it with "tapwarden test --resume ${suite}".`
      : 'No test had begun.';
    return this.failed(
      newError.STOPPED('Tapwarden was killed before the suite ended, or is still running.', next),
    );
  }

  async failed(thrown: unknown): Promise<void> {
    const { problem } = TapwardenError.from(thrown);
    if (!this.hasResults)
      await this.write(unfinishedJunitXml({ ...problem, message: this.mask(problem.message) }));
  }

  async finished(xml: string): Promise<void> {
    await this.write(xml);
    this.hasResults = true;
  }
}
