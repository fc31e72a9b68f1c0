import { mkdir, stat } from 'node:fs/promises';
import path from 'node:path';
import { messageOf, newError } from '#shared/errors';
import type { FileChange } from '#shared/methods/flows';
import { quoted } from '#shared/text';
import { withMovedPatterns } from '../../flows/edit/config-edits';
import { relativePath, withMovedReferences, withName } from '../../flows/edit/references';
import { flowFilesIn } from '../../flows/parse/discovery';
import { readFlowText, writeFlowText } from '../../flows/parse/flow-file';
import { FlowReader } from '../../flows/parse/reader';
import { configFileOf } from '../../flows/parse/suite-config';
import { rename } from '../../system/atomic-write';
import { windowsMisreads } from '../../system/file-names';
import { unlessMissing } from '../../system/files';
import type { Services } from '../services';
import { isWithin } from './folder';

export function folderNamed(parent: string, name: string): string {
  if (/[\\/]|^\./.test(name) || windowsMisreads(name) || name === 'node_modules')
    throw newError.USAGE(
      `${quoted(name)} cannot be the name of a folder.`,
      'Use letters, digits, spaces and dashes.',
    );
  return path.join(parent, name);
}

/** On some systems a name in another letter case is the same file. */
async function requireFree(from: string, to: string): Promise<void> {
  const [own, other] = [await stat(from, { bigint: true }), await unlessMissing(stat(to, { bigint: true }))];
  if (other && (other.ino !== own.ino || from.toLowerCase() !== to.toLowerCase()))
    throw newError.FILE_CHANGED(`${to} already exists.`, 'Choose another name.');
}

/** Moves a test or a folder, and keeps references, config.yaml, drafts and results in step. `name` renames a test. */
export async function movePath(
  { drafts, tests }: Services,
  folder: string,
  [from, to]: [string, string],
  name?: string,
): Promise<FileChange> {
  if (from !== to && isWithin(from, to))
    throw newError.USAGE('A folder cannot move into itself.', 'Choose another folder.');
  await requireFree(from, to);
  const moved = (file: string): string => (isWithin(from, file) ? to + file.slice(from.length) : file);
  const configFile = await configFileOf(folder);
  const names =
    name === undefined
      ? undefined
      : { old: [path.parse(from).name, (await new FlowReader().read(from))?.name ?? ''], now: name };
  const rewrite = (file: string, text: string): string | undefined => {
    if (file === configFile)
      return withMovedPatterns(text, {
        from: relativePath(folder, from),
        to: relativePath(folder, to),
        names,
      });
    const edited = withMovedReferences(text, file, moved);
    return edited !== undefined && file === from && name !== undefined ? withName(edited, to, name) : edited;
  };

  const notes: string[] = [];
  const writes: [file: string, text: string, over: string][] = [];
  const unchanged = (file: string, why: string): unknown =>
    notes.push(`The references in ${relativePath(folder, moved(file))} were not updated. ${why}`);
  for (const file of [...(await flowFilesIn(folder)), ...(configFile === undefined ? [] : [configFile])]) {
    const text = await readFlowText(file).catch(() => '');
    const edited = rewrite(file, text);
    if (edited === undefined && (moved(file) !== file || text.includes(path.basename(from))))
      unchanged(file, 'It is not valid YAML.');
    if (edited !== undefined && edited !== text) writes.push([moved(file), edited, text]);
  }
  const newDrafts = [...(await drafts.all())]
    .filter(([file]) => isWithin(folder, file))
    .map(([file, { text, saved }]) => ({
      file,
      text: rewrite(file, text) ?? text,
      saved: rewrite(file, saved) ?? saved,
    }));

  await mkdir(path.dirname(to), { recursive: true });
  await rename(from, to);
  for (const [file, text, over] of writes)
    await writeFlowText(file, text, over).catch((error: unknown) => unchanged(file, messageOf(error)));
  for (const { file, ...draft } of newDrafts) {
    await drafts.set(moved(file), draft);
    if (moved(file) !== file) await drafts.set(file);
  }
  await tests.update(({ results }) => ({
    results: Object.fromEntries(Object.entries(results).map(([file, last]) => [moved(file), last])),
  }));
  return { path: to, notes };
}
