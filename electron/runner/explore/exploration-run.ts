import { randomInt } from 'node:crypto';
import { setMaxListeners } from 'node:events';
import { constants } from 'node:fs';
import { access, mkdir } from 'node:fs/promises';
import path from 'node:path';
import { explain, newError, TapwardenError } from '#shared/errors';
import {
  DEFAULT_STEPS,
  EXPLORATION_FORMAT,
  type Exploration,
  type ExploreOptions,
  type Start,
} from '#shared/explore/exploration';
import { formatTotals } from '#shared/explore/findings';
import { formatApp } from '#shared/runs/evidence';
import { AppMap } from '../../agent/planners/explorer/app-map';
import type { View } from '../../agent/planners/explorer/map-model';
import { summarise } from '../../agent/planners/explorer/map-summary';
import { seededRandom } from '../../agent/planners/explorer/random';
import type { Device } from '../../devices/device';
import type { ExplorationWriter } from '../../runs/explorations/exploration-store';
import { newId } from '../../runs/store/new-id';
import type { RunSession } from '../../session/run-session';
import type { RunManager } from '../run-manager';
import { AppStart, planStart } from './app-start';
import { Crashes } from './crashes';
import { ExplorerRuns } from './explorer-runs';
import { ModelHelp } from './model-help';
import { addAccessibility, describeScreen } from './screen-details';
import { Walk, type WalkContext } from './walk';

const SAVE_EVERY_MS = 2000;
/** A device is given up after this many walks in a row that had trouble with it, or took no step. */
const MAX_FAILED_WALKS = 3;

/** Scrolling may still show one. */
const STEPS_WITHOUT_CONTROLS = 6;

const KEEPS_DATA =
  "The app's data was not erased. A test may need data that is on this device, and the same seed may give another walk. To start each walk from nothing, choose to erase the data.";

interface Prepared {
  options: ExploreOptions;
  devices: Device[];
  start: Start;
  build?: string;
  writer: ExplorationWriter;
  signal: AbortSignal;
}

/** One exploration: its walks on each device, its map and its crashes. */
export class ExplorationRun {
  readonly state: Exploration;
  /** Where its tests and its report are saved. */
  readonly folder: string;
  onProgress?: (state: Exploration) => void;
  private readonly runs: ExplorerRuns;
  private readonly crashes: Crashes;
  private readonly context: WalkContext;
  private readonly densities = new Map<string, number | undefined>();
  private deadline = Infinity;
  private nextSaveAt = 0;
  private walks = 0;

  /** Throws if it cannot begin. Nothing has been done on any device by then. */
  static async open(
    manager: RunManager,
    options: ExploreOptions,
    signal: AbortSignal,
  ): Promise<ExplorationRun> {
    const { services } = manager;
    const ids = [...new Set(options.devices)];
    const withoutTree = ids.find((id) => !services.devices.describe(id).capabilities.includes('tree'));
    if (withoutTree)
      throw newError.USAGE(
        `${withoutTree} has no tree of elements, which the explorer needs.`,
        'Choose a phone or the browser.',
      );
    // Every device is asked at once.
    setMaxListeners(0, signal);
    await services.secrets.load({ again: true });
    const planner =
      options.model === false ? undefined : await services.preferences.planner({ maxCost: options.maxCost });
    if (planner?.configError && options.maxCost !== undefined) throw planner.configError;
    const devices = await Promise.all(ids.map((id) => services.devices.open(id, signal)));
    const start = await planStart(services, options, devices, signal);
    const versions = await Promise.all(
      devices.map(async ({ diagnostics }) => diagnostics.versionOf?.(start.app, signal)),
    );
    const builds = [...new Set(versions.flatMap((version) => (version ? formatApp(version) : [])))];
    if (builds.length > 1)
      throw newError.USAGE(
        `The devices have different builds: ${builds.join(' and ')}.`,
        'Install the same build on all of them.',
      );
    if (options.out !== undefined)
      await mkdir(options.out, { recursive: true }).then(() => access(options.out ?? '', constants.W_OK));
    const writer = await services.explorations.create(newId());
    const run = new ExplorationRun(manager, {
      options,
      devices,
      start,
      build: options.build ?? builds[0],
      writer,
      signal,
    });
    if (planner?.configError) run.note(`The model is not asked. ${explain(planner.configError)}`);
    else if (planner?.info.kind === 'model')
      run.context.help = new ModelHelp(planner, (text) => run.note(text));
    await run.save();
    return run;
  }

