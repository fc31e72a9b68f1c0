// Third-party notices, from the files that went into a build.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { readJson, root } from './project.js';

export const NOTICES = 'THIRD-PARTY-NOTICES.txt';

export const section = (title, ...parts) =>
  ['='.repeat(78), title, ...parts.filter(Boolean).map((part) => `\n${part.trim()}`), '\n'].join('\n');

/** For each package that one of these files belongs to, and each that is installed beside the bundles. */
export function bundleNotices(files) {
  const folders = [
    ...files.flatMap((file) => /^[^\0]*node_modules\/(@[^/]+\/)?[^/]+/.exec(file)?.[0] ?? []),
    ...Object.keys(readJson('package.json').dependencies).map((name) => `node_modules/${name}`),
  ];
  const notices = [...new Set(folders.map((folder) => path.resolve(root, folder)))].map(packageNotice);
  const heading = 'Tapwarden includes the software below, each under its own licence.\n\n';
  return heading + [...new Set(notices)].sort().join('');
}

export function packageNotice(folder) {
  const { name, version, license, licenses, author, repository, homepage } = readJson(folder, 'package.json');
  const texts = readdirSync(folder)
    .filter((file) => /^(licen[cs]e|copying|notice)/i.test(file))
    .map((file) => readFileSync(path.join(folder, file), 'utf8'));
  const licence = license ?? licenses?.map(({ type }) => type).join(' OR ');
  if (!licence && texts.length === 0) throw new Error(`${name} states no licence, so it cannot be shipped.`);
  // The MPL asks that users be told where the source is.
  const source = (repository?.url ?? repository ?? homepage)?.replace(/^git\+/, '');
  return section(
    `${name} ${version}${licence ? ` (${licence})` : ''}`,
    `Source: the npm package ${name}@${version}${source ? `, and ${source}` : ''}`,
    texts.length === 0 && author && `By ${author.name ?? author}. The package holds no licence text.`,
    ...texts,
    compiledIn(folder),
  );
}

/** What a native module's bill of materials lists. */
function compiledIn(folder) {
  if (!existsSync(path.join(folder, 'sbom.cdx.json'))) return undefined;
  const lines = readJson(folder, 'sbom.cdx.json')
    .components.filter(({ type }) => type === 'library')
    .map(({ name, licenses = [], purl }) => {
      const terms = licenses.map(({ expression, license }) => expression ?? license.id ?? license.name);
      return `- ${name} (${terms.join(', ') || 'no licence listed'}): ${decodeURIComponent(purl)}`;
    });
  return ['Compiled into it, each with its licence and where its source is:', ...lines].join('\n');
}
