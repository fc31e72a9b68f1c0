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
