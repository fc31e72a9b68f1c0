import type { ConsoleMessage, Page, Response } from 'playwright-core';
import type { LogLine } from '#shared/runs/evidence';
import { oneLine, shorten } from '#shared/text';
import type { Diagnostics, LogListener, LogWatch } from '../device';
import { hostOf, isOfSite } from './sites';
import type { Tabs } from './tabs';

const LEVELS: Partial<Record<string, LogLine['level']>> = {
  debug: 'D',
  warning: 'W',
  error: 'E',
  assert: 'E',
};
const MAX_LINE_LENGTH = 4000;

export const siteOf = (page: Page): string => hostOf(page.url());

/** The console is the log. A crash is an uncaught error, a page with a status of 500 or more, or a tab that dies. */
export const browserDiagnostics = (version: string, tabs: Tabs): Diagnostics => ({
  // At 160 dots a dp is a pixel.
  system: () => Promise.resolve({ os: `Chromium ${version}`, density: 160 }),
  watchLog(listener, signal): LogWatch {
    const follow = (page: Page): void => followConsole(page, listener, signal);
    tabs.pages.forEach(follow);
    tabs.on('page', follow);
    signal.addEventListener('abort', () => tabs.off('page', follow));
    return {};
  },
});

function followConsole(
  page: Page,
  { onLine, onCrash, onFailedRequest }: LogListener,
  signal: AbortSignal,
): void {
  const write = (level: LogLine['level'], tag: string, text: string): void => {
    const time = new Date().toISOString().slice(5, 23).replace('T', ' ');
    onLine({ time, pid: 0, level, tag, text: shorten(text, MAX_LINE_LENGTH) }, siteOf(page));
  };
  const logged = (message: ConsoleMessage): void =>
    write(LEVELS[message.type()] ?? 'I', 'console', message.text());
  const thrown = ({ name, stack = '', message }: Error): void => {
    write('E', 'uncaught', stack || message);
    const headline = oneLine(name === '' ? message : `${name}: ${message}`);
    onCrash({ kind: 'script', app: siteOf(page), headline, stack: shorten(stack, MAX_LINE_LENGTH) });
  };
  const answered = (response: Response): void => {
    const [request, status] = [response.request(), response.status()];
    if (status < 500) return;
    // The query may contain form data.
    const { host, hostname, pathname } = new URL(response.url());
    const headline = `HTTP ${status} at ${pathname}`;
    if (request.isNavigationRequest() && response.frame() === page.mainFrame())
      onCrash({ kind: 'http', app: host, headline, stack: '' });
    else if (['fetch', 'xhr'].includes(request.resourceType()) && isOfSite(hostname, page.url()))
      onFailedRequest?.({
        kind: 'http',
        app: siteOf(page),
        headline,
        stack: `${request.method()} ${host}${pathname}`,
      });
  };
  const crashed = (): void =>
    onCrash({ kind: 'native', app: siteOf(page), headline: 'The tab crashed', stack: '' });
  page
    .on('console', logged)
    .on('pageerror', thrown)
    .on('response', answered)
    .prependListener('crash', crashed);
  signal.addEventListener('abort', () =>
    page.off('console', logged).off('pageerror', thrown).off('response', answered).off('crash', crashed),
  );
}
