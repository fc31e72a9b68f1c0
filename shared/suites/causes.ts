import type { FlowResult } from '../flows/results';
import { formatCrash } from '../runs/evidence';
import { oneLine, shorten } from '../text';

type Failure = Pick<FlowResult, 'reason' | 'crash'>;

/** A failure in words, without its file, its line and what the screen showed instead. */
export function causeOf({ reason, crash }: Failure): string {
  if (crash) return formatCrash(crash);
  const text = reason.replace(/^Not run\. /, '').replace(/^.*?\.(ya?ml|json):\d+: /i, '');
  const [sentence = text] = /^(?:"[^"]*"|[^"])*?\.(?=\s|$)/.exec(text) ?? [];
  return shorten(
    oneLine(
      sentence.replace(/ for [\d.]+ s(?=\.$)/, ', and did not find it').replace(/^After [\d.]+ s, /, ''),
    ),
    300,
  );
}

/** The same for failures that have one cause. A crash's numbers and addresses vary, and its place in the code does not. */
export function signatureOf(failure: Failure): string {
  const { crash } = failure;
  if (!crash) return causeOf(failure);
  const frames = crash.stack.match(/(?<=^\s*(at |#\d+ pc \w+ +))[^(\n]+/gm) ?? [];
  const places = frames.slice(0, 3).map((frame) => frame.trim().replace(/.*\/|[?:].*/g, ''));
  const headline =
    crash.kind === 'http'
      ? crash.headline.replace(/(?<=\/)[\da-f-]*\d[\da-f-]*(?=\/|$)/gi, 'N')
      : crash.headline.replace(/\b(0x)?[\da-f]*\d[\da-f]*\b/gi, 'N');
  return [crash.kind, crash.app, headline, ...places].join('\n');
}

export interface CauseGroup<Result> {
  cause: string;
  results: Result[];
}

/** The failures and errors that have the same cause. Crashes come first, then the largest groups. */
export function groupByCause<Result extends Failure & Pick<FlowResult, 'outcome'>>(
  results: Result[],
): CauseGroup<Result>[] {
  const groups = new Map<string, CauseGroup<Result>>();
  for (const result of results.filter(({ outcome }) => outcome === 'failed' || outcome === 'error')) {
    const key = signatureOf(result);
    const group = groups.get(key) ?? { cause: causeOf(result), results: [] };
    group.results.push(result);
    groups.set(key, group);
  }
  const isCrash = ({ results: [first] }: CauseGroup<Result>): number => Number(first?.crash !== undefined);
  return [...groups.values()].sort((a, b) => isCrash(b) - isCrash(a) || b.results.length - a.results.length);
}
