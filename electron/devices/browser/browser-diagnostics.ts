import type { ConsoleMessage, Page } from 'playwright-core';
import type { LogLine } from '../../../shared/runs/evidence';
import { shorten } from '../../../shared/words';
import type { Diagnostics, LogListener, LogWatch } from '../device';
import type { Tabs } from './tabs';

const LEVELS: Partial<Record<string, LogLine['level']>> = {
  debug: 'D',
  warning: 'W',
  error: 'E',
  assert: 'E',
};
const LONGEST_LINE = 4000;

/** A page's app is its host. */
export const siteOf = (page: Page): string => (/^https?:/.test(page.url()) ? new URL(page.url()).host : '');

/** The console is the log. An uncaught exception is a line in it, and only a tab that dies is a crash. */
export const browserDiagnostics = (version: string, tabs: Tabs): Diagnostics => ({
  // At 160 dots a dp is a pixel.
  system: () => Promise.resolve({ os: `Chromium ${version}`, density: 160 }),
  versionOf: (app) => Promise.resolve({ app }),
  isOwnSurface: () => false,
  watchLog(listener, signal): LogWatch {
    const follow = (page: Page): void => followConsole(page, listener, signal);
    tabs.pages.forEach(follow);
    tabs.on('page', follow);
    signal.addEventListener('abort', () => tabs.off('page', follow));
    return { begun: Promise.resolve(), isReadingCrash: false, catchUp: () => Promise.resolve(undefined) };
  },
});

function followConsole(page: Page, { onLine, onCrash }: LogListener, signal: AbortSignal): void {
  const write = (level: LogLine['level'], tag: string, text: string): void => {
    const time = new Date().toISOString().slice(5, 23).replace('T', ' ');
    onLine({ time, pid: 0, level, tag, text: shorten(text, LONGEST_LINE) }, siteOf(page));
  };
  const logged = (message: ConsoleMessage): void =>
    write(LEVELS[message.type()] ?? 'I', 'console', message.text());
  const thrown = ({ stack, message }: Error): void => write('E', 'uncaught', stack || message);
  const crashed = (): void =>
    onCrash({ kind: 'native', app: siteOf(page), headline: 'The tab died', stack: '' });
  page.on('console', logged).on('pageerror', thrown).prependListener('crash', crashed);
  signal.addEventListener('abort', () =>
    page.off('console', logged).off('pageerror', thrown).off('crash', crashed),
  );
}
