import type { Browser, CDPSession } from 'playwright-core';

/**
 * Keeps every tab from loading a page of another host. The whole browser's requests are intercepted, because
 * Playwright's routes do not see redirects, and a tab's own session comes too late for a new tab's first request.
 */
export class SiteLimit {
  private session?: Promise<CDPSession>;
  private limit?: { host: string; onBlocked: (host: string) => void };

  constructor(private readonly browser: Browser) {}

  async set(host: string, onBlocked: (host: string) => void): Promise<void> {
    this.limit = { host, onBlocked };
    await (this.session ??= this.intercept());
  }

  async remove(): Promise<void> {
    const { session } = this;
    this.session = this.limit = undefined;
    await (await session)?.detach();
  }

  private async intercept(): Promise<CDPSession> {
    const cdp = await this.browser.newBrowserCDPSession();
    cdp.on('Fetch.requestPaused', ({ requestId, request, frameId }) => {
      // The tab may have closed meanwhile.
      this.decide(cdp, requestId, new URL(request.url).host, frameId).catch(() => undefined);
    });
    await cdp.send('Fetch.enable', { patterns: [{ resourceType: 'Document' }] });
    return cdp;
  }

  private async decide(cdp: CDPSession, requestId: string, host: string, frameId: string): Promise<void> {
    const { limit } = this;
    const targets = limit && host !== limit.host ? (await cdp.send('Target.getTargets')).targetInfos : [];
    // A tab's main frame has the tab's own id. The frames that a page embeds are a part of that page.
    const tab = targets.find(({ targetId, type }) => targetId === frameId && type === 'page');
    if (!tab) return cdp.send('Fetch.continueRequest', { requestId }).then(() => undefined);
    limit?.onBlocked(host);
    // An aborted request leaves the page as it is. A tab that was opened for it would stay empty.
    await cdp.send('Fetch.failRequest', { requestId, errorReason: 'Aborted' });
    if (tab.openerId !== undefined && !(URL.canParse(tab.url) && new URL(tab.url).host === limit?.host))
      await cdp.send('Target.closeTarget', { targetId: frameId });
  }
}
