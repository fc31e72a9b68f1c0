import path from 'node:path';
import { sleep } from '#shared/abort';
import type { FoundCrash } from '#shared/explore/exploration';
import { stepsText } from '#shared/flows/yaml-writer';
import type { RunResult } from '#shared/runs/events';
import type { Crash } from '#shared/runs/evidence';
import { signatureOf } from '#shared/suites/causes';
import { escapeRegExp, headline } from '#shared/text';
import type { AppMap } from '../../agent/planners/explorer/app-map';
import type { TakenStep } from '../../agent/planners/explorer/map-model';
import { withoutValues } from '../../agent/planners/explorer/field-values';
import { minimise, minimiseAgain, type Minimised, type Replay } from '../../agent/planners/explorer/minimise';
import { writeFlowText } from '../../flows/parse/flow-file';
import { isFile } from '../../flows/parse/paths';
import { exploredTest } from '../../flows/record/explored-test';
import type { Services } from '../../services/services';
import type { RunSession } from '../../session/run-session';
import { sha256 } from '../../system/hash';
import { playFlow, readFlow } from '../play-flow';
import type { AppStart } from './app-start';
import { Driver } from './driver';
import type { EndedRun, ExplorerRuns } from './explorer-runs';
import { guardOfTest } from './safety';

const MAX_CRASHES = 200;
const [CRASH_TIMEOUT_MS, LATE_CRASH_TIMEOUT_MS] = [500, 6000];
/** A test that fails only sometimes is run more often. */
const [FEWEST_ATTEMPTS, MOST_ATTEMPTS] = [3, 10];
/** A page's error that comes this often no longer ends a walk, and a crash that did not replay is tried this often. */
const FREQUENT = 3;
const STEP_TIMEOUT_MS = 5000;

interface Context {
  services: Services;
  runs: ExplorerRuns;
  appStart: AppStart;
  map: AppMap;
  /** Where the tests are saved. */
  folder: string;
  /** Stores the exploration. */
  onChange: (activity?: string) => Promise<void>;
}

interface Finding {
  found: FoundCrash;
  /** The text of its test as it was last written. */
  text?: string;
  minimised?: Minimised;
  isBusy?: boolean;
}

/** A replay that gave the crash. */
interface Reproduction {
  trace: TakenStep[];
  /** Patterns of the page's other errors on the way, which its test must accept. */
  accepted: Set<string>;
}

export const signatureOfCrash = (crash: Crash): string =>
  signatureOf({ reason: '', crash: { ...crash, headline: withoutValues(crash.headline) } }).replaceAll(
    '\n',
    ' | ',
  );

const withoutDigits = (text: string): string => withoutValues(text).replace(/\d+/g, '');

/** It ends where the stored message is masked or cut, so that no credential is written into a test. */
function patternFor(message: string, stored: string): string {
  const end = message.split('').findIndex((character, at) => character !== stored[at]);
  const start = escapeRegExp(end < 0 ? message : message.slice(0, end)).replace(/\d+/g, '\\d+');
  return end < 0 ? start : `${start}.*`;
}

/** The distinct crashes of an exploration. Each gets a test at once, which is then made as short as possible. */
export class Crashes {
  private readonly findings = new Map<string, Finding>();

  constructor(private readonly context: Context) {}

  get found(): FoundCrash[] {
    return [...this.findings.values()].map(({ found }) => found);
  }

  /** A page that throws an error each time that it loads could not be explored otherwise. */
  watch({ evidence }: RunSession, except?: FoundCrash, accepted = new Set<string>()): void {
    const known = this.found
      .filter((found) => found !== except && (found.screen === undefined || found.hits >= FREQUENT))
      .map(({ crash }) => withoutDigits(crash.headline));
    evidence?.countFailedRequests();
    evidence?.expect((message) => {
      const stored = evidence.headlineOf(message);
      return Promise.resolve(
        known.includes(withoutDigits(stored)) && Boolean(accepted.add(patternFor(message, stored))),
      );
    });
  }

  /** `walk` is the steps that came before the crash. */
  async add(device: string, { crash, id }: EndedRun, walk: TakenStep[]): Promise<void> {
    if (!crash) return;
    const signature = signatureOfCrash(crash);
    const finding = this.findings.get(signature) ?? (await this.create(signature, crash, id, walk));
    if (!finding) return;
    const { found } = finding;
    found.hits++;
    if (finding.isBusy || found.reproductions > 0 || found.hits > FREQUENT) return;
    finding.isBusy = true;
    await this.shorten(device, finding, (replay) => minimise(walk, this.context.map.root, replay)).finally(
      () => (finding.isBusy = false),
    );
  }

  /** The map may have a shorter way to a crash by now. */
  async shortenAgain(device: string): Promise<void> {
    const { root } = this.context.map;
    for (const finding of [...this.findings.values()]) {
      const { minimised } = finding;
      if (!root || !minimised) continue;
      await this.shorten(device, finding, (replay) => minimiseAgain(minimised, root, replay));
    }
  }

