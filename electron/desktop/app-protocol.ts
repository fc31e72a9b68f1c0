import { net, protocol } from 'electron';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { securityHeaders } from '../web/security-headers';

const SCHEME = 'tapwarden';
export const APP_URL = `${SCHEME}://app/`;

/** Must be called before the app is ready. */
export function registerAppScheme(): void {
  protocol.registerSchemesAsPrivileged([{ scheme: SCHEME, privileges: { standard: true, secure: true } }]);
}

/** A scheme of our own gives the page an origin that reaches this folder alone, which `file:` would not. */
export function serveRenderer(folder: string): void {
  protocol.handle(SCHEME, async ({ url }) => {
    const { pathname } = new URL(url);
    const file = path.join(folder, pathname === '/' ? 'index.html' : pathname);
    const found =
      file.startsWith(folder + path.sep) &&
      (await net.fetch(pathToFileURL(file).href).catch(() => undefined));
    if (!found) return new Response(null, { status: 404 });
    const headers = { ...securityHeaders(), 'Content-Type': found.headers.get('Content-Type') ?? '' };
    return new Response(found.body, { headers });
  });
}
