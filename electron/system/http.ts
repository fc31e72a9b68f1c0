import { getProxyForUrl } from 'proxy-from-env';
import type { Dispatcher } from 'undici';

export const isLoopback = ({ hostname }: URL): boolean => /^(localhost|127(\.\d+){3}|\[::1])$/.test(hostname);

/** Callers have their own timeouts. */
const NO_TIMEOUTS = { headersTimeout: 0, bodyTimeout: 0 };
const dispatchers = new Map<string, Promise<Dispatcher>>();

/** Uses the proxy that `HTTPS_PROXY`, `HTTP_PROXY` and `NO_PROXY` give for an address, except for this computer. */
export function dispatcherFor(url: URL): Promise<Dispatcher> {
  const proxy = isLoopback(url) ? '' : getProxyForUrl(url.href);
  const dispatcher =
    dispatchers.get(proxy) ??
    import('undici').then(({ Agent, ProxyAgent }) =>
      proxy === '' ? new Agent(NO_TIMEOUTS) : new ProxyAgent({ uri: proxy, ...NO_TIMEOUTS }),
    );
  dispatchers.set(proxy, dispatcher);
  return dispatcher;
}
