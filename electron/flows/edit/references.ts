import { existsSync } from 'node:fs';
import path from 'node:path';
import { type Document, isMap, isScalar, isSeq, type Scalar, visit } from 'yaml';
import { outlineOf } from '#shared/flows/outline';
import { inlineYaml } from '#shared/flows/yaml-writer';
import { beside } from '../parse/paths';
import { editScalars } from './scalars';

/** The commands that name files, and the option that has the name in their long form. */
const FILE_OPTIONS = new Map([
  ['runFlow', 'file'],
  ['runScript', 'file'],
  ['retry', 'file'],
  ['addMedia', 'files'],
  ['assertScreenshot', 'path'],
]);

export const relativePath = (folder: string, file: string): string =>
  path.relative(folder, file).replaceAll(path.sep, '/');

function referencesIn(documents: Document[]): Scalar[] {
  const found: unknown[] = [];
  for (const document of documents)
    visit(document, {
      Pair: (_, { key, value }) => {
        const option = FILE_OPTIONS.get(String(key));
        const named = option !== undefined && (isMap(value) ? value.get(option, true) : value);
        found.push(...(isSeq(named) ? named.items : [named]));
      },
    });
  return found.filter(isScalar);
}

/**
 * A flow's text for after files have moved, with each reference leading to the same file as before. `moved` gives a
 * path's new place. It must be called before they move. Undefined if the text is not valid YAML.
 */
export function withMovedReferences(
  text: string,
  file: string,
  moved: (file: string) => string,
  newFile = moved(file),
): string | undefined {
  return editScalars(text, (documents) =>
    referencesIn(documents).flatMap((scalar) => {
      const written = String(scalar.value);
      const target = beside(file, written);
      // A screenshot is named without its extension, and may be in the output folder.
      const exists = existsSync(target) || existsSync(`${target}.png`);
      const isStillRight = beside(newFile, written) === moved(target);
      return exists && !isStillRight ? [[scalar, relativePath(path.dirname(newFile), moved(target))]] : [];
    }),
  );
}

/** A flow's text with another name in its header. */
export function withName(text: string, file: string, name: string): string {
  let hasName = false as boolean;
  let headerStart: number | undefined;
  const edited = editScalars(text, ([first]) => {
    const header = isMap(first?.contents) ? first.contents : undefined;
    const own = header?.get('name', true);
    if (header && !header.flow) headerStart = text.lastIndexOf('\n', header.range?.[0]) + 1;
    hasName = own !== undefined;
    return isScalar(own) && own.value !== '' ? [[own, name]] : [];
  });
  // Without a name, a flow is named after its file.
  if (edited === undefined || hasName || path.parse(file).name === name) return edited ?? text;
  const line = `name: ${inlineYaml(name)}\n`;
  if (headerStart !== undefined) return text.slice(0, headerStart) + line + text.slice(headerStart);
  return outlineOf(text) && !/^---/m.test(text) ? `${line}---\n${text}` : text;
}
