import { create } from 'zustand';
import type { Params } from '#shared/contract';
import { newError } from '#shared/errors';
import { outlineOf, stepAt } from '#shared/flows/outline';
import type { SuiteState } from '#shared/flows/results';
import type { Ask } from '#shared/runs/events';
import { parseCondition } from '#shared/suites/conditions';
import { count } from '#shared/text';
import { parseWebDriverId } from '#shared/webdriver';
import { call } from '../api/client';
import { dismissAlert } from '../ui/alert';
import { askToNotify } from './attention';
import { insertRecorded } from './recording-store';
import { cursorOf, isEdited, loadFolder, saveTest, setCursor, useTests } from './tests-store';

export interface RunOptions {
  repeat: number;
  ask: Ask;
  /** KEY=VALUE, a line each. */
  variables: string;
  hosts: string;
  waitSeconds?: number;
  retries?: number;
  /** Paths on this computer. `install` has one on each line. */
  install?: string;
  data?: string;
  encoding?: string;
  build?: string;
  /** Separated by commas. */
  conditions?: string;
  /** Beside the chosen one. */
  otherDevices?: string[];
  eachDevice?: boolean;
  sessions?: number;
}

interface TestRunsState {
  suite?: SuiteState;
  /** The file that was open when the suite last changed. */
  watchedFrom?: string;
  options: RunOptions;
  isStarting: boolean;
}

export const useTestRuns = create<TestRunsState>(() => ({
  options: { repeat: 1, ask: 'risky', variables: '', hosts: '' },
  isStarting: false,
}));

export const setOptions = (change: Partial<RunOptions>): void =>
  useTestRuns.setState(({ options }) => ({ options: { ...options, ...change } }));

export function receiveSuite(suite: SuiteState | null): void {
  const earlier = useTestRuns.getState().suite;
  useTestRuns.setState({ suite: suite ?? undefined, watchedFrom: useTests.getState().file });
  if (!suite || suite.isRunning || !earlier?.isRunning) return;
  const [{ part, results }, [file]] = [suite, suite.files];
  if (!part) void loadFolder();
  else if (part.kind === 'step' && file !== undefined && results[0]?.outcome === 'passed')
    goToNextStep(file, part.line);
}

/** So that Step can be chosen again and again. */
function goToNextStep(file: string, line: number): void {
  const outline = outlineOf(useTests.getState().buffers[file]?.text ?? '');
  const step = outline && stepAt(outline, line);
  if (!step || stepAt(outline, cursorOf(file)) !== step) return;
  const next = outline.steps.find((each) => each.line > step.lastLine && !each.isDisabled);
  if (next) setCursor(file, next.line);
}

export function variablesIn(text: string): Record<string, string> {
  const lines = text.split('\n').filter((line) => line.trim() !== '');
  const stray = lines.find((line) => !line.includes('='));
  if (stray !== undefined) throw newError.USAGE(`The variable "${stray}" has no value.`, 'Write KEY=VALUE.');
  return Object.fromEntries(
    lines.map((line) => [line.slice(0, line.indexOf('=')).trim(), line.slice(line.indexOf('=') + 1)]),
  );
}

/** What the Tests view gives every flow. A run does not keep it, because variables may be private. */
export function flowOptions(): Pick<Params<'flows.run'>, 'variables' | 'allowedHosts' | 'timeoutMs'> {
  const { variables, hosts, waitSeconds } = useTestRuns.getState().options;
  return {
    variables: variablesIn(variables),
    allowedHosts: hosts.split(/[\s,]+/).filter(Boolean),
    timeoutMs: waitSeconds === undefined ? undefined : Math.round(waitSeconds * 1000),
  };
}

const itemsOf = (text = '', separator: string): string[] =>
  text
    .split(separator)
    .map((item) => item.trim().replace(/^(["'])(.*)\1$/, '$2'))
    .filter(Boolean);

export const conditionsIn = (text?: string): string[] =>
  itemsOf(text, ',').map((each) => parseCondition(each).name);

/** The options that change what a run tests, so that none is forgotten. */
export const formatOptions = ({
  install,
  build,
  data,
  conditions,
  retries,
  sessions = 1,
  otherDevices = [],
}: RunOptions): string =>
  [
    install?.trim() && 'installs a build',
    build?.trim() && `build ${build}`,
    data?.trim() && 'data rows',
    conditions?.trim(),
    retries && `retries: ${retries}`,
    sessions > 1 && count(sessions, 'session'),
    otherDevices.length > 0 && count(otherDevices.length, 'other device'),
  ]
    .filter(Boolean)
    .join('; ');

function suiteOptions(options: RunOptions, device: string): Partial<Params<'flows.run'>> {
  const { repeat, retries, otherDevices = [] } = options;
  return {
    repeat,
    retries,
    install: itemsOf(options.install, '\n'),
    build: options.build?.trim() || undefined,
    conditions: conditionsIn(options.conditions),
    otherDevices,
    sessions: parseWebDriverId(device) && options.sessions,
    eachDevice: options.eachDevice && otherDevices.length > 0,
  };
}

/** Continues a suite run, or runs its failures again. */
export async function runEarlier(
  device: string,
  earlier: Pick<Params<'flows.run'>, 'resume' | 'onlyFailed'>,
): Promise<void> {
  const { ask, retries, build } = useTestRuns.getState().options;
  dismissAlert();
  askToNotify();
  await call('flows.run', {
    ...earlier,
    device,
    ask,
    retries,
    build: build?.trim() || undefined,
    ...flowOptions(),
  });
}

type Wanted = Pick<Params<'flows.run'>, 'path' | 'part' | 'includeTags'> & { once?: boolean };

/** A whole test runs from its file, so the open one is saved first. A part runs from the edits. */
export async function runTests(device: string, { once, ...wanted }: Wanted): Promise<void> {
  const { options, isStarting } = useTestRuns.getState();
  if (isStarting) return;
  dismissAlert();
  askToNotify();
  useTestRuns.setState({ isStarting: true });
  try {
    // Recorded steps go after the cursor, so the line of the step at the cursor stays the same.
    await insertRecorded(device);
    const { file, listing, buffers } = useTests.getState();
    const runsOpenFile = file !== undefined && (wanted.path === file || wanted.path === listing?.folder);
    if (runsOpenFile && !wanted.part && isEdited(buffers[file])) await saveTest(file);
    await call('flows.run', {
      ...wanted,
      device,
      ask: options.ask,
      ...(once || wanted.part ? {} : suiteOptions(options, device)),
      data: once ? undefined : itemsOf(options.data, '\n')[0],
      encoding: options.encoding?.trim() || undefined,
      output: listing?.folder,
      ...flowOptions(),
    });
  } finally {
    useTestRuns.setState({ isStarting: false });
  }
}

export async function acceptRepair(run: string, file: string): Promise<void> {
  await saveTest(file);
  await call('flows.repair', { run });
  await loadFolder();
}
