import type { Element } from 'hast';
import { h } from 'hastscript';
import { type BugLink, linkFor } from '#shared/bugs';
import { titleOfResult } from '#shared/flows/results';
import { formatApp } from '#shared/runs/evidence';
import { causeOf, groupByCause } from '#shared/suites/causes';
import { type GridCell, gridOf } from '#shared/suites/grid';
import {
  decisionNames,
  formatSignOff,
  type Release,
  type ReleaseItem,
  sectionsOf,
} from '#shared/suites/release';
import {
  type Build,
  buildLabel,
  formatCounts,
  formatDevices,
  type Status,
  statusNames,
  statusOf,
  statusTones,
  type Suite,
  worstStatus,
} from '#shared/suites/suite';
import { count } from '#shared/text';
import type { Gallery } from './gallery';
import { figure } from './html-figure';
import { pageOf, paragraphs, section } from './html-page';
import { facts, note } from './html-timeline';

const TABLES = `
:root { --shot: 130px; }
body { max-width: 1400px; }
.scrolls { overflow-x: auto; }
table { min-width: 100%; background: var(--surface); border: 1px solid var(--line); border-collapse: collapse; }
th, td { padding: 8px 12px; text-align: left; vertical-align: top; border-top: 1px solid var(--line); }
thead th { color: var(--muted); font-size: 12px; background: var(--raised); }
tbody th { width: 28%; min-width: 180px; font-weight: 500; }
td p { max-width: 340px; font-size: 12px; }
td figure { margin-top: 6px; }
td figcaption { display: none; }
tr { break-inside: avoid; }
.badge { white-space: nowrap; }`;

const statusBadge = (status: Status, label = statusNames[status]): Element =>
  h('span.badge', { className: statusTones[status] }, label);
const bugLink = (url?: string): Element[] =>
  url ? [h('p', 'Bug: ', h('a', { href: url, rel: 'noreferrer' }, url))] : [];
const timeOf = (at: string): string => `${at.slice(0, 16).replace('T', ' ')} UTC`;
const rowHeader = ({ title, caseId }: { title: string; caseId?: string }): Element =>
  h('th', { scope: 'row' }, caseId ? h('span.muted', `${caseId} `) : undefined, title);
const footer = (warnings: string[] = []): Element =>
  h('footer.muted', paragraphs([...warnings, 'Made with Tapwarden.']));

const buildFacts = (build: Build): [string, string | undefined][] => [
  ['App', formatApp(build)],
  ['Files', build.files?.join(', ')],
  ['SHA-256', build.sha256],
];

function cellOf(cell: GridCell | undefined, gallery: Gallery, showsDevice: boolean): Element {
  if (!cell) return h('td');
  const { status, label, result } = cell;
  const details = [result.id && `${result.seconds.toFixed(1)} s`, showsDevice && result.device]
    .filter(Boolean)
    .join(' on ');
  const reason =
    status === 'flaky'
      ? `First try: ${causeOf(result.tries?.[0] ?? result)}`
      : status === 'passed'
        ? /by a (tester|model)/.exec(result.reason) && result.reason
        : causeOf(result);
  return h(
    'td',
    statusBadge(status, label),
    h('span.muted', ` ${details}`),
    paragraphs([...new Set([...(reason ? [reason] : []), ...(result.judgements ?? [])])]),
    figure(gallery.imageOf(result.frame), 'The last screen'),
  );
}

export function suiteHtml(suite: Suite, gallery: Gallery, links: BugLink[], warnings: string[]): string {
  const { id, build, results, counts, state, skipped } = suite;
  const { columns, rows } = gridOf(suite);
  const status = worstStatus(results.map(statusOf));
  const causes = groupByCause(results).map(({ cause, results: own }) =>
    h(
      'article',
      h(
        'h3',
        h('span.words', cause),
        statusBadge(worstStatus(own.map(statusOf)), count(own.length, 'result')),
      ),
      bugLink(own.map((result) => linkFor(links, result)?.url).find(Boolean)),
      h(
        'ol',
        own.map((result) =>
          h(
            'li',
            [titleOfResult(result), result.device].filter(Boolean).join(' on '),
            h('p.muted', `${result.reason}${result.id ? ` (run ${result.id})` : ''}`),
          ),
        ),
      ),
      own[0]?.crash?.stack ? h('details', h('summary', 'Stack'), h('pre', own[0].crash.stack)) : undefined,
    ),
  );
  const body = h(
    'body',
    h(
      'header',
      h('p', statusBadge(status), state === 'finished' ? undefined : h('span.badge.warn', state)),
      h('h1', buildLabel(build)),
    ),
    h(
      'main',
      h(
        'div.summary',
        facts([
          ['Results', formatCounts(counts)],
          ...buildFacts(build),
          ['Devices', formatDevices(suite)],
          ['Conditions', [...new Set(results.flatMap(({ condition }) => condition ?? []))].join(', ')],
          ['Started', timeOf(suite.startedAt)],
          ['Suite run', id],
        ]),
      ),
      causes.length > 0 ? section('causes', 'Failures by cause', causes) : undefined,
      section(
        'results',
        'Results',
        h(
          'div.scrolls',
          h(
            'table',
            h(
              'thead',
              h(
                'tr',
                ['Test', ...columns].map((column) => h('th', { scope: 'col' }, column)),
              ),
            ),
            h(
              'tbody',
              rows.map((row) =>
                h(
                  'tr',
                  rowHeader(row),
                  row.cells.map((cell) =>
                    cellOf(cell, gallery, !suite.eachDevice && suite.devices.length > 1),
                  ),
                ),
              ),
            ),
          ),
        ),
      ),
      skipped.length > 0
        ? section('skipped', 'Skipped', paragraphs(skipped.map(({ file, reason }) => `${file}: ${reason}`)))
        : undefined,
    ),
    footer(warnings),
  );
  return pageOf(`${statusNames[status]}: ${build.name}`, [TABLES, ...gallery.rules], body);
}

const itemTable = (items: ReleaseItem[]): Element =>
  h(
    'table',
    h(
      'tbody',
      items.map((item) =>
        h('tr', rowHeader(item), h('td', statusBadge(item.status), ` ${item.detail}`, bugLink(item.bug))),
      ),
    ),
  );

export function releaseHtml(release: Release): string {
  const { build, previous, counts, signOffs } = release;
  const last = signOffs.at(-1);
  const isCurrent = last?.revision === release.revision;
  const decision = last
    ? decisionNames[last.decision] + (isCurrent ? '' : ' before the results changed')
    : 'Not signed';
  const body = h(
    'body',
    h(
      'header',
      h(
        'p',
        h(
          'span.badge',
          { className: !isCurrent ? 'neutral' : last.decision === 'approved' ? 'good' : 'bad' },
          decision,
        ),
      ),
      h('h1', `Release: ${buildLabel(build)}`),
    ),
    h(
      'main',
      h(
        'div.summary',
        facts([
          ['Tests', formatCounts(counts)],
          ['Compared with', previous ?? 'No earlier build'],
          ...buildFacts(build),
          ['First tested', timeOf(build.firstAt)],
          ['Suite runs', build.suites.join(', ')],
        ]),
        [...signOffs]
          .reverse()
          .map((signOff) => h('div', h('p', formatSignOff(signOff, release)), note(signOff.comment))),
      ),
      sectionsOf(release).map(([title, items], at) =>
        section(
          `part-${at}`,
          `${title} (${items.length})`,
          items.length > 0 ? itemTable(items) : h('p.muted', 'None.'),
        ),
      ),
    ),
    footer(),
  );
  return pageOf(`${decision}: ${build.name}`, [TABLES], body);
}
