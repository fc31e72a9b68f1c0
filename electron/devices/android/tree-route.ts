import type { Route } from '../../../shared/devices';
import { TapwardenError } from '../../../shared/errors';
import type { UiNode } from '../../../shared/screen/model';
import { PortalError } from './portal/envelope';
import { hasNoWindow, Portal, PORTAL_PACKAGES } from './portal/portal';
import { RestlessWindow } from './restless';
import { Screenshots } from './screenshots';
import type { Shell } from './shell';
import { IDLE_WAIT_MS, notIdle, noWindow, Uiautomator } from './uiautomator';
import { WindowManager } from './window-manager';

export const SET_UP_PORTAL = 'Set up the Portal, in the window or with "tapwarden portal-setup".';

export interface Tree {
  nodes: UiNode[];
  /** Only uiautomator tells. */
  rotation?: number;
  stillMs: number;
}

/**
 * Where the tree comes from. It only ever steps down, from the Portal to uiautomator: a dump unbinds the
 * Portal's service, so the two must never take turns.
 */
export class TreeRoute {
  readonly windowManager: WindowManager;
  private readonly uiautomator: Uiautomator;
  private readonly restless: RestlessWindow;

  private constructor(
    shell: Shell,
    public portal: Portal | undefined,
    private withoutPortal: string,
  ) {
    this.windowManager = new WindowManager(shell);
    this.uiautomator = new Uiautomator(shell);
    this.restless = new RestlessWindow(shell, new Screenshots(shell));
  }

  static async choose(shell: Shell, installed: string[], signal: AbortSignal): Promise<TreeRoute> {
    let reason: string | undefined;
    for (const app of PORTAL_PACKAGES.filter((candidate) => installed.includes(candidate))) {
      try {
        return new TreeRoute(shell, await Portal.connect(shell, app, signal), '');
      } catch (error) {
        if (!(error instanceof PortalError)) throw error;
        reason ??= whyUnusable(error);
      }
    }
    return new TreeRoute(shell, undefined, reason ?? 'The Portal is not installed.');
  }

  get route(): Route {
    if (!this.portal) return { name: 'uiautomator', fallback: this.withoutPortal, fix: SET_UP_PORTAL };
    const { withoutHttp } = this.portal;
    return withoutHttp
      ? { name: 'Portal content provider', fallback: `${withoutHttp}.`, fix: SET_UP_PORTAL }
      : { name: 'Portal over TCP' };
  }

  async read(signal: AbortSignal): Promise<Tree> {
    try {
      if (this.portal) return { nodes: await this.portal.tree(signal), stillMs: 0 };
    } catch (error) {
      if (!(error instanceof PortalError)) throw error;
      if (hasNoWindow(error)) throw noWindow();
      this.portal = undefined;
      this.withoutPortal = `The Portal stopped answering (${error.message}).`;
    }
    if (await this.restless.stillMoves(signal)) throw notIdle();
    const { nodes, rotation, ms } = await this.uiautomator.dump(signal).catch(async (error: unknown) => {
      if (error instanceof TapwardenError && error.code === 'UI_NOT_IDLE') await this.restless.note(signal);
      throw error;
    });
    // A dump that came back sooner than uiautomator's own idle wait cannot have waited.
    return { nodes, rotation, stillMs: ms >= IDLE_WAIT_MS ? IDLE_WAIT_MS : 0 };
  }
}

function whyUnusable({ message }: PortalError): string {
  if (message.startsWith('Accessibility service')) return "The Portal's accessibility service is off.";
  if (message.startsWith('Unknown endpoint'))
    return 'The Portal is older than 0.4.2, and its tree does not say what can be tapped.';
  return `The Portal gives no tree (${message}).`;
}
