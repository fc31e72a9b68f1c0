export type InTurn = <Result>(work: () => Promise<Result>) => Promise<Result>;

/** A queue in which each piece of work starts when the one before has ended, well or badly. */
export function turns(): InTurn {
  let last: Promise<unknown> = Promise.resolve();
  return (work) => {
    const turn = last.then(work);
    last = turn.catch(() => undefined);
    return turn;
  };
}

const AT_ONCE = 16;

/** For thousands of small jobs on the disk: one by one is slow, and all at once runs out of file handles. */
export async function mapInBatches<Item, Result>(
  items: Item[],
  work: (item: Item) => Promise<Result>,
): Promise<Result[]> {
  const results: Result[] = [];
  for (let at = 0; at < items.length; at += AT_ONCE)
    results.push(...(await Promise.all(items.slice(at, at + AT_ONCE).map(work))));
  return results;
}