  private constructor(
    private readonly manager: RunManager,
    private readonly prepared: Prepared,
  ) {
    const { options, devices, start, build, writer, signal } = prepared;
    const {
      seed = randomInt(1_000_000),
      durationMs,
      steps = durationMs === undefined ? DEFAULT_STEPS : undefined,
    } = options;
    this.state = {
      ...{
        format: EXPLORATION_FORMAT,
        id: writer.id,
        startedAt: new Date().toISOString(),
        start,
        build,
        seed,
      },
      devices: devices.map(({ id, name, simulated }) => ({ id, name, simulated })),
      limit: { steps, durationMs },
      steps: 0,
      activity: 'Starting the app',
      notes: start.erasesData ? [] : [KEEPS_DATA],
      screens: [],
      transitions: [],
      crashes: [],
    };
    this.folder = path.resolve(options.out ?? writer.folder);
    this.runs = new ExplorerRuns(manager, start, signal);
    const [map, appStart] = [new AppMap(seededRandom(seed)), new AppStart(manager.services, start)];
    const onChange = (activity?: string): Promise<void> => this.save(activity);
    this.crashes = new Crashes({
      services: manager.services,
      runs: this.runs,
      appStart,
      map,
      folder: this.folder,
      onChange,
    });
    this.context = {
      map,
      appStart,
      countStep: () => {
        if (this.isSpent) throw newError.LIMIT_REACHED('The exploration has reached its limit.');
        this.state.steps++;
      },
      onNewView: (view, isNewScreen, session) => this.describe(view, isNewScreen, session),
      onProgress: async () => {
        if (this.state.steps >= STEPS_WITHOUT_CONTROLS) this.requireControls();
        if (performance.now() >= this.nextSaveAt) await this.save('Exploring');
      },
    };
  }

  /** Never rejects. */
  async run(): Promise<Exploration> {
    const { state, prepared } = this;
    this.deadline = performance.now() + (state.limit.durationMs ?? Infinity);
    // Otherwise each walk and each replay would rent a new session.
    const holds = prepared.devices.map(({ rental }) => rental?.hold());
    const errors = await Promise.all(
      state.devices.map(({ id }) =>
        this.work(id).then(
          () => undefined,
          (error: unknown) => this.giveUp(id, error),
        ),
      ),
    );
    const working = state.devices[errors.indexOf(undefined)];
    if (working)
      await this.crashes.shortenAgain(working.id).catch((error: unknown) => this.giveUp(working.id, error));
    await Promise.all(holds.map(async (endHold) => endHold?.()));
    this.refresh('');
    state.ending = this.endingOf(working ? undefined : errors[0]);
    await this.save('').catch((error: unknown) =>
      this.note(`The exploration was not stored. ${explain(TapwardenError.from(error))}`),
    );
    await prepared.writer.close();
    return state;
  }

  private get isSpent(): boolean {
    return this.state.steps >= (this.state.limit.steps ?? Infinity) || performance.now() >= this.deadline;
  }

