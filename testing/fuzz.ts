import { createContext, Script } from 'node:vm';
import fc from 'fast-check';
import { TapwardenError } from '#shared/errors';

/** For a longer search by hand. */
const TIMES = Number(process.env.FUZZ_TIMES ?? 1);
/** Not a target for speed: linear work needs milliseconds, and quadratic work on a stretched text a minute. */
const HANG_MS = 10_000;

/** A seeded property. `check` throws if it does not hold. */
export const forAll = (arbitrary, check, runs = 150) =>
  fc.assert(
    fc.asyncProperty(arbitrary, async (value) => void (await check(value))),
    { seed: 8, numRuns: runs * TIMES, endOnFailure: true },
  );

export const anyText = fc.string({ unit: 'grapheme', maxLength: 12 });

const AWKWARD = [
  ...'\0\n\r\t "\'\\<>&;:,.-#*{}[]()$\ud83d\ufeff',
  ...['null', 'true', '[]', '{}', '-1', '1e999', '9'.repeat(400), 'Infinity', '__proto__', 'constructor'],
];
const place = fc.noBias(fc.nat(9999)).map((part) => part / 10_000);
const edit = fc.record({
  at: place,
  cut: fc.constantFrom(0, 0, 1, 1, 4, 30, Infinity),
  // A number stands for a piece from elsewhere in the text.
  put: fc.oneof(fc.constant(''), fc.constantFrom(...AWKWARD), fc.string({ unit: 'binary' }), place),
});

/** Good input with a few things cut, moved and put in. That gets further into a parser than noise does. */
export const damaged = (...samples: string[]) =>
  fc
    .tuple(fc.constantFrom(...samples), fc.array(edit, { minLength: 1, maxLength: 3 }))
    .map(([sample, edits]) =>
      edits.reduce((text, { at, cut, put }) => {
        const offset = (share) => Math.floor(share * text.length);
        const piece = typeof put === 'number' ? text.slice(offset(put), offset(put) + 20) : put;
        return text.slice(0, offset(at)) + piece + text.slice(offset(at) + cut);
      }, sample),
    );

export const damagedBytes = (...samples: Uint8Array[]) =>
  fc.oneof(
    { weight: 1, arbitrary: fc.uint8Array({ maxLength: 64 }).map((bytes) => Buffer.from(bytes)) },
    {
      weight: 5,
      arbitrary: damaged(...samples.map((bytes) => Buffer.from(bytes).toString('latin1'))).map((text) =>
        Buffer.from(text, 'latin1'),
      ),
    },
  );

/** Good input with a short piece repeated up to `size` characters, which is what makes a pattern backtrack. */
export const stretched = (size: number, ...samples: string[]) =>
  fc
    .tuple(fc.constantFrom(...samples), place, fc.integer({ min: 1, max: 4 }), fc.boolean())
    .map(([sample, share, length, endsThere]) => {
      const at = Math.floor(share * (sample.length - 1));
      const [before, piece] = [sample.slice(0, at), sample.slice(at, at + length)];
      const text =
        before + piece.repeat((size - sample.length) / piece.length) + (endsThere ? '' : sample.slice(at));
      return { text, [fc.toStringMethod]: () => JSON.stringify({ before, piece, endsThere }) };
    });

const [context, runWork] = [createContext({}), new Script('work()')];

/** A test's own timeout cannot interrupt a loop. */
export function unlessHung(work) {
  return runWork.runInContext(Object.assign(context, { work }), { timeout: HANG_MS });
}

/** Undefined if the work is refused with an error that we have words for. Any other error is thrown. */
export async function unlessRefused(work, Refusal = TapwardenError) {
  try {
    return await unlessHung(work);
  } catch (error) {
    if (!(error instanceof Refusal) || error.code === 'INTERNAL') throw error;
    return undefined;
  }
}
