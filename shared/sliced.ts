/** Long work that yields wherever it may be interrupted. */
export type Sliced<Result> = Generator<void, Result, void>;

export function atOnce<Result>(work: Sliced<Result>): Result {
  for (;;) {
    const step = work.next();
    if (step.done) return step.value;
  }
}
