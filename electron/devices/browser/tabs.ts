import { EventEmitter } from 'node:events';
import type { Browser, BrowserContext, Page } from 'playwright-core';
import { withDeadline } from '#shared/abort';
import { messageOf, newError, TapwardenError } from '#shared/errors';
import { oneLine, shorten } from '#shared/text';
import type { Condition } from '#shared/suites/conditions';
import { emulateOn } from './emulation';
import { Tab } from './tab';

export const VIEWPORT = { width: 1280, height: 720 };
export const ANSWER_TIMEOUT_MS = 30_000;

/** The active tab. A tab that a page opens is active until it closes. */
export class Tabs extends EventEmitter<{ page: [Page] }> {
  private context?: Promise<BrowserContext>;
  private readonly open = new Map<Page, Promise<Tab>>();
  private blank?: Promise<Page>;
  private opened = 0;
  private condition?: Condition;

  constructor(private readonly browser: Browser) {
    super();
  }

  get pages(): Page[] {
    return [...this.open.keys()];
  }

  /** Runs `work` on the active tab with a timeout, and converts the browser's errors. */
  async use<T>(signal: AbortSignal, work: (tab: Tab, signal: AbortSignal) => Promise<T>): Promise<T> {
    const onTimeout = (): Error =>
      newError.PAGE_FAILED(
        `The page did not answer within ${ANSWER_TIMEOUT_MS / 1000} s.`,
        'Open its address again.',
      );
    try {
      return await withDeadline({ ms: ANSWER_TIMEOUT_MS, signal, onTimeout }, async (inTime) => {
        const tab = await this.front();
        inTime.throwIfAborted();
        return work(tab, inTime);
      });
    } catch (error) {
      signal.throwIfAborted();
      if (error instanceof TapwardenError) throw error;
      if (!this.browser.isConnected())
        throw newError.BROWSER_FAILED('The browser has ended.', 'Start again, and a new one opens.');
      const [cause = ''] = messageOf(error).split('\n');
      const message = `The browser said: ${shorten(oneLine(cause.replace(/^[\w.]+: /, '')), 300)}.`;
      throw newError.PAGE_FAILED(message, 'Check the address, or look at the page again.');
    }
  }

  /** Applies to the open tabs and to later ones. Without a condition, they are as usual again. */
  async emulate(condition: Condition | undefined): Promise<void> {
    const earlier = this.condition;
    this.condition = condition;
    if (!earlier && !condition) return;
    await (await this.context)?.setOffline(condition?.offline === true);
    for (const tab of this.open.values()) await emulateOn(await tab, condition);
  }

  /** Closes every tab, and with them goes all that sites have stored. */
  async forget(): Promise<void> {
    const old = await this.context;
    this.context = undefined;
    this.open.clear();
    await old?.close();
  }

  private async front(): Promise<Tab> {
    const context = await (this.context ??= this.newContext());
    return (
      [...this.open.values()].at(-1) ??
      this.adopt(await (this.blank ??= context.newPage().finally(() => (this.blank = undefined))))
    );
  }

  private async newContext(): Promise<BrowserContext> {
    const context = await this.browser.newContext({
      viewport: VIEWPORT,
      // `PageFiles` cancels each download that no action has asked for.
      acceptDownloads: true,
      offline: this.condition?.offline,
    });
    return context.on('page', (page) => void this.adopt(page).catch(() => undefined));
  }

  private adopt(page: Page): Promise<Tab> {
    const known = this.open.get(page);
    if (known) return known;
    const tab = Tab.of(page, ++this.opened).then(async (opened) => {
      if (this.condition) await emulateOn(opened, this.condition);
      return opened;
    });
    this.open.set(page, tab);
    page.on('close', () => this.open.delete(page));
    page.on('crash', () => void page.close().catch(() => undefined));
    this.emit('page', page);
    return tab;
  }
}
