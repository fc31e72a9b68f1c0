import pLimit from 'p-limit';
import { mkdir } from 'node:fs/promises';
import path from 'node:path';
import { newError } from '#shared/errors';
import { fileNamed, writeFlowText } from '../../flows/parse/flow-file';
import { isFile } from '../../flows/parse/paths';
import {
  createConfig,
  createTest,
  duplicateTest,
  extractSubflow,
  includeFolderOf,
} from '../../services/tests/creating';
import { deleteTest, restoreTest } from '../../services/tests/deleting';
import { findFolder, inside } from '../../services/tests/folder';
import { diagnosticsOf, listFolder, textOnDisk } from '../../services/tests/listing';
import { folderNamed, movePath } from '../../services/tests/moving';
import type { ApiContext, AreaHandlers } from '../context';

export function testHandlers({ services, suites }: ApiContext): AreaHandlers<'tests'> {
  const { drafts, tests } = services;
  const mutex = pLimit(1);
  // A running suite would store its results under the old paths.
  const changing = <Result>(work: () => Promise<Result>): Promise<Result> =>
    mutex(() => (suites.requireIdle(), work()));
  return {
    'tests.list': async ({ folder: typed }) => {
      const folder = await findFolder(services, typed);
      const listing = await listFolder(services, folder);
      if (typed !== undefined) await tests.update(() => ({ folder }));
      return listing;
    },
    'tests.read': async ({ file }) => ({
      draft: (await drafts.all()).get(file),
      disk: await textOnDisk(file),
    }),
    'tests.check': ({ file, text }) => diagnosticsOf(file, text),
    'tests.keepDraft': ({ file, draft }) => drafts.set(file, draft),
    'tests.save': async ({ file, text, over }) => {
      await writeFlowText(path.resolve(file), text, over ?? undefined);
      // The page may reload before it says so, and its draft would then look like a conflict.
      if ((await drafts.all()).get(file)?.text === text) await drafts.set(file);
    },
    'tests.create': ({ folder, name, text }) => createTest(services, folder, name, text),
    'tests.createFolder': async ({ folder, name }) => {
      const created = folderNamed(folder, name);
      if (await mkdir(created, { recursive: true })) return created;
      throw newError.FILE_CHANGED(`${created} already exists.`, 'Choose another name.');
    },
    'tests.createConfig': ({ folder }) => createConfig(folder),
    'tests.extract': ({ folder, ...steps }) => extractSubflow(services, folder, steps),
    'tests.rename': ({ folder, path: given, name }) =>
      changing(async () => {
        const from = inside(folder, given);
        const { dir, ext } = path.parse(from);
        if (!(await isFile(from))) return movePath(services, folder, [from, folderNamed(dir, name)]);
        const title = name.replace(/(?<=.)\.(ya?ml|json)$/i, '');
        return movePath(services, folder, [from, fileNamed(dir, title, ext)], title);
      }),
    'tests.move': ({ folder, path: given, into }) =>
      changing(() =>
        movePath(services, folder, [
          inside(folder, given),
          inside(folder, path.join(into, path.basename(given))),
        ]),
      ),
    'tests.duplicate': ({ folder, file, name }) => duplicateTest(services, inside(folder, file), name),
    'tests.delete': ({ folder, path: given }) => changing(() => deleteTest(services, inside(folder, given))),
    'tests.undoDelete': ({ id }) => mutex(() => restoreTest(services, id)),
    'tests.include': ({ folder, file }) => mutex(() => includeFolderOf(folder, inside(folder, file))),
  };
}