  private async work(device: string): Promise<void> {
    const { state, runs, crashes, context } = this;
    let [failedWalks, hasWalked] = [0, false];
    while (!this.isSpent) {
      const walk = new Walk(context);
      const goal = `Explore ${state.start.app}, walk ${++this.walks}`;
      const ended = await runs.run(
        device,
        { goal },
        (session) => (crashes.watch(session), walk.run(session)),
      );
      if (ended.mayMissCrashes)
        this.note(`The log of ${device} could not always be read, so a crash may have gone unnoticed.`);
      const error = ended.problem && TapwardenError.fromProblem(ended.problem);
      // It would end the next walk too.
      if (walk.move && (ended.crash ?? (error && error.kind !== 'disconnected'))) walk.move.isExcluded = true;
      await crashes.add(device, ended, walk.driver?.trace ?? []);
      runs.signal.throwIfAborted();
      if (error && !hasWalked && !walk.driver) throw error;
      hasWalked ||= walk.driver !== undefined;
      this.requireControls();
      failedWalks = (error && error.kind !== 'refused') || walk.steps === 0 ? failedWalks + 1 : 0;
      if (failedWalks === MAX_FAILED_WALKS)
        throw (
          error ??
          newError.LAUNCH_FAILED(`No step could be taken in ${MAX_FAILED_WALKS} starts of the app.`, '')
        );
    }
  }

  /** Finding no crash would prove nothing on an app that the explorer cannot operate. */
  private requireControls(): void {
    const { screens } = this.context.map;
    const isUsable = screens.some(({ moves }) =>
      [...moves.values()].some(
        ({ steps, isExcluded, tries }) =>
          (!isExcluded || tries > 0) && steps.some((step) => 'control' in step),
      ),
    );
    if (screens.length > 0 && !isUsable && this.crashes.found.length === 0)
      throw newError.UI_EMPTY(
        `${this.state.start.app} shows no control that the explorer can use, so nothing was explored.`,
        'An app that draws on a canvas cannot be explored. If its controls were skipped, allow them with a rule.',
      );
  }

  private giveUp(device: string, thrown: unknown): TapwardenError {
    const { signal } = this.runs;
    const error = TapwardenError.from(signal.aborted ? signal.reason : thrown);
    if (error.code === 'INTERNAL') this.manager.services.log.fault('An exploration', thrown);
    if (signal.aborted) this.note(`The exploration was stopped before its limit. ${error.message}`);
    else if (this.state.devices.length > 1 || this.crashes.found.length > 0)
      this.note(`The exploration ended early on ${device}. ${explain(error)}`);
    return error;
  }

  private endingOf(error: TapwardenError | undefined): Exploration['ending'] {
    const { state } = this;
    const totals = `${formatTotals(state)}.`;
    const stop = error?.kind === 'stopped' ? ` ${error.message}` : '';
    if (state.crashes.length > 0) return { outcome: 'failed', reason: totals + stop };
    if (!error) return { outcome: 'unverified', reason: totals };
    return stop
      ? { outcome: 'stopped', reason: totals + stop }
      : { outcome: 'error', reason: explain(error), problem: error.problem };
  }

  private async describe({ screen: known }: View, isNewScreen: boolean, session: RunSession): Promise<void> {
    const { device, frame, signals } = session;
    if (!this.densities.has(device.id))
      this.densities.set(device.id, (await device.diagnostics.system(signals.stop)).density);
    addAccessibility(known, frame.screen, this.densities.get(device.id));
    const thumbnail = isNewScreen && (await describeScreen(known, session));
    if (thumbnail)
      await this.prepared.writer.saveImage(known.id, thumbnail).then(() => (known.hasImage = true));
  }

  private note(text: string): void {
    if (!this.state.notes.includes(text)) this.state.notes.push(text);
  }

  private refresh(activity: string): void {
    const { state, context, crashes } = this;
    Object.assign(state, summarise(context.map, state.start.isSite), { crashes: crashes.found, activity });
  }

  private async save(activity = this.state.activity): Promise<void> {
    const started = performance.now();
    this.refresh(activity);
    const saved = this.prepared.writer.save(this.state);
    // A large map takes longer to store, and is stored less often.
    this.nextSaveAt = started + Math.max(SAVE_EVERY_MS, 50 * (performance.now() - started));
    await saved;
    this.onProgress?.(this.state);
  }
}
