import { abortable } from '#shared/abort';
import { type ErrorInfo, explain, TapwardenError } from '#shared/errors';
import type { Shell } from '../adb/shell';
import { installApks } from '../features/install';
import type { PhoneHost } from '../host';
import { HELPER, helperApk, installedHelper } from './apk';

/** Some phones ask their owner to confirm, and wait. */
const INSTALL_TIMEOUT_MS = 30_000;
const RETRY_AFTER_MS = 24 * 60 * 60 * 1000;
const TRY_AGAIN = 'Then run "tapwarden helper-setup".';

export type Installed = { versionCode: number } | { problem: ErrorInfo };

const unavailable = (message: string, next: string): Installed => ({
  problem: { code: 'INSTALL_FAILED', message, next },
});

export class HelperInstallation {
  private versionCode?: Promise<number | undefined>;
  private installing?: Promise<Installed>;

  constructor(
    private readonly shell: Shell,
    private readonly settings: PhoneHost,
    /** Ends with the connection. The work is shared, so one caller's Stop does not end it for another. */
    private readonly closing: AbortSignal,
  ) {}

  /** With `installs`, a missing or older helper is installed, unless the phone has lately refused it. */
  async check(installs: boolean, signal: AbortSignal): Promise<Installed> {
    if (!(await this.settings.isHelperEnabled()))
      return unavailable('The snapshot helper is turned off.', 'Turn it on in Settings for faster steps.');
    this.versionCode ??= installedHelper(this.shell, this.closing).catch((error: unknown) => {
      this.forget();
      throw error;
    });
    const versionCode = await abortable(this.versionCode, signal);
    if (versionCode !== undefined && versionCode >= HELPER.versionCode) return { versionCode };
    const { helperRefusal } = await this.settings.read();
    const isDue = !helperRefusal || Date.now() - Date.parse(helperRefusal.at) > RETRY_AFTER_MS;
    if (installs && isDue) return this.install(signal);
    if (helperRefusal) return { problem: helperRefusal.problem };
    return unavailable(
      'The snapshot helper is not installed yet.',
      'The first goal, test or snapshot installs it.',
    );
  }

  /** If the user asked for it, they get the result, and no notice. */
  install(signal: AbortSignal, { isAsked = false } = {}): Promise<Installed> {
    this.installing ??= this.installOnce(isAsked ? () => undefined : this.settings.notify).finally(
      () => (this.installing = undefined),
    );
    return abortable(this.installing, signal);
  }

  /** Somebody may have removed or replaced it. */
  forget(): void {
    this.versionCode = undefined;
  }

  private async installOnce(notify: PhoneHost['notify']): Promise<Installed> {
    const { shell, settings, closing } = this;
    const { helperRefusal } = await settings.read();
    try {
      await installApks(
        shell,
        [await helperApk()],
        { reinstall: true, timeoutMs: INSTALL_TIMEOUT_MS },
        closing,
      );
    } catch (thrown) {
      const error = TapwardenError.from(thrown);
      if (!['INSTALL_FAILED', 'COMMAND_REFUSED', 'FILE_ERROR'].includes(error.code)) throw error;
      // A disconnect is not a refusal.
      await shell.assertAttached(closing);
      const problem = { ...error.problem, next: `${error.next} ${TRY_AGAIN}` };
      await settings.update({ helperRefusal: { at: new Date().toISOString(), problem } });
      if (!helperRefusal)
        notify(`${explain(problem)} Until then, ${shell.serial} is read by a slower method.`);
      return { problem };
    }
    this.versionCode = Promise.resolve(HELPER.versionCode);
    if (helperRefusal) await settings.update({ helperRefusal: undefined });
    notify(
      `Installed the snapshot helper (${HELPER.package}) on ${shell.serial}, to read its screen. "tapwarden cleanup" removes it.`,
    );
    return { versionCode: HELPER.versionCode };
  }
}
