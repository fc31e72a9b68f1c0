import path from 'node:path';
import { z } from 'zod';
import { manualStepSchema } from '#shared/cases/manual-step';
import { deviceLabel } from '#shared/devices';
import type { Outcome } from '#shared/runs/events';
import { formatApp, formatCrash } from '#shared/runs/evidence';
import { type Entry, failingPosition, foldRun, type Run, takenOf } from '#shared/runs/fold';
import type { Check } from '#shared/screen/checks';
import { type Screen, screenSchema } from '#shared/screen/model';
import { oneLine, shorten } from '#shared/text';
import { maskScreen } from '../../masking/screens';
import { readJsonAttachment } from '../store/attachments';
import type { RunStore } from '../store/run-store';
import { reproductionRate } from './reproduction-rate';
import { type ReproductionStep, reproductionSteps, type ScreenLoader } from './reproduction-steps';
import type { ShareableRun } from './shareable-run';

/** What a bug report says, in whichever format. */
export interface Report {
  run: Run;
  title: string;
  verdict: string;
  /** Where the run went wrong. */
  failing?: Entry;
  steps: ReproductionStep[];
  expected: string[];
  actual: string[];
  rate?: string;
  environment: [name: string, value: string][];
  /** By `noteKeyOf`. */
  notes: Record<string, string | undefined>;
}

const verdicts: Record<Outcome, string> = {
  passed: 'Passed',
  unverified: 'Unverified',
  failed: 'Failed',
  error: 'Error',
  stopped: 'Stopped',
};

/** Control codes become a mark, and those that reorder the text around them go. */
export const legible = (text: string): string =>
  text
    .replace(/\r\n?/g, '\n')
    .replace(/[\u202a-\u202e\u2066-\u2069]/g, '')
    .replace(/[^\P{Cc}\n\t]/gu, '\ufffd');

const plainSelector = z.string().or(z.strictObject({ text: z.string() }).transform(({ text }) => text));

const claimOf = ({ text, is }: Check): string => `"${text}" is ${is}.`;

function expectationAt(entry: Entry | undefined): string | undefined {
  if (entry?.kind === 'check') return claimOf(entry.result.check);
  if (entry?.kind === 'step') return `This can be done next: ${takenOf(entry).words}`;
  if (entry?.kind !== 'command') return undefined;
  const { assertVisible, assertNotVisible, assertWithAI, manual } = entry.result.check ?? {};
  const { assertion } = z.object({ assertion: z.string() }).safeParse(assertWithAI).data ?? {};
  if (assertion !== undefined) return `A model judges this to be true: ${assertion}`;
  const step = manualStepSchema.safeParse(manual).data;
  if (step) return step.expected ?? `This can be done: ${step.action}`;
  const text = plainSelector.safeParse(assertVisible ?? assertNotVisible).data;
  return text !== undefined
    ? claimOf({ text, is: assertVisible ? 'visible' : 'not visible' })
    : `This command of the flow passes: ${entry.start.words}`;
}

function expectedOf({ start, crashed, timeline }: Run, failing: Entry | undefined): string[] {
  const checks = (start.checks ?? []).map(claimOf);
  if (crashed)
    return [
      `${crashed.crash.app} keeps ${crashed.crash.kind === 'anr' ? 'responding' : 'running'}.`,
      ...checks,
    ];
  const unmet = expectationAt(failing);
  if (unmet) return [unmet];
  const held = timeline.flatMap((entry) =>
    entry.kind === 'check' || (entry.kind === 'command' && entry.result.check)
      ? (expectationAt(entry) ?? [])
      : [],
  );
  const claims = [...new Set([...held, ...checks])];
  if (claims.length > 0) return claims;
  return [start.kind === 'goal' ? `The goal is reached: ${start.goal}` : 'Every step can be done.'];
}

function actualOf({ crashed, ending }: Run): string[] {
  if (crashed) return [formatCrash(crashed.crash)];
  if (!ending) return ['The run was still running when this report was made.'];
  const caveat = 'The error came from the device, the model or Tapwarden, and says nothing about the app.';
  return [ending.reason, ...(ending.outcome === 'error' ? [caveat] : [])];
}

function environmentOf(
  { start, system, apps }: Run,
  screen: Screen | undefined,
  id: string,
  tags: string[],
): Report['environment'] {
  const { device } = start;
  const listed = (...parts: (string | undefined | false)[]): string => parts.filter(Boolean).join(', ');
  const facts: [string, string | undefined][] = [
    ['App', listed(...apps.map(formatApp)) || start.app],
    ['Device', listed(deviceLabel(device), system?.maker && `made by ${system.maker}`)],
    ['System', listed(system?.os, system?.build && `build ${system.build}`)],
    [
      'Screen',
      listed(
        screen && `${screen.width} × ${screen.height}`,
        !!system?.density && screen?.url === undefined && `${system.density} dpi`,
      ),
    ],
    ['Language', system?.locale],
    ['Build', start.build],
    ['Condition', start.condition],
    ['Data row', start.row?.toString()],
    ['Goal', start.kind === 'goal' ? start.goal : undefined],
    ['Flow', start.file && `${start.goal} (${path.win32.basename(start.file)})`],
    ['Planner', start.planner?.name],
    ['Tags', listed(...tags)],
    ['Started', start.at.replace(/T(\d\d:\d\d:\d\d).*Z$/, ' $1 UTC')],
    ['Tapwarden run', id],
  ];
  return facts.flatMap(([name, value]) => (value ? [[name, value]] : []));
}

export async function reportOf(runs: RunStore, shareable: ShareableRun): Promise<Report> {
  const { id, folder, annotations, secrets } = shareable;
  const run = foldRun(shareable);
  const screenOf: ScreenLoader = async (frame) =>
    frame &&
    readJsonAttachment(folder, frame.tree, screenSchema).then(
      (screen) => maskScreen(screen, secrets),
      () => undefined,
    );
  const blamed = run.timeline[failingPosition(run) ?? -1];
  // A planner's step that failed is not what ended its run.
  const failing = blamed?.kind === 'step' && !blamed.crash && run.start.kind === 'goal' ? undefined : blamed;
  const ownTitle = run.crashed ? formatCrash(run.crashed.crash) : run.start.goal;
  return {
    run,
    title: annotations.title || shorten(oneLine(ownTitle), 200),
    verdict: run.ending ? verdicts[run.ending.outcome] : 'Still running',
    failing,
    steps: await reproductionSteps(run, screenOf),
    expected: expectedOf(run, failing),
    actual: actualOf(run),
    rate: await reproductionRate(runs, id),
    environment: environmentOf(run, await screenOf(run.lastFrame), id, annotations.tags),
    notes: annotations.notes,
  };
}

export const NO_STEPS = 'No action reached the device.';
