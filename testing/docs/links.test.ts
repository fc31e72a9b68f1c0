import { existsSync, readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, it } from 'vitest';
import { root } from '../requirements';

const pages = [
  'README.md',
  'CHANGELOG.md',
  ...readdirSync(path.join(root, 'docs'), { recursive: true }).map((name) => `docs/${name}`),
]
  .filter((name) => name.endsWith('.md'))
  .map((name) => path.join(root, name));

const anchorsOf = (page) =>
  [...readFileSync(page, 'utf8').matchAll(/^#+ (.*)/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );

it('every link in the docs leads to a file and a heading, and every page has a link to it', () => {
  const links = pages.flatMap((page) =>
    [...readFileSync(page, 'utf8').matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g)].map(
      ([, file, anchor]) => ({
        page,
        target: file ? path.resolve(page, '..', file) : page,
        anchor,
      }),
    ),
  );
  expect(
    links.filter(
      ({ target, anchor }) => !existsSync(target) || (anchor && !anchorsOf(target).includes(anchor)),
    ),
  ).toEqual([]);
  expect(pages.slice(1).filter((page) => !links.some(({ target }) => target === page))).toEqual([]);
});
