import type { Element } from 'hast';
import { h } from 'hastscript';
import { formatCrash } from '#shared/runs/evidence';
import {
  type Entry,
  formatResult,
  noteKeyOf,
  statusOf,
  type Step,
  stepsOf,
  takenOf,
} from '#shared/runs/fold';
import { deciderOf } from '#shared/runs/step-facts';
import { formatDuration, parties, type Times } from '#shared/runs/times';
import { formatUsage } from '#shared/runs/usage';
import { formatCheck } from '#shared/screen/checks';
import type { Gallery } from './gallery';
import { figure } from './html-figure';
import { deviceLog, FAILING_LOG_BUDGET, LOG_BUDGET } from './html-logs';
import type { Report } from './report';
import type { ShareableRun } from './shareable-run';

const tones: Record<string, string[]> = {
  good: ['passed', 'ok'],
  bad: ['failed', 'error', 'crashed', 'denied'],
  warn: ['stopped', 'warned', 'rejected', 'interrupted', 'void'],
};

export const toneOf = (status: string): string =>
  Object.keys(tones).find((tone) => tones[tone]?.includes(status.toLowerCase())) ?? 'neutral';

export const badge = (status: string): Element =>
  h('span.badge', { className: toneOf(status) }, status === 'ok' ? 'OK' : status);

export const facts = (rows: [name: string, value: string | undefined][]): Element =>
  h(
    'dl',
    rows.flatMap(([name, value]) => (value ? [h('dt', name), h('dd', value)] : [])),
  );

export const note = (text: string | undefined): Element[] => (text ? [h('blockquote', text)] : []);

export const formatTimes = (times: Times): string =>
  parties
    .filter((party) => times[party] > 0)
    .map((party) => `${party} ${formatDuration(times[party])}`)
    .join(' · ');

export function touched(gallery: Gallery, step: Step, caption: string): Element[] {
  const { target } = takenOf(step);
  const outlines = target?.index === undefined ? [] : [target.bounds];
  return figure(gallery.imageOf(step.before), caption, { outlines, path: step.result?.path });
}

export const card = (
  id: string | undefined,
  title: (Element | string)[],
  figures: Element[],
  details: Element[],
  below: Element[] = [],
): Element =>
  h(
    'article',
    { id, className: figures.length > 0 ? 'pictured' : undefined },
    h('h3', title),
    h('div.beside', figures.length > 0 ? h('div.figures', figures) : undefined, h('div.details', details)),
    below,
  );

function stepCard(step: Step, { run, notes }: Report, gallery: Gallery, log: Element[]): Element {
  const { number, proposal, decision, crash } = step;
  return card(
    `step-${number}`,
    [
      h('span.number', String(number)),
      h('span.words', takenOf(step).words),
      badge(crash ? 'crashed' : statusOf(step, run)),
    ],
    [...touched(gallery, step, 'Before'), ...figure(gallery.imageOf(step.after), 'After')],
    [
      ...(crash
        ? [h('p.notice.bad', formatCrash(crash), ' ', h('a', { href: '#stack' }, 'See the stack'))]
        : []),
      facts([
        ['Result', formatResult(step, run)],
        ['Reasoning', proposal.think],
        ['Proposed', decision?.edit && proposal.words],
        ['Risk', proposal.risk],
        ['Decision', deciderOf(step, run, 'the tester')],
        ['Time', formatTimes(step.times)],
        ['Spent', step.spend && formatUsage(step.spend)],
      ]),
      ...note(notes[number]),
    ],
    log,
  );
}

/** Only the check or command that went wrong has a screenshot, because the steps around the others show theirs. */
function otherCard(entry: Exclude<Entry, Step>, figures: Element[], { notes }: Report): Element {
  if (entry.kind === 'note') return h('p.aside', entry.note.text);
  const [words, status, message] =
    entry.kind === 'check'
      ? [formatCheck(entry.result.check), entry.result.held ? 'passed' : 'failed', entry.result.found]
      : [entry.start.words, entry.result.status, entry.result.message];
  return card(undefined, [h('span.words', words), badge(status)], figures, [
    ...(message ? [h('p', message)] : []),
    ...note(notes[noteKeyOf(entry) ?? '']),
  ]);
}

export async function timeline(
  report: Report,
  shareable: ShareableRun,
  gallery: Gallery,
): Promise<Element[]> {
  const { run, failing } = report;
  const share = LOG_BUDGET / Math.max(1, stepsOf(run).filter(({ logs }) => logs.length > 0).length);
  const cards = await deviceLog(shareable, run.logs, { budget: FAILING_LOG_BUDGET, open: false });
  for (const entry of run.timeline) {
    const open = entry === failing;
    if (entry.kind === 'step') {
      const budget = open ? Math.max(share, FAILING_LOG_BUDGET) : share;
      cards.push(stepCard(entry, report, gallery, await deviceLog(shareable, entry.logs, { budget, open })));
    } else
      cards.push(otherCard(entry, open ? figure(gallery.imageOf(entry.before), 'The screen') : [], report));
  }
  return cards;
}
