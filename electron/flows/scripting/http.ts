import { z } from 'zod';
import { withDeadline } from '#shared/abort';
import { newError, TapwardenError } from '#shared/errors';
import { webFetch } from '../../system/http';
import { readUpTo } from '../../system/streams';

const MAX_BODY_BYTES = 5 * 1024 * 1024;
const TIMEOUT_MS = 60_000;
const MAX_REDIRECTS = 5;

const requestSchema = z.object({
  url: z.string(),
  method: z.string().default('GET'),
  headers: z.record(z.string(), z.coerce.string()).default({}),
  body: z.string().optional(),
  multipartForm: z.record(z.string(), z.unknown()).optional(),
});

export interface Answer {
  ok: boolean;
  status: number;
  body: string;
  headers: Record<string, string>;
}

const stop = (message: string, next: string): TapwardenError => newError.SCRIPT_STOPPED(message, next);

function formOf(fields: Record<string, unknown>): FormData {
  const form = new FormData();
  for (const [name, value] of Object.entries(fields)) {
    if (typeof value === 'object')
      throw stop('Scripts have no access to files, so they cannot upload one.', 'Send it before the test.');
    form.set(name, z.coerce.string().parse(value));
  }
  return form;
}

/** A script's `http`. Redirects are followed here, so that each host on the way is checked. */
export function request(given: unknown, allowedHosts: string[]): Promise<Answer> {
  const { multipartForm, ...asked } = requestSchema.parse(given);
  let { method, headers } = asked;
  let url = new URL(asked.url);
  let body = multipartForm ? formOf(multipartForm) : asked.body;
  const onTimeout = (): Error =>
    stop(`${url.host} did not answer within ${TIMEOUT_MS / 1000} s.`, 'Check that the server is running.');
  // Stop ends the whole thread, and the request with it.
  return withDeadline({ ms: TIMEOUT_MS, signal: new AbortController().signal, onTimeout }, async (signal) => {
    for (let redirects = 0; ; redirects++) {
      const isAllowed = allowedHosts.some((host) => [url.host, url.hostname].includes(host.toLowerCase()));
      if (!isAllowed || !/^https?:$/.test(url.protocol))
        throw stop(
          `A script may not reach ${url.host || url.protocol}.`,
          url.host && `Allow it with --allow-host ${url.hostname}.`,
        );
      const response = await webFetch(url, { method, headers, body, signal, redirect: 'manual' });
      const { ok, status } = response;
      const bytes = response.body ? await readUpTo(response.body, MAX_BODY_BYTES) : '';
      if (!bytes) throw stop(`${url.host} answered with more than 5 MB.`, 'Request a smaller response.');
      const location = status >= 300 && status < 400 ? response.headers.get('location') : null;
      if (location === null || redirects === MAX_REDIRECTS)
        return {
          ok,
          status,
          body: bytes.toString(),
          headers: Object.fromEntries(response.headers),
        };
      const next = new URL(location, url);
      if (next.origin !== url.origin) headers = {};
      if (status < 307) [method, body] = ['GET', undefined];
      url = next;
    }
  });
}
