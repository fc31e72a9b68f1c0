import { newError } from '#shared/errors';
import type { Recording } from '#shared/flows/reports';
import { compact, flowText, stepsText } from '#shared/flows/yaml-writer';
import { risksIn } from '#shared/policy/risky-words';
import type { FrameFiles } from '#shared/runs/events';
import { type Run, statusOf, takenOf } from '#shared/runs/fold';
import { checkOf } from '#shared/screen/checks';
import { pageKey } from '#shared/screen/current';
import type { Screen } from '#shared/screen/model';
import { headline } from '#shared/text';
import { OptionalSteps } from './optional-steps';
import { checkLine } from './recorded-checks';
import { Recorder, type RecorderOptions } from './recorder';
import { isInnerPage } from './start-page';

/** They change nothing on the device that a later step could need. */
const LEFT_OUT = [
  'done',
  'ask_user',
  'remember',
  'wait',
  'date',
  'ping',
  'list_apps',
  'clipboard_get',
  'hide_keyboard',
  'wake',
  'screenshot',
  'frames',
  'tunnel',
  'close_tunnel',
  'record_screen',
];

export interface RecordingOptions extends RecorderOptions {
  name?: string;
  /** Elements of the last screen that are to be checked too. */
  picked?: number[];
}

export interface RecordedRun {
  run: Run;
  screenOf: (files: FrameFiles) => Promise<Screen>;
}

async function addRun(recorder: Recorder, { run, screenOf }: RecordedRun): Promise<void> {
  if (run.start.recording === 'none')
    throw newError.RUN_NOT_RECORDED(
      'This run saved no screens, and a test is made from them.',
      'Run it again with the recording level step, in Settings or with --recording.',
    );
  const optionalSteps = new OptionalSteps(run);
  for (const entry of run.timeline) {
    if (entry.kind === 'note' || !entry.before) continue;
    const screen = await screenOf(entry.before);
    const { isOptional, skipped } = optionalSteps.reach(entry, screen);
    recorder.addSkipped(skipped, screen);
    if (entry.kind === 'check') recorder.check(checkLine(entry.result, screen), screen, entry.result.held);
    else if (entry.kind === 'command') {
      const [[command, value] = []] = Object.entries(entry.result.check ?? {});
      if (command && !['assertTrue', 'manual'].includes(command) && entry.result.status !== 'warned')
        recorder.check(
          { command, value: command.includes('Visible') ? compact(value as object) : value },
          screen,
          entry.result.status === 'passed',
        );
    } else if (statusOf(entry, run) === 'ok' && !LEFT_OUT.includes(takenOf(entry).action.action))
      recorder.step(entry, screen, entry.after ? await screenOf(entry.after) : screen, isOptional);
  }
  if (run.lastFrame) recorder.addSkipped(optionalSteps.rest(), await screenOf(run.lastFrame));
}

async function record(runs: RecordedRun[], options: RecordingOptions): Promise<Recorder> {
  const recorder = new Recorder(options);
  for (const each of runs) await addRun(recorder, each);
  const { run, screenOf } = runs.at(-1) ?? {};
  const last = run?.lastFrame && (await screenOf?.(run.lastFrame));
  for (const index of options.picked ?? []) {
    const element = last?.elements[index - 1];
    if (last && element) recorder.check(checkLine(checkOf(element, last), last), last, true);
  }
  return recorder;
}

/** The end of an earlier run, from where it started the app, if that leads to `page` and does nothing risky. */
async function leadIn({ run, screenOf }: RecordedRun, page: Screen): Promise<RecordedRun | undefined> {
  const isRecorded = run.start.recording !== 'none';
  if (!isRecorded || !run.lastFrame || pageKey(await screenOf(run.lastFrame)) !== pageKey(page))
    return undefined;
  for (const [position, entry] of [...run.timeline.entries()].reverse()) {
    if (entry.kind !== 'step' || !entry.before || !entry.after) continue;
    if (entry.proposal.risk !== undefined || risksIn(takenOf(entry).words).length > 0) return undefined;
    const [before, after] = [await screenOf(entry.before), await screenOf(entry.after)];
    const opensApp = before.app !== page.app || takenOf(entry).action.action === 'launch';
    if (opensApp && after.app === page.app && !isInnerPage(after))
      return { screenOf, run: { ...run, crashed: undefined, timeline: run.timeline.slice(position) } };
  }
  return undefined;
}

/**
 * The successful steps and checks of runs that followed one another, as a flow. `earlier` is the run before them,
 * which may have the steps that led to their first page.
 */
export async function recordFlow(
  runs: RecordedRun[],
  options: RecordingOptions,
  earlier?: RecordedRun,
): Promise<Recording> {
  let recorder = await record(runs, options);
  const { startPage } = recorder.starts;
  const start = startPage && earlier && (await leadIn(earlier, startPage));
  if (start) {
    recorder = await record([start, ...runs], options);
    recorder.warnings.add(
      'The recording began inside the app, so the test begins with the steps that led there.',
    );
  }
  const { lines, warnings, starts } = recorder;
  if (options.into) return { text: stepsText(lines), warnings: [...warnings] };
  if (lines.length === 0)
    throw newError.USAGE('No step of this run did anything on the device.', 'Choose another run.');
  if (runs.some(({ run }) => run.crashed))
    warnings.add('The app crashed in this run, so the test fails until that is fixed.');
  else if (!recorder.hasCheck)
    warnings.add('The test has no assertion, so it fails only if a step fails. Add an assertVisible.');
  const name = options.name?.trim() || headline(runs[0]?.run.start.goal ?? '', 80);
  return { text: flowText({ appId: starts.appId, name }, lines), warnings: [...warnings] };
}
