import { newError } from '#shared/errors';
import { quoted } from '#shared/text';

/** A page's app is its host. */
export const hostOf = (url: string): string =>
  /^https?:/.test(url) && URL.canParse(url) ? new URL(url).host : '';

/** A site's API may be on another port, or on a host beside it, as api.example.com is beside app.example.com. */
export function isOfSite(hostname: string, pageUrl: string): boolean {
  const own = URL.canParse(pageUrl) ? new URL(pageUrl).hostname : '';
  return hostname === own || `.${hostname}`.endsWith(`.${own.replace(/^[a-z][^.]*\.(?=.+\.)/, '')}`);
}

/** `file:` would show the computer's files, and `javascript:` and `data:` run scripts without asking. */
export function requireWebAddress(url: string): void {
  if (!/^(https?:|about:blank$)/i.test(url))
    throw newError.NOT_SUPPORTED(
      `The browser tab does not open ${quoted(url)}.`,
      'Give an http or https address.',
    );
}