  private async create(
    signature: string,
    crash: Crash,
    run: string,
    walk: TakenStep[],
  ): Promise<Finding | undefined> {
    if (this.findings.size >= MAX_CRASHES) return undefined;
    const screen = walk.at(-1)?.from.screen.id;
    const finding: Finding = {
      found: {
        signature,
        crash,
        screen,
        hits: 0,
        flow: '',
        path: [],
        isMinimised: false,
        attempts: 0,
        reproductions: 0,
        run,
      },
      isBusy: true,
    };
    this.findings.set(signature, finding);
    const stem = path.join(this.context.folder, `crash-${sha256(signature).slice(0, 8)}`);
    // An earlier exploration may have saved the same crash there, and somebody may have edited that test.
    let file = `${stem}.yaml`;
    for (let copy = 2; await isFile(file); copy++) file = `${stem}-${copy}.yaml`;
    finding.found.flow = file;
    await this.write(finding, { trace: walk, accepted: new Set() }, true);
    finding.isBusy = false;
    return finding;
  }

  private async shorten(
    device: string,
    finding: Finding,
    search: (replay: Replay) => Promise<Minimised | undefined>,
  ): Promise<void> {
    const { found } = finding;
    const reproductions = new Map<string, Reproduction>();
    const keyOf = (steps: TakenStep[]): string => steps.map(({ words }) => words).join('\n');
    const others: [EndedRun, TakenStep[]][] = [];
    const minimised = await search(async (steps, isLate) => {
      await this.context.onChange(`Minimising: ${found.crash.headline}`);
      const [ended, reproduction] = await this.replay(device, found, steps, isLate);
      const signature = ended.crash && signatureOfCrash(ended.crash);
      if (signature === found.signature) reproductions.set(keyOf(steps), reproduction);
      // A replay may meet a crash that no walk has.
      if (signature !== undefined && !this.findings.has(signature)) others.push([ended, reproduction.trace]);
      else await this.context.services.runs.discard(ended.id);
      return signature === found.signature;
    });
    const reproduction = minimised && reproductions.get(keyOf(minimised.steps));
    if (reproduction) {
      finding.minimised = minimised;
      Object.assign(found, {
        isMinimised: minimised.isComplete,
        screen: reproduction.trace.at(-1)?.from.screen.id,
      });
      await this.write(finding, reproduction, minimised.isLate);
    }
    if (found.attempts === 0) await this.measure(device, found);
    for (const [ended, trace] of others) await this.add(device, ended, trace);
  }

  private async replay(
    device: string,
    found: FoundCrash,
    steps: TakenStep[],
    isLate: boolean,
  ): Promise<[EndedRun, Reproduction]> {
    const { runs, appStart } = this.context;
    const accepted = new Set<string>();
    let driver: Driver | undefined;
    const ended = await runs.replay(
      device,
      { goal: `Minimise: ${found.crash.headline}` },
      async (session): Promise<RunResult> => {
        this.watch(session, found, accepted);
        await appStart.run(session);
        driver = await Driver.open(session, appStart.start);
        for (const { step, from, to } of steps) {
          let outcome = await driver.take(step, from);
          while (outcome === 'interrupted') outcome = await driver.take(step, from);
          if (outcome === 'missing' || outcome === 'skipped')
            return { outcome: 'unverified', reason: 'These steps cannot all be taken.' };
          Object.assign(driver.trace.at(-1) ?? {}, { to });
        }
        await sleep(isLate ? LATE_CRASH_TIMEOUT_MS : CRASH_TIMEOUT_MS, session.signals.interrupt);
        return { outcome: 'unverified', reason: 'These steps do not give the crash.' };
      },
    );
    return [ended, { trace: driver?.trace ?? [], accepted }];
  }

  private async write(finding: Finding, { trace, accepted }: Reproduction, waits: boolean): Promise<void> {
    const { appStart, folder, services, onChange } = this.context;
    const { found } = finding;
    const header = {
      name: `Does not crash: ${headline(found.crash.headline, 100)}`,
      tags: ['crash'],
      ...(found.crash.kind === 'http' && { failOnServerError: true }),
      ...(accepted.size > 0 && {
        expectedErrors: [...accepted],
      }),
    };
    const wait = stepsText(waits ? [{ command: 'wait', value: { duration_ms: LATE_CRASH_TIMEOUT_MS } }] : []);
    const text = services.secrets.mask(
      exploredTest(appStart.start, folder, header, [...trace, { yaml: wait }]),
    );
    await writeFlowText(found.flow, text, finding.text);
    finding.text = text;
    Object.assign(found, { path: trace.map(({ words }) => words), attempts: 0, reproductions: 0 });
    await onChange();
  }

  /** Runs the saved file itself, so that the rate is that of the test. Its first failing run is kept as evidence. */
  private async measure(device: string, found: FoundCrash): Promise<void> {
    const { runs, services, appStart, onChange } = this.context;
    const flow = await readFlow(found.flow);
    const isMixed = (): boolean => found.reproductions > 0 && found.reproductions < found.attempts;
    while (found.attempts < (isMixed() ? MOST_ATTEMPTS : FEWEST_ATTEMPTS)) {
      await onChange(`Running the test: ${found.crash.headline}`);
      const { crash, id } = await runs.replay(device, { goal: flow.name, file: found.flow }, (session) =>
        playFlow(services, session, flow, {
          // Without erasing, the setup waits this long for a page to sign in on.
          ...(!appStart.start.erasesData && { timeoutMs: STEP_TIMEOUT_MS }),
          beforeAction: guardOfTest(session, appStart.start, found.flow),
          suiteFolder: path.dirname(appStart.start.setup?.file ?? found.flow),
        }),
      );
      const isSame = crash !== undefined && signatureOfCrash(crash) === found.signature;
      found.attempts++;
      if (isSame && found.reproductions++ === 0) found.run = id;
      else await services.runs.discard(id);
    }
    await onChange();
  }
}
