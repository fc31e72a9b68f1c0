import type { Element } from 'hast';
import { h } from 'hastscript';
import {
  type AccessibilityFinding,
  auditedScreensOf,
  gapsOf,
  ruleNames,
  sourceOf,
} from '#shared/accessibility/findings';
import { stepsOf } from '#shared/runs/fold';
import { timesOf } from '#shared/runs/step-facts';
import { formatUsage } from '#shared/runs/usage';
import { count } from '#shared/text';
import { audit } from '../analysis/findings';
import type { RunStore } from '../store/run-store';
import { Gallery } from './gallery';
import { figure } from './html-figure';
import { pageOf, paragraphs, section } from './html-page';
import { badge, card, facts, formatTimes, note, timeline, toneOf, touched } from './html-timeline';
import { NO_STEPS, type Report } from './report';
import type { ShareableRun } from './shareable-run';

function summary(report: Report, gallery: Gallery): Element {
  const { run, failing, steps, notes, rate } = report;
  const instructions = steps.map(({ words, step }) =>
    h('li', step === undefined ? words : h('a', { href: `#step-${step}` }, words), note(notes[step ?? ''])),
  );
  const evidence =
    failing?.kind === 'step'
      ? touched(gallery, failing, 'Where it went wrong')
      : figure(
          gallery.imageOf(failing?.before ?? run.lastFrame),
          failing ? 'Where it went wrong' : 'The last screen',
        );
  return h(
    'div.summary',
    h(
      'div.beside',
      h(
        'div.details',
        section(
          'reproduce',
          'Steps to reproduce',
          steps.length > 0 ? h('ol', instructions) : h('p', NO_STEPS),
        ),
        section('expected', 'Expected', paragraphs(report.expected)),
        section(
          'actual',
          'Actual',
          h('div.notice', { className: toneOf(report.verdict) }, paragraphs(report.actual)),
        ),
        rate && section('rate', 'Reproduction rate', h('p', rate)),
        section('environment', 'Environment', facts(report.environment)),
      ),
      evidence,
    ),
    run.crashed && section('stack', 'Stack', h('pre', run.crashed.crash.stack)),
  );
}

function findingCard(
  finding: AccessibilityFinding,
  gallery: Gallery,
  mask: (text: string) => string,
): Element {
  const { rule, title, advice, frame, bounds, step } = finding;
  return card(
    undefined,
    [h('span.words', mask(title)), h('span.badge.warn', ruleNames[rule])],
    figure(gallery.imageOf(frame), ruleNames[rule], { outlines: bounds }),
    [
      h('p', mask(advice)),
      h('p', h('code', mask(sourceOf(finding)))),
      ...(step === undefined
        ? []
        : [h('p', h('a', { href: `#step-${step}` }, `First seen at step ${step}`))]),
    ],
  );
}

export async function htmlOf(
  runs: RunStore,
  report: Report,
  shareable: ShareableRun,
  signal: AbortSignal,
): Promise<string> {
  const { run, title, verdict, failing } = report;
  const steps = stepsOf(run);
  const { findings, screens, skipped } = await audit(
    runs,
    shareable.id,
    auditedScreensOf(run),
    run.system?.density,
  );
  const gallery = new Gallery(shareable);
  await gallery.load(
    [
      failing?.before ?? run.lastFrame,
      ...steps.flatMap(({ before, after }) => [before, after]),
      ...findings.map(({ frame }) => frame),
    ].map((frame) => [shareable.folder, frame]),
    signal,
  );
  const cards = await timeline(report, shareable, gallery);
  const totals = [
    count(steps.length, 'step'),
    formatTimes(timesOf(run)),
    run.spend && formatUsage(run.spend),
  ];
  const hasImages = gallery.rules.length > 0;
  const gaps = [
    ...(screens > 0 && findings.length === 0 ? [`Nothing was found on ${count(screens, 'screen')}.`] : []),
    ...gapsOf(run, skipped),
  ];

  const body = h(
    'body',
    h(
      'header',
      h(
        'p',
        badge(verdict),
        run.start.device.simulated ? h('span.badge.neutral', 'Simulated device') : undefined,
      ),
      h('h1', title),
      h(
        'nav',
        h('span.muted', totals.filter(Boolean).join(' · ')),
        h('a', { href: '#steps' }, 'Step by step'),
        h('a', { href: '#accessibility' }, `Accessibility (${findings.length})`),
        hasImages ? h('label', h('input#large', { type: 'checkbox' }), ' Large screenshots') : undefined,
      ),
    ),
    h(
      'main',
      summary(report, gallery),
      section(
        'steps',
        'Step by step',
        paragraphs(hasImages ? [] : ['This run saved no screenshots.'], 'muted'),
        cards,
      ),
      section(
        'accessibility',
        'Accessibility',
        paragraphs(gaps, 'muted'),
        findings.map((finding) => findingCard(finding, gallery, shareable.secrets.mask)),
      ),
    ),
    h('footer.muted', paragraphs([...shareable.warnings, 'Made with Tapwarden.'])),
  );
  return pageOf(`${verdict}: ${title}`, gallery.rules, body);
}
