import type { Element } from 'hast';
import { h, s } from 'hastscript';
import { deviceLabel } from '#shared/devices';
import { formatChanges, formatCoverage, type Changes, type Comparisons } from '#shared/explore/changes';
import {
  formatReproduction,
  type Exploration,
  type FoundCrash,
  type MappedScreen,
} from '#shared/explore/exploration';
import { detailsOf, formatTotals, marksOf, screenFindings, warningsOf } from '#shared/explore/findings';
import { CARD, layOut } from '#shared/explore/map-layout';
import { formatCrash } from '#shared/runs/evidence';
import { count, shorten } from '#shared/text';
import { pageOf, paragraphs, section } from './html-page';

const IMAGE_WIDTH = 84;
const MAX_MARKS = 5;

const RULES = [
  '.map { max-height: 85vh; overflow: auto; background: var(--surface); border: 1px solid var(--line); border-radius: 10px; }',
  '.map svg { width: auto; box-shadow: none; }',
  '.map svg * { stroke: none; }',
  '.map svg path { stroke: var(--muted); stroke-width: 1.5px; marker-end: url(#head); }',
  '.map svg path.other { opacity: 0.18; }',
  '.map svg marker polygon { fill: var(--muted); }',
  '.map svg rect { fill: var(--raised); stroke: var(--line); }',
  '.map svg a.bad rect { stroke: var(--bad); }',
  '.map svg text { fill: var(--tone); font-size: 12px; }',
  '.map svg text.name { fill: var(--text); font-weight: 600; }',
  'article > .beside > img { max-width: 320px; max-height: 320px; border-radius: 8px; box-shadow: 0 0 0 1px var(--line); }',
  'h3 { flex-wrap: wrap; }',
  'ul { margin: 0; padding-left: 1.4em; }',
];

const listOf = (tag: 'ol' | 'ul', title: string, items: string[]): Element[] =>
  items.length === 0
    ? []
    : [
        h(
          'div',
          h('p.muted', title),
          h(
            tag,
            items.map((item) => h('li', item)),
          ),
        ),
      ];

const linkTo = (screen: number, text: string): Element => h('a', { href: `#screen-${screen}` }, text);

function crashArticle(found: FoundCrash, { screens }: Exploration, changes?: Changes): Element {
  const { crash, path, flow, screen, signature } = found;
  return h(
    'article',
    h('h3', formatCrash(crash), changes?.newCrashes.includes(signature) ? h('span.badge.bad', 'New') : []),
    h('p.muted', `${formatReproduction(found)}. Test: ${flow.replace(/.*[\\/]/, '')}`),
    screen === undefined ? [] : h('p', 'On ', linkTo(screen, screens[screen]?.title ?? '')),
    listOf('ol', 'After the start of the app', path),
    crash.stack === '' ? [] : h('pre', crash.stack),
  );
}

function mapOf(exploration: Exploration, sources: (string | undefined)[], comparisons: Comparisons): Element {
  const { width, height, places, arrows } = layOut(exploration);
  const cards = exploration.screens.map((screen) => {
    const { x = 0, y = 0 } = places[screen.id] ?? {};
    const [marks, href, left] = [
      marksOf(screen, exploration, comparisons),
      sources[screen.id],
      x + IMAGE_WIDTH + 14,
    ];
    return s(
      'a',
      { href: `#screen-${screen.id}`, className: marks[0]?.tone },
      s('title', screen.title),
      s('rect', { x, y, ...CARD, rx: 8 }),
      href
        ? s('image', {
            href,
            x: x + 6,
            y: y + 6,
            width: IMAGE_WIDTH,
            height: CARD.height - 12,
            preserveAspectRatio: 'xMinYMin slice',
          })
        : [],
      s('text.name', { x: left, y: y + 20 }, shorten(screen.title, 16)),
      marks
        .slice(0, MAX_MARKS)
        .map(({ tone, text }, row) => s('text', { className: tone, x: left, y: y + 40 + row * 17 }, text)),
    );
  });
  const head = s(
    'marker#head',
    { viewBox: '0 0 8 8', refX: 8, refY: 4, markerWidth: 6, markerHeight: 6, orient: 'auto' },
    s('polygon', { points: '0,0 8,4 0,8' }),
  );
  const lines = arrows.map(({ d, words, isMain }) =>
    s('path', { d, className: isMain ? undefined : 'other' }, s('title', words)),
  );
  return h(
    'div.map',
    { tabIndex: 0 },
    s('svg', { width, height, ariaLabel: 'Map of the app' }, head, lines, cards),
  );
}

function screenArticle(
  screen: MappedScreen,
  exploration: Exploration,
  src: string | undefined,
  comparisons: Comparisons,
): Element {
  const { id, title, path } = screen;
  const marks = marksOf(screen, exploration, comparisons).map(({ tone, text }) =>
    h('span.badge', { className: tone }, text),
  );
  const details = [
    ...listOf(
      'ol',
      'How to reach it',
      path.map(({ words }) => words),
    ),
    ...detailsOf(screen, exploration).flatMap(([heading, items]) => listOf('ul', heading, items)),
  ];
  return h(
    'article.pictured',
    { id: `screen-${id}` },
    h('h3', title, marks),
    h('div.beside', src ? h('img', { src, alt: `Screenshot: ${title}` }) : [], h('div.details', details)),
  );
}

/** `images` are the screens' thumbnails, by id. */
export function explorationHtml(
  exploration: Exploration,
  images: (Uint8Array | undefined)[],
  comparisons: Comparisons,
  isRunning: boolean,
): string {
  const { start, build, devices, seed, startedAt, crashes, screens } = exploration;
  const { changes, coverage } = comparisons;
  const sources = images.map(
    (image) => image && `data:image/webp;base64,${Buffer.from(image).toString('base64')}`,
  );
  const [title, findings] = [`Exploration of ${build ?? start.app}`, screenFindings(exploration)];
  const body = h(
    'body',
    h(
      'header.summary',
      h('h1', title),
      h(
        'p',
        h('span.badge', { className: crashes.length > 0 ? 'bad' : 'neutral' }, formatTotals(exploration)),
      ),
      h(
        'p.muted',
        `${startedAt.slice(0, 16).replace('T', ' ')} UTC, on ${devices.map(deviceLabel).join(', ')}, with the seed ${seed}.`,
      ),
      paragraphs(warningsOf(exploration, isRunning), 'notice warn'),
      h(
        'div',
        paragraphs([
          ...(coverage ? [formatCoverage(coverage, screens.length)] : []),
          ...(changes ? formatChanges(changes) : []),
        ]),
      ),
    ),
    h(
      'main',
      crashes.length > 0
        ? section(
            'crashes',
            'Crashes',
            crashes.map((found) => crashArticle(found, exploration, changes)),
          )
        : [],
      findings.length > 0
        ? section(
            'findings',
            'Other findings',
            h(
              'ul',
              findings.map(({ screen, text }) => h('li', linkTo(screen, text))),
            ),
          )
        : [],
      section('map', 'Map', mapOf(exploration, sources, comparisons)),
      section(
        'screens',
        count(screens.length, 'screen'),
        screens.map((screen) => screenArticle(screen, exploration, sources[screen.id], comparisons)),
      ),
    ),
  );
  return pageOf(title, RULES, body);
}
