export interface NumberedItem {
  number: number;
  text: string;
}

/** Such as "1.", "2)", "3、" or "Step 4:". A digit after the dot makes it a decimal number. */
const marker = (number: string): string =>
  String.raw`(?:step ?(${number})\b ?[.):-]?|(${number})(?:\.(?!\d)|[)、．）]))[ \t\u00a0]*`;

interface Marker {
  number: number;
  start: number;
  end: number;
}

const markerOf = ({ 0: all, 1: named, 2: plain, index }: RegExpExecArray): Marker => ({
  number: Number(named ?? plain),
  start: index,
  end: index + all.length,
});

/** Numbers may be skipped, or all be 1. An indented list belongs to the item above it. */
function markersAtLineStarts(text: string): Marker[] {
  const all = [...text.matchAll(new RegExp(`^[ \\t]*${marker('\\d{1,3}')}`, 'gim'))];
  const indentOf = ([written]: RegExpExecArray): number => written.search(/\S/);
  const outer = Math.min(...all.map(indentOf));
  return all.filter((match) => indentOf(match) <= outer + 1).map(markerOf);
}

/** Within a line, only the next number starts an item. In "Set it to 2. 2. Save", that is the second 2. */
function markersWithin(text: string, { number, end }: Marker, limit: Marker | undefined): Marker[] {
  if (limit && limit.number <= number + 1) return [];
  const next = marker(String(number + 1));
  const pattern = new RegExp(String.raw`(?<=[\s;；。])${next}(?=\S)(?!${next})`, 'gi');
  pattern.lastIndex = end;
  const match = pattern.exec(text);
  if (!match || match.index >= (limit?.start ?? Infinity)) return [];
  return [markerOf(match), ...markersWithin(text, markerOf(match), limit)];
}

/** The items of a numbered list, on one line or on several, and the text before it. */
export function numberedList(text: string): { intro: string; items: NumberedItem[] } {
  const starts = markersAtLineStarts(text);
  // A list that has a line for each item may end with "Set it to 4. Then save".
  const markers = starts.flatMap((each, at) =>
    at > 0 && at === starts.length - 1 && each.number === (starts[at - 1]?.number ?? 0) + 1
      ? each
      : [each, ...markersWithin(text, each, starts[at + 1])],
  );
  return {
    intro: text.slice(0, markers[0]?.start).trim(),
    items: markers.map(({ number, end }, at) => ({
      number,
      text: text.slice(end, markers[at + 1]?.start).trim(),
    })),
  };
}
