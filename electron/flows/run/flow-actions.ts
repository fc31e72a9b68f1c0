import type { DeviceAction } from '#shared/actions/catalogue';
import { newError, TapwardenError } from '#shared/errors';
import { cssIn, formatSelector, type Selector } from '#shared/flows/selector';
import { complete, provesAbsence, readable, type Screen, type UiNode } from '#shared/screen/model';
import { secretsNamedIn } from '#shared/secret-references';
import { formatClosest, matchesOf } from '#shared/selectors/match';
import type { HostIo } from '../../actions/executor';
import type { RunSession } from '../../session/run-session';
import type { StepResult } from '../../session/step';
import { matchAhead } from '../selectors/pattern-worker';

const BRIEF_WAIT_MS = 7000;
const FRESH_FOR_MS = 500;
const MAX_STALE_TRIES = 3;
/** How long an id is looked for in a tree that may have left its view out. */
const PARTIAL_TREE_WAIT_MS = 2000;

/** Throws another error in its place if one of the screens cannot prove an absence. */
export class NotFound extends TapwardenError {
  constructor(
    readonly selector: Selector,
    /** Where it was looked for. */
    readonly screens: Screen[],
    ms: number,
  ) {
    super(
      'TARGET_NOT_FOUND',
      `Looked for ${formatSelector(selector)} for ${seconds(ms)}.`,
      formatClosest(selector, screens.map(complete)),
    );
  }
}

export const seconds = (ms: number): string => `${Number((ms / 1000).toFixed(1))} s`;

/** Selectors nest, as in `below: {id: …}`. */
const namesAnId = (selector: unknown): boolean =>
  typeof selector === 'object' &&
  selector !== null &&
  Object.entries(selector).some(([key, value]) => (key === 'id' && value !== undefined) || namesAnId(value));

/** Waits for a flow's targets until a timeout, and runs its actions through the session. */
export class FlowActions {
  private actedAt = performance.now();

  constructor(
    readonly session: RunSession,
    readonly timeoutMs: number,
    /** The secrets that the flow itself names. */
    private readonly secrets: string[],
    private readonly beforeAction: (action: DeviceAction, screen: Screen) => unknown,
  ) {}

  get screen(): Screen {
    return this.session.frame.screen;
  }

  get signal(): AbortSignal {
    return this.session.signals.stop;
  }

  /** The timeout for optional targets and conditions. It counts from the last action, so that several in a row do not add up. */
  get briefMs(): number {
    return Math.max(0, Math.min(BRIEF_WAIT_MS, this.timeoutMs) - (performance.now() - this.actedAt));
  }

  /** A script may have told a server to change what the app shows. */
  readonly restartBriefWait = (): void => {
    this.actedAt = performance.now();
  };

  /**
   * Returns whether `holds` became true in time. A screen without a tree is an error. `selectors` are those that
   * `holds` matches. `needsAbsence` means that it depends on something being absent, and `toasts` that toasts count as
   * a part of the screen.
   */
  async until(
    holds: (screen: Screen) => boolean,
    ms: number,
    selectors: Selector[] = [],
    { needsAbsence = false, toasts = false } = {},
  ): Promise<boolean> {
    const deadline = performance.now() + ms;
    await this.prepareFor(selectors);
    const wanted = (screen: Screen): boolean =>
      (needsAbsence ? provesAbsence(screen) : !screen.unreadable) && holds(screen);
    if (this.session.device.omitsViews && selectors.some(namesAnId)) {
      if (!needsAbsence && (await this.watch(wanted, Math.min(ms, PARTIAL_TREE_WAIT_MS), selectors)))
        return true;
      this.session.device.includeAllViews?.();
      await this.session.observe();
    }
    if (await this.watch(wanted, deadline - performance.now(), selectors, toasts)) return true;
    const held = holds(readable(this.screen));
    if (held) complete(this.screen);
    return held;
  }

  private async watch(
    wanted: (screen: Screen) => boolean,
    ms: number,
    selectors: Selector[],
    toasts = false,
  ): Promise<boolean> {
    const deadline = performance.now() + ms;
    const matches = (screen: Screen): Promise<boolean> =>
      matchAhead(selectors, screen, this.signal).then(() => wanted(screen));
    if (this.session.screen.ageMs < FRESH_FOR_MS && (await matches(this.screen))) return true;
    do {
      // Taking the screenshot may show that the tree was stale, and bring another one.
      await this.session.waitFor(matches, { timeoutMs: deadline - performance.now(), toasts });
      if (await matches(this.screen)) return true;
    } while (performance.now() < deadline);
    return false;
  }

  /** Only the page can match CSS, so it is read again for a selector that it has not had yet. */
  async prepareFor(selectors: Selector[]): Promise<void> {
    const css = selectors.flatMap(cssIn);
    if (css.length === 0) return;
    if (!this.session.device.matchCss)
      throw newError.NOT_SUPPORTED('A css selector needs the browser device.', 'Use text or id.');
    if (this.session.device.matchCss(css)) await this.session.observe();
  }

  async find(
    selector: Selector,
    ms: number,
    nodeOn = (screen: Screen): UiNode | undefined => matchesOf(selector, screen)[0],
  ): Promise<UiNode> {
    await this.until((screen) => nodeOn(screen) !== undefined, ms, [selector]);
    const node = nodeOn(this.screen);
    if (!node) throw new NotFound(selector, [this.screen], ms);
    return node;
  }

  /** If the screen has moved on meanwhile, nothing was sent, and the action is chosen again. */
  async act(choice: DeviceAction | (() => Promise<DeviceAction>), host?: HostIo): Promise<StepResult> {
    for (let tries = 1; ; tries++) {
      const action = typeof choice === 'function' ? await choice() : choice;
      this.refuseStraySecrets(action);
      await this.beforeAction(action, this.screen);
      const result = await this.session.act({ action, by: 'person', seen: this.session.frame, host });
      this.actedAt = performance.now();
      if (result.status !== 'refused') return result;
      if (result.error.code !== 'TARGET_STALE' || tries === MAX_STALE_TRIES) throw result.error;
    }
  }

  /** Text copied from a screen or a server must not be able to ask for a secret. */
  refuseStraySecrets(value: unknown): void {
    const stray = secretsNamedIn(JSON.stringify(value)).find((name) => !this.secrets.includes(name));
    if (stray !== undefined)
      throw newError.DENIED(
        `This step would use the secret ${stray}, which the flow does not name.`,
        'Name it in the flow if that is meant.',
      );
  }
}
