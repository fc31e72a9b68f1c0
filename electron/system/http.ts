import tls from 'node:tls';
import { getProxyForUrl } from 'proxy-from-env';
import type { Dispatcher } from 'undici';

export const isLoopback = ({ hostname }: URL): boolean => /^(localhost|127(\.\d+){3}|\[::1])$/.test(hostname);

/** Callers have their own timeouts. */
const NO_TIMEOUTS = { headersTimeout: 0, bodyTimeout: 0 };
const dispatchers = new Map<string, Promise<Dispatcher>>();

/** Adds the system's certificates to Node's own. Node cannot read them before version 22.15. */
function trust(): tls.ConnectionOptions {
  const { getCACertificates } = tls as { getCACertificates?: (type: string) => string[] };
  if (!getCACertificates) return {};
  return {
    secureContext: tls.createSecureContext({
      ca: ['default', 'system'].flatMap((type) => getCACertificates(type)),
    }),
  };
}

async function newDispatcher(proxy: string, isSecure: boolean): Promise<Dispatcher> {
  const { Agent, ProxyAgent } = await import('undici');
  // Reading the certificates is slow, and a plain request to this computer needs none.
  const connect = isSecure ? trust() : {};
  if (proxy === '') return new Agent({ ...NO_TIMEOUTS, connect });
  return new ProxyAgent({ uri: proxy, ...NO_TIMEOUTS, requestTls: connect, proxyTls: connect });
}

/** Uses the proxy that `HTTPS_PROXY`, `HTTP_PROXY` and `NO_PROXY` give for an address, except for this computer. */
export function dispatcherFor(url: URL): Promise<Dispatcher> {
  const proxy = isLoopback(url) ? '' : getProxyForUrl(url.href);
  const isSecure = url.protocol === 'https:' || !isLoopback(url);
  const key = `${isSecure} ${proxy}`;
  const dispatcher = dispatchers.get(key) ?? newDispatcher(proxy, isSecure);
  dispatchers.set(key, dispatcher);
  return dispatcher;
}

/** `fetch` with the proxy and the certificates of this computer. */
export async function webFetch(address: string | URL, options?: RequestInit): Promise<Response> {
  const url = new URL(address);
  const [{ fetch }, dispatcher] = await Promise.all([import('undici'), dispatcherFor(url)]);
  // Node's own `fetch` may be another version of this library, which need not accept its dispatcher.
  return fetch(url, { ...(options as object), dispatcher });
}
