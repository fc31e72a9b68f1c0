import type { FolderEntry } from '#shared/methods/flows';
import { comparable } from '#shared/text';

export interface TestFilter {
  search: string;
  tag: string;
}

export const parentOf = (path: string): string => path.replace(/[\\/][^\\/]*$/, '');
export const depthOf = ({ shown }: FolderEntry): number => shown.split('/').length - 1;

/** In each folder: its tests, its config.yaml, then its folders with their content. */
function orderOf({ shown, kind }: FolderEntry): string[] {
  const parts = shown.split('/');
  return parts.map((part, at) =>
    at < parts.length - 1 || kind === 'folder' ? `3${part}` : `${kind === 'test' ? 1 : 2}${part}`,
  );
}

const collator = new Intl.Collator(undefined, { numeric: true });

function compare(a: string[], b: string[]): number {
  const at = a.findIndex((part, position) => part !== b[position]);
  const [one, other] = [a[at], b[at]];
  if (one === undefined || other === undefined) return a.length - b.length;
  return one.charCodeAt(0) - other.charCodeAt(0) || collator.compare(one.slice(1), other.slice(1));
}

/** The rows of the tree. A filter shows the matching tests with their folders, also those that are collapsed. */
export function visibleRows(
  entries: FolderEntry[],
  { search, tag }: TestFilter,
  collapsed: ReadonlySet<string>,
): FolderEntry[] {
  const words = comparable(search).split(' ').filter(Boolean);
  const isInside = (entry: FolderEntry, folder: string): boolean => entry.shown.startsWith(`${folder}/`);
  const matches = entries.filter(
    (entry) =>
      entry.kind !== 'folder' &&
      (tag === '' || entry.tags.includes(tag)) &&
      words.every((word) => comparable([entry.name, entry.shown, ...entry.tags].join(' ')).includes(word)),
  );
  const rows =
    words.length > 0 || tag !== ''
      ? [
          ...matches,
          ...entries.filter(
            ({ kind, shown }) => kind === 'folder' && matches.some((match) => isInside(match, shown)),
          ),
        ]
      : entries.filter((entry) => ![...collapsed].some((folder) => isInside(entry, folder)));
  return rows
    .map((entry) => ({ entry, order: orderOf(entry) }))
    .sort((a, b) => compare(a.order, b.order))
    .map(({ entry }) => entry);
}
