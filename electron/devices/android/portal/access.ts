import { abortable, sleep } from '#shared/abort';
import type { Shell } from '../adb/shell';
import type { Change, RunChanges } from '../run-changes';
import { PortalError, TOO_OLD } from './envelope';
import { Portal, PORTAL_PACKAGES, type PortalPackage, setPortalSwitch } from './portal';
import { enabledServices } from './set-up';

/** Android binds the Portal's service again a moment after the snapshot helper has ended. */
const [REBIND_ATTEMPTS, REBIND_EVERY_MS] = [6, 250];

interface Parts {
  shell: Shell;
  changes: RunChanges;
  installed: (signal: AbortSignal) => Promise<string[]>;
  /** Ends the snapshot helper. Returns whether it may have been running. */
  releaseHelper: () => Promise<boolean>;
  closing: AbortSignal;
}

/** The Portal of one connection. Its settings are changed only during a run, which restores them. */
export class PortalAccess {
  current?: Portal;
  /** Why there is none, once that is known. */
  problem?: string;
  private connecting?: Promise<void>;
  private enabled?: Promise<PortalPackage[]>;
  private hasStartedServer = false;

  constructor(private readonly parts: Parts) {}

  async portal(signal: AbortSignal): Promise<Portal | undefined> {
    // The connecting is shared, so one caller's Stop does not end it for another.
    this.connecting ??= this.connect().catch((error: unknown) => {
      this.connecting = undefined;
      throw error;
    });
    await abortable(this.connecting, signal);
    return this.current;
  }

  /** For one request while the snapshot helper reads the screen, which Android allows only in turns. */
  async bound(signal: AbortSignal): Promise<Portal | undefined> {
    if ((await this.enabledPackages(signal)).length === 0) return undefined;
    const portal = await this.portal(signal);
    if (portal) await this.whenBound(() => portal.ping(signal), signal);
    return portal;
  }

  /** The Portals whose accessibility service is switched on. */
  enabledPackages(signal: AbortSignal): Promise<PortalPackage[]> {
    this.enabled ??= enabledServices(this.parts.shell, this.parts.closing).then(
      (services) =>
        PORTAL_PACKAGES.filter((app) => services.some((service) => service.startsWith(`${app}/`))),
      (error: unknown) => {
        this.enabled = undefined;
        throw error;
      },
    );
    return abortable(this.enabled, signal);
  }

  giveUp(reason: string): void {
    [this.current, this.problem] = [undefined, reason];
  }

  /** Looks for the Portal again at its next use. */
  reset(): void {
    this.current = this.problem = this.connecting = this.enabled = undefined;
    this.hasStartedServer = false;
  }

  /** Its numbered overlay would contradict our indices in every screenshot of a run. */
  async hideOverlay(signal: AbortSignal): Promise<void> {
    const { shell, changes } = this.parts;
    this.enabled = undefined;
    for (const app of await this.enabledPackages(signal)) {
      // The Portal does not report whether its overlay is on, but the overlay is a window while its service is bound.
      await this.awaitService(signal);
      const windows = await shell.dumpsys(['window', 'windows'], signal);
      if (!windows.split(/^ *Window #\d+ /m).some((window) => isOverlayOf(app, window))) continue;
      await changes.record({ kind: 'portal', name: 'overlay', app, was: true }, signal);
      await setPortalSwitch(shell, app, 'overlay', false, signal);
    }
  }

  /** Its HTTP server is faster than its content provider, but listens on every network of the phone. */
  async startServer(portal: Portal, signal: AbortSignal): Promise<void> {
    const { shell, changes } = this.parts;
    if (!changes.isRunning || this.hasStartedServer || !portal.mayStartServer) return;
    this.hasStartedServer = true;
    await changes.record({ kind: 'portal', name: 'server', app: portal.app, was: false }, signal);
    await setPortalSwitch(shell, portal.app, 'server', true, signal);
    await portal.awaitServer(signal);
  }

  async restore({ app, name, was }: Extract<Change, { kind: 'portal' }>, signal: AbortSignal): Promise<void> {
    await this.awaitService(signal);
    await setPortalSwitch(this.parts.shell, app, name, was, signal);
    if (name !== 'server') return;
    this.hasStartedServer = false;
    this.current?.serverStopped();
  }

  /** The Portal ignores a change while its service is not bound. */
  private async awaitService(signal: AbortSignal): Promise<void> {
    if (await this.parts.releaseHelper()) await this.bound(signal).catch(unlessPortalError);
  }

  private async connect(): Promise<void> {
    const { shell, installed, closing } = this.parts;
    const [packages, enabled] = await Promise.all([installed(closing), this.enabledPackages(closing)]);
    let problem: string | undefined;
    for (const app of PORTAL_PACKAGES.filter((candidate) => packages.includes(candidate))) {
      const connect = (): Promise<Portal> => Portal.connect(shell, app, closing);
      try {
        this.current = await (enabled.includes(app) ? this.whenBound(connect, closing) : connect());
        return;
      } catch (error) {
        if (!(error instanceof PortalError)) throw error;
        problem ??= whyUnusable(error);
      }
    }
    this.problem = problem ?? 'The Portal is not installed.';
  }

  private async whenBound<T>(request: () => Promise<T>, signal: AbortSignal): Promise<T> {
    const attempts = (await this.parts.releaseHelper()) ? REBIND_ATTEMPTS : 1;
    for (let attempt = 1; ; attempt++) {
      try {
        return await request();
      } catch (error) {
        if (!(error instanceof PortalError) || !isUnbound(error) || attempt === attempts) throw error;
        await sleep(REBIND_EVERY_MS, signal);
      }
    }
  }
}

export function unlessPortalError(error: unknown): undefined {
  if (!(error instanceof PortalError)) throw error;
}

/** A window with no title of its own is named by its package. */
const isOverlayOf = (app: string, window: string): boolean =>
  /^Window\{\w+ u\d+ (\S+)\}/.exec(window)?.[1] === app && /\bty=(ACCESSIBILITY_OVERLAY|2032)\b/.test(window);

const isUnbound = ({ message }: PortalError): boolean => message.startsWith('Accessibility service');

function whyUnusable(error: PortalError): string {
  if (isUnbound(error)) return "The Portal's accessibility service is off.";
  if (error.message.startsWith(TOO_OLD)) return 'The Portal is older than 0.4.8.';
  return `The Portal gives no tree (${error.message}).`;
}
