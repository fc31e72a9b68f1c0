import type { Element } from 'hast';
import { h } from 'hastscript';
import type { EventOf } from '#shared/runs/events';
import type { LogLine } from '#shared/runs/evidence';
import { count, shorten } from '#shared/text';
import { readShareableLog } from './shareable-log';
import { DAMAGED_FILES, type ShareableRun } from './shareable-run';

/** In characters, for all of a report's device log, and for the step that went wrong. */
export const [LOG_BUDGET, FAILING_LOG_BUDGET] = [2_000_000, 200_000];
const MAX_LINE_LENGTH = 1000;
/** What a line's time, process and markup take. */
const LINE_COST = 60;

const toneOf = ({ level }: LogLine): string | undefined =>
  level === 'E' || level === 'F' ? 'bad' : level === 'W' ? 'warn' : undefined;

/** The app's own lines first, then warnings and errors, and the latest of each. They keep their order. */
function within(budget: number, lines: LogLine[]): LogLine[] {
  const weightOf = (line: LogLine): number => (line.ofApp ? 2 : 0) + (toneOf(line) ? 1 : 0);
  const kept = new Set<LogLine>();
  for (const line of [...lines].reverse().sort((a, b) => weightOf(b) - weightOf(a))) {
    budget -= LINE_COST + Math.min(MAX_LINE_LENGTH, line.tag.length + line.text.length);
    if (budget < 0) break;
    kept.add(line);
  }
  return lines.filter((line) => kept.has(line));
}

export async function deviceLog(
  run: ShareableRun,
  logs: EventOf<'logged'>[],
  { budget, open }: { budget: number; open: boolean },
): Promise<Element[]> {
  const lines: LogLine[][] = [];
  for (const { file } of logs)
    await readShareableLog(run, file).then(
      (read) => lines.push(read),
      () => run.warnings.add(DAMAGED_FILES),
    );
  const all = lines.flat();
  if (all.length === 0) return [];
  const shown = within(budget, all);
  const dropped = logs.reduce((sum, each) => sum + each.dropped, 0);
  const summary = [
    `Log: ${count(all.length, 'line')}`,
    shown.length < all.length ? `${shown.length} shown here and all in the zip` : [],
    dropped > 0 ? `${dropped} more were not recorded` : [],
  ];
  const rows = shown.map((line) => {
    const { time, pid, level, tag, text } = line;
    const row = `${time} ${pid} ${level} ${shorten(`${tag}: ${text}`, MAX_LINE_LENGTH)}\n`;
    return toneOf(line) ? h('span', { className: toneOf(line) }, row) : row;
  });
  return [
    h('details', { open }, h('summary', summary.flat().join(', ')), h('pre.log', { tabIndex: 0 }, rows)),
  ];
}
