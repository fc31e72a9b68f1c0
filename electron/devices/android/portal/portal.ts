import { z } from 'zod';
import { pause } from '../../../../shared/abort';
import type { UiNode } from '../../../../shared/screen/model';
import type { Shell } from '../shell';
import { PortalError, unwrap } from './envelope';
import { httpLink, type PortalLink, providerLink } from './links';
import { readPortalTree } from './tree';

/** Newest first. */
export const PORTAL_PACKAGES = ['com.mobilerun.portal', 'com.droidrun.portal'];

const ATTEMPTS = 3;
const SERVER_START_ATTEMPTS = 5;
// Up to 0.4.7 the server reads 1,024 characters of a body, and this many code points always fit.
const CHARACTERS_PER_REQUEST = 150;

const appsSchema = z.array(z.object({ packageName: z.string(), label: z.string() }));

export const hasNoWindow = (error: PortalError): boolean => error.message.startsWith('No active window');

/** A Portal that has shown that it can give a tree. */
export class Portal {
  private readonly provider: PortalLink;
  private http?: PortalLink;
  private last?: { reply: string; nodes: UiNode[] };
  /** Why the content provider is used, while it is. */
  withoutHttp?: string;

  private constructor(
    private readonly shell: Shell,
    readonly app: string,
  ) {
    this.provider = providerLink(shell, app);
  }

  /** Its version says little and its ping proves nothing, so it is asked for a real tree. Throws `PortalError`. */
  static async connect(shell: Shell, app: string, signal: AbortSignal): Promise<Portal> {
    const portal = new Portal(shell, app);
    await portal.openHttp(signal).catch((error: unknown) => portal.giveUpHttp(error));
    if (!portal.http) await portal.tree(signal);
    await portal.showOverlay(false, signal);
    return portal;
  }

  /** Falls back from HTTP to the provider for good, and rides out a moment with no window. */
  async tree(signal: AbortSignal): Promise<UiNode[]> {
    for (let attempt = 1; ; attempt++) {
      try {
        return await this.treeFrom(this.http ?? this.provider, signal);
      } catch (error) {
        if (!(error instanceof PortalError)) throw error;
        if (attempt < ATTEMPTS && (this.http || hasNoWindow(error))) await pause(200 * attempt, signal);
        else if (this.http && !hasNoWindow(error)) this.giveUpHttp(error);
        else throw error;
      }
    }
  }

  /** The apps that have a launcher icon, with their labels. */
  async apps(signal: AbortSignal): Promise<z.infer<typeof appsSchema>> {
    return unwrap(await (this.http ?? this.provider).get('packages', signal), appsSchema);
  }

  /** Appends to the focused field. The Portal's keyboard must be the current one. */
  async type(text: string, signal: AbortSignal): Promise<void> {
    for (const piece of text.match(new RegExp(`[^]{1,${CHARACTERS_PER_REQUEST}}`, 'gu')) ?? []) {
      // Left out, `clear` is true.
      const values = { base64_text: Buffer.from(piece).toString('base64'), clear: false };
      const reply = await (this.http ?? this.provider).post('keyboard/input', values, signal);
      if (reply !== undefined) unwrap(reply, z.unknown());
    }
  }

  /** Its numbered overlay would contradict our indices in every screenshot. */
  async showOverlay(visible: boolean, signal: AbortSignal): Promise<void> {
    await this.provider.post('overlay_visible', { visible }, signal);
  }

  private async openHttp(signal: AbortSignal): Promise<void> {
    const token = await this.provider
      .get('auth_token', signal)
      .then((reply) => unwrap(reply, z.string().regex(/^[!-~]+$/)))
      .catch((error: unknown) => {
        // Releases from before the token have no such path.
        if (error instanceof PortalError && error.message.startsWith('Unknown endpoint')) return undefined;
        throw error;
      });
    const http = httpLink(this.shell, token);
    for (let attempt = 0; !this.http; attempt++) {
      try {
        await this.treeFrom(http, signal);
        this.http = http;
      } catch (error) {
        if (!(error instanceof PortalError)) throw error;
        // Over HTTP this means a screen that is off, where from the provider it can mean a dead service.
        if (hasNoWindow(error)) this.http = http;
        // The server listens on every interface of the phone, so it is only switched on behind a token.
        else if (!token || attempt === SERVER_START_ATTEMPTS || !error.message.endsWith('is off'))
          throw error;
        else if (attempt > 0) await pause(100, signal);
        else await this.startServer(signal);
      }
    }
  }

  private async startServer(signal: AbortSignal): Promise<void> {
    // A Portal that is installed but switched off is left as it is.
    unwrap(await this.provider.get('ping', signal), z.unknown());
    await this.provider.post('toggle_socket_server', { enabled: true }, signal);
  }

  private giveUpHttp(error: unknown): void {
    if (!(error instanceof PortalError)) throw error;
    this.http = undefined;
    this.withoutHttp = error.message;
  }

  private async treeFrom(link: PortalLink, signal: AbortSignal): Promise<UiNode[]> {
    // Unfiltered, because the Portal's filter keeps the screen's old shape after a rotation.
    const reply = await link.get('state_full?filter=false', signal);
    // Most readings only show that nothing has changed.
    if (this.last?.reply === reply) return this.last.nodes;
    const nodes = await readPortalTree(reply);
    this.last = { reply, nodes };
    return nodes;
  }
}
