import { foldRun, type Run, stepsOf, takenOf } from '#shared/runs/fold';
import { count } from '#shared/text';
import type { RunStore } from '../store/run-store';

const withoutNumbers = (text: string): string => text.replace(/[\da-f]{6,}|\d+/gi, '0');

/** Equal for runs that failed in the same way, whatever their addresses, times and a planner's wording. */
function failureOf(run: Run): string {
  const { crashed, ending, start } = run;
  if (crashed) {
    const { kind, app, headline, stack } = crashed.crash;
    const topFrame = kind === 'java' ? (/^[ \t]*at (.*)/m.exec(stack)?.[1] ?? '') : '';
    return [kind, app, withoutNumbers(headline), topFrame].join('\n');
  }
  const last = stepsOf(run).at(-1);
  if (start.kind === 'goal' && last && takenOf(last).action.success === false) return 'gave up';
  const reason = ending?.reason ?? '';
  const flowLine = start.kind === 'flow' ? /([^\\/]+:\d+): /.exec(reason.slice(0, 4096))?.[1] : undefined;
  return (
    flowLine ??
    (reason.startsWith('A check failed') ? reason : withoutNumbers(reason.split(/[:.] /)[0] ?? ''))
  );
}

/** As a sentence, if the run was repeated. An error or a stop says nothing about the app. */
export async function reproductionRate(runs: RunStore, id: string): Promise<string | undefined> {
  const run = foldRun(await runs.read(id));
  const series = run.start.series ?? run.start.id;
  const listed = (await runs.list()).filter((each) => each.series === series || each.id === series);
  const judged: Run[] = [];
  for (const { id: other, outcome } of listed) {
    if (outcome !== 'passed' && outcome !== 'unverified' && outcome !== 'failed') continue;
    const repeat = await runs.read(other).then(foldRun, () => undefined);
    if (repeat) judged.push(repeat);
  }
  if (listed.length < 2 || judged.length === 0) return undefined;

  const failed = judged.filter(({ ending }) => ending?.outcome === 'failed');
  const isFailure = run.ending?.outcome === 'failed';
  const alike = isFailure ? failed.filter((each) => failureOf(each) === failureOf(run)) : failed;
  const [otherwise, uncounted] = [failed.length - alike.length, listed.length - judged.length];
  const share = Math.round((100 * alike.length) / judged.length);
  return [
    `${alike.length} of ${count(judged.length, 'run')} (${share}%) failed${isFailure ? ' in this way' : ''}.`,
    otherwise > 0 ? `${otherwise} failed in another way.` : [],
    uncounted > 0
      ? `Not counted: ${count(uncounted, 'run')} that stopped, met an error or had not ended.`
      : [],
  ]
    .flat()
    .join(' ');
}
