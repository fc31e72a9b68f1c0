import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { errorKinds } from '#shared/errors';

const exitCodes = { refused: 1, usage: 2, trouble: 3, disconnected: 3, stopped: 4 };

it('docs/reference/errors.md has one row for each error code, under its exit code', () => {
  const page = readFileSync(new URL('../../docs/reference/errors.md', import.meta.url), 'utf8');
  const documented = page.split(/^## /m).flatMap((section) => {
    const exit = /^.*\(exit (\d)\)/.exec(section)?.[1];
    return [...section.matchAll(/^\| `([A-Z_]+)` /gm)].map(([, code]) => `${code} exits with ${exit}`);
  });
  const defined = Object.entries(errorKinds).map(([code, kind]) => `${code} exits with ${exitCodes[kind]}`);
  expect(documented.sort()).toEqual(defined.sort());
});
