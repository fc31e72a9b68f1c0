import { EventEmitter, once } from 'node:events';
import type { CDPSession, Page } from 'playwright-core';
import { Frames } from './frames';
import { dialogPopup, type NativePopup } from './native-popups';

const LOADING_COUNTS_FOR_MS = 10_000;

/** One page, and what is known of its state. */
export class Tab {
  /** Browser UI that covers the page. */
  popup?: NativePopup;
  private documents = 0;
  private loadingSince?: number;
  private lastImage?: Uint8Array;
  private readonly interventions = new EventEmitter<{ dialog: []; loaded: [] }>();
  cdp!: CDPSession;
  frames!: Frames;

  private constructor(
    readonly page: Page,
    private readonly number: number,
  ) {}

  static async of(page: Page, number: number): Promise<Tab> {
    const tab = new Tab(page, number);
    page.on('dialog', (dialog) => {
      tab.popup = dialogPopup(dialog);
      tab.interventions.emit('dialog');
    });
    // With a listener, the browser opens no dialog of its own for choosing one of this computer's files.
    page.on('filechooser', () => undefined);
    tab.cdp = await page.context().newCDPSession(page);
    tab.frames = new Frames(page, tab.cdp);
    await tab.unlessDialog(tab.followLoading());
    return tab;
  }

  get window(): string {
    return `tab ${this.number}, document ${this.documents}${this.popup ? `, ${this.popup.kind}` : ''}`;
  }

  /** A page answers nothing while it shows a dialog, not even the click that opened it. */
  async unlessDialog<T>(work: Promise<T>): Promise<T | undefined> {
    const listening = new AbortController();
    const opened = once(this.interventions, 'dialog', { signal: listening.signal }).then(() => undefined);
    return Promise.race([work, opened]).finally(() => listening.abort());
  }

  /** The old page stops changing while a slow server works on the next. */
  async loaded(): Promise<void> {
    if (this.loadingSince === undefined || this.popup) return;
    const left = Math.ceil(this.loadingSince + LOADING_COUNTS_FOR_MS - performance.now());
    if (left <= 0) return;
    await this.unlessDialog(
      once(this.interventions, 'loaded', { signal: AbortSignal.timeout(left) }).catch(() => undefined),
    );
  }

  /** The page cannot be captured under a dialog, so its last screenshot is used. */
  async picture(): Promise<Uint8Array | undefined> {
    const taken =
      this.popup?.kind === 'dialog'
        ? undefined
        : await this.unlessDialog(this.cdp.send('Page.captureScreenshot'));
    return (this.lastImage = taken ? Buffer.from(taken.data, 'base64') : this.lastImage);
  }

  private async followLoading(): Promise<void> {
    const { cdp } = this;
    const { targetInfo } = await cdp.send('Target.getTargetInfo');
    // A tab's main frame has the tab's own id.
    const isMain = (frame: string): boolean => frame === targetInfo.targetId;
    const done = (): void => {
      this.loadingSince = undefined;
      this.interventions.emit('loaded');
    };
    cdp.on(
      'Page.frameStartedLoading',
      ({ frameId }) => isMain(frameId) && (this.loadingSince = performance.now()),
    );
    cdp.on('Page.frameStoppedLoading', ({ frameId }) => isMain(frameId) && done());
    cdp.on('Page.domContentEventFired', done);
    cdp.on('Page.frameNavigated', ({ frame }) => {
      if (!isMain(frame.id)) return;
      this.documents++;
      if (this.popup?.kind === 'list') this.popup = undefined;
    });
    this.page.on('close', done);
    await cdp.send('Page.enable');
  }
}
