import { z } from 'zod';
import { sleep } from '#shared/abort';
import type { UiNode } from '#shared/screen/model';
import type { Shell } from '../adb/shell';
import { readPortalTree } from '../hierarchy/parse-tree';
import { PortalError, unwrap } from './envelope';
import { httpTransport, type PortalTransport, providerTransport, SERVER_IS_OFF } from './transports';

/** Newest first. */
export const PORTAL_PACKAGES = ['com.mobilerun.portal', 'com.droidrun.portal'] as const;
export type PortalPackage = (typeof PORTAL_PACKAGES)[number];

const ATTEMPTS = 3;
const SERVER_START_ATTEMPTS = 5;
// The text may travel in a command line, whose length is limited.
const CHARACTERS_PER_REQUEST = 150;

const appsSchema = z.array(z.object({ packageName: z.string(), label: z.string() }));

export const hasNoWindow = (error: PortalError): boolean => error.message.startsWith('No active window');

export async function setPortalSwitch(
  shell: Shell,
  app: PortalPackage,
  name: 'overlay' | 'server',
  on: boolean,
  signal: AbortSignal,
): Promise<void> {
  const provider = providerTransport(shell, app);
  await (name === 'overlay'
    ? provider('overlay_visible', signal, { visible: on })
    : provider('toggle_socket_server', signal, { enabled: on }));
}

/** A Portal that has shown that it can give a tree. */
export class Portal {
  private readonly provider: PortalTransport;
  private http?: PortalTransport;
  private token = '';
  private last?: { reply: string; nodes: UiNode[] };
  /** Why the content provider is used, while it is. */
  withoutHttp?: string;

  private constructor(
    private readonly shell: Shell,
    readonly app: PortalPackage,
  ) {
    this.provider = providerTransport(shell, app);
  }

  /** Its version says little and its ping proves nothing, so it is asked for a real tree. Throws `PortalError`. */
  static async connect(shell: Shell, app: PortalPackage, signal: AbortSignal): Promise<Portal> {
    const portal = new Portal(shell, app);
    await portal.openHttp(signal).catch((error: unknown) => portal.giveUpHttp(error));
    if (!portal.http) await portal.tree(signal);
    return portal;
  }

  /** Before 0.7, which changed the package name, any app on the phone could get the server's token. */
  get mayStartServer(): boolean {
    return this.withoutHttp === SERVER_IS_OFF && this.app === PORTAL_PACKAGES[0];
  }

  async ping(signal: AbortSignal): Promise<void> {
    unwrap(await this.provider('ping', signal), z.unknown());
  }

  /** Uses the server that has just been turned on, if it comes up. */
  async awaitServer(signal: AbortSignal): Promise<void> {
    for (let attempt = 1; this.withoutHttp === SERVER_IS_OFF && attempt <= SERVER_START_ATTEMPTS; attempt++) {
      if (attempt > 1) await sleep(100, signal);
      await this.tryHttp(signal).catch((error: unknown) => this.giveUpHttp(error));
    }
  }

  serverStopped(): void {
    this.giveUpHttp(new PortalError(SERVER_IS_OFF));
  }

  /** Falls back from HTTP to the provider permanently, and rides out a moment with no window. */
  async tree(signal: AbortSignal): Promise<UiNode[]> {
    for (let attempt = 1; ; attempt++) {
      try {
        return await this.treeFrom(this.http ?? this.provider, signal);
      } catch (error) {
        if (!(error instanceof PortalError)) throw error;
        if (attempt < ATTEMPTS && (this.http || hasNoWindow(error))) await sleep(200 * attempt, signal);
        else if (this.http && !hasNoWindow(error)) this.giveUpHttp(error);
        else throw error;
      }
    }
  }

  /** The apps that have a launcher icon, with their labels. */
  async apps(signal: AbortSignal): Promise<z.infer<typeof appsSchema>> {
    return unwrap(await (this.http ?? this.provider)('packages', signal), appsSchema);
  }

  /** Appends to the focused field. The Portal's keyboard must be the current one. */
  async type(text: string, signal: AbortSignal): Promise<void> {
    for (const piece of text.match(new RegExp(`[^]{1,${CHARACTERS_PER_REQUEST}}`, 'gu')) ?? []) {
      // Left out, `clear` is true.
      const values = { base64_text: Buffer.from(piece).toString('base64'), clear: false };
      unwrap(await (this.http ?? this.provider)('keyboard/input', signal, values), z.unknown());
    }
  }

  private async openHttp(signal: AbortSignal): Promise<void> {
    this.token = unwrap(await this.provider('auth_token', signal), z.string().regex(/^[!-~]+$/));
    await this.tryHttp(signal);
  }

  private async tryHttp(signal: AbortSignal): Promise<void> {
    const http = httpTransport(this.shell, this.token);
    await this.treeFrom(http, signal).catch((error: unknown) => {
      // Over HTTP this means a screen that is off, where from the provider it can mean a dead service.
      if (!(error instanceof PortalError && hasNoWindow(error))) throw error;
    });
    [this.http, this.withoutHttp] = [http, undefined];
  }

  private giveUpHttp(error: unknown): void {
    if (!(error instanceof PortalError)) throw error;
    this.http = undefined;
    this.withoutHttp = error.message;
  }

  private async treeFrom(link: PortalTransport, signal: AbortSignal): Promise<UiNode[]> {
    // Unfiltered, because the Portal's filter keeps the screen's old shape after a rotation.
    const reply = await link('state_full?filter=false', signal);
    // Most readings only show that nothing has changed.
    if (this.last?.reply === reply) return this.last.nodes;
    const nodes = await readPortalTree(reply);
    this.last = { reply, nodes };
    return nodes;
  }
}
