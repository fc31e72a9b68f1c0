import { newError, TapwardenError } from '#shared/errors';
import { poll } from '#shared/poll';
import type { Connection, PhoneParts } from '../connection';
import { HELPER } from '../helper/apk';
import { PORTAL_PACKAGES } from '../portal/portal';
import { disablePortal, enablePortal } from '../portal/set-up';

const PORTAL_START_TIMEOUT_MS = 8000;

/** Installs and removes the apps that Tapwarden uses on a phone: the snapshot helper and the Portal. */
export class AddOns {
  constructor(
    private readonly parts: PhoneParts,
    private readonly connection: (signal: AbortSignal) => Promise<Connection>,
  ) {}

  async installedPortal(signal: AbortSignal): Promise<string | undefined> {
    const installed = await this.parts.apps.installed(signal);
    return PORTAL_PACKAGES.find((app) => installed.includes(app));
  }

  /** Installs the APK if one is given, switches the Portal on, and waits until it gives a tree. */
  async setUpPortal(apk: string | undefined, signal: AbortSignal): Promise<void> {
    const { shell, apps, host } = this.parts;
    const { portal } = await this.connection(signal);
    const before = await apps.installed(signal);
    // Nothing is granted: the Portal asks for far more than reading the screen needs.
    if (apk !== undefined) await apps.install([apk], { reinstall: true }, signal);
    const app = await this.installedPortal(signal);
    if (!app)
      throw newError.PORTAL_FAILED('The APK was installed, but it is not the Portal.', 'Check the file.');
    if (!before.includes(app)) await host.update({ installedPortal: app });
    await enablePortal(shell, app, signal);

    const { timedOut } = await poll(() => (portal.reset(), portal.portal(signal)), {
      until: Boolean,
      timeoutMs: PORTAL_START_TIMEOUT_MS,
      intervalMs: 300,
      signal,
    });
    if (timedOut)
      throw newError.PORTAL_FAILED(
        portal.problem ?? '',
        'Open the Portal on the phone once, then set it up again.',
      );
  }

  /** Installs the helper now, also if the phone has refused it before. */
  async setUpHelper(signal: AbortSignal): Promise<void> {
    const { installation } = (await this.connection(signal)).helper;
    installation.forget();
    let installed = await installation.check(false, signal);
    if ('problem' in installed && (await this.parts.host.isHelperEnabled()))
      installed = await installation.install(signal, { isAsked: true });
    if ('problem' in installed) throw TapwardenError.fromProblem(installed.problem);
  }

  /** Returns the packages that were removed. A Portal that the owner installed stays, unless `anyPortal` is set. */
  async remove(anyPortal: boolean, signal: AbortSignal): Promise<string[]> {
    const { shell, apps, host } = this.parts;
    // Connecting removes our files, and restores what a killed run has changed.
    const { helper, portal } = await this.connection(signal);
    await helper.release();
    const [installed, { installedPortal }] = await Promise.all([apps.installed(signal), host.read()]);
    const portals = PORTAL_PACKAGES.filter((app) => anyPortal || app === installedPortal);
    const removed = [HELPER.package, ...portals].filter((app) => installed.includes(app));
    for (const app of removed) {
      if (app !== HELPER.package) await disablePortal(shell, app, signal);
      await apps.uninstall(app, signal);
    }
    helper.installation.forget();
    portal.reset();
    if (installedPortal) await host.update({ installedPortal: undefined });
    return removed;
  }
}
