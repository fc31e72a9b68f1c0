import { abortable } from '#shared/abort';
import type { Backends } from '#shared/devices';
import type { Input } from '../device';
import { disconnected } from './adb/errors';
import type { Shell } from './adb/shell';
import { abandonedFiles, TEMP_FOLDER } from './adb/temp-files';
import type { Apps } from './features/apps';
import { SnapshotHelper } from './helper/helper';
import { forceStopHelper, SESSION_EXTENSION } from './helper/session';
import { Hierarchy } from './hierarchy/hierarchy';
import type { WindowManager } from './hierarchy/window-manager';
import type { PhoneHost } from './host';
import type { Clipboard } from './input/clipboard';
import type { Keyboards } from './input/keyboards';
import { AndroidTextInput } from './input/text-input';
import { PortalAccess } from './portal/access';
import { CHANGES_EXTENSION, type RunChanges } from './run-changes';
import { Scrcpy } from './scrcpy/scrcpy';
import type { ServerFile } from './scrcpy/server-file';

/** What stays the same across the connections to one phone. */
export interface PhoneParts {
  shell: Shell;
  host: PhoneHost;
  scrcpyFile: (signal: AbortSignal) => Promise<ServerFile>;
  apps: Apps;
  input: Input & { route: Backends['input'] };
  clipboard: Clipboard;
  keyboards: Keyboards;
  changes: RunChanges;
  windowManager: WindowManager;
}

/** State of one connection: the phone may have restarted while it was disconnected. */
export class Connection {
  readonly scrcpy: Scrcpy;
  readonly helper: SnapshotHelper;
  readonly portal: PortalAccess;
  readonly hierarchy: Hierarchy;
  readonly text: AndroidTextInput;
  private readonly ending = new AbortController();
  private cleaningUp?: Promise<void>;
  private hasStoppedHelper = false;

  constructor(
    private readonly parts: PhoneParts,
    /** The end of the connection before this one. */
    private readonly earlier?: Promise<void>,
  ) {
    const { shell, host, apps, changes, windowManager } = parts;
    const closing = this.ending.signal;
    const scrcpy = (this.scrcpy = new Scrcpy(shell, parts.scrcpyFile, closing));
    const helper = (this.helper = new SnapshotHelper(shell, host, closing));
    const portal = (this.portal = new PortalAccess({
      shell,
      changes,
      closing,
      installed: (signal) => apps.installed(signal),
      releaseHelper: () => helper.release().then(() => helper.mode !== undefined || this.hasStoppedHelper),
    }));
    this.hierarchy = new Hierarchy(shell, { helper, portal, windowManager }, host.notify);
    this.text = new AndroidTextInput({ ...parts, scrcpy, helper, portal });
  }

  get backends(): Backends {
    const { problem, videoProblem = problem } = this.scrcpy;
    const picture = videoProblem
      ? { name: 'screenshots', fallback: videoProblem.message, fix: videoProblem.next }
      : { name: 'scrcpy video' };
    return { tree: this.hierarchy.route, input: this.parts.input.route, text: this.text.route, picture };
  }

  /** Comes before its first use, and not when a device is listed, which must leave the phone alone. */
  async ready(signal: AbortSignal): Promise<this> {
    // The work is shared, so one caller's Stop does not end it for another.
    this.cleaningUp ??= this.cleanUp().catch((error: unknown) => {
      this.cleaningUp = undefined;
      throw error;
    });
    await abortable(this.cleaningUp, signal);
    return this;
  }

  /** Something could not be restored, so the next use tries again. */
  cleanUpAgain(): void {
    this.cleaningUp = undefined;
  }

  /** Never rejects. */
  end(): Promise<void> {
    this.ending.abort(disconnected(this.parts.shell.serial));
    return this.helper.release();
  }

  /** Undoes what a killed process or a disconnect has left. Another process that is acting restores its own changes. */
  private async cleanUp(): Promise<void> {
    const { shell, host, keyboards, clipboard, changes } = this.parts;
    const { signal } = this.ending;
    await this.earlier;
    if (await host.isLockedElsewhere()) return;
    const [files] = await Promise.all([
      shell.output(['ls', TEMP_FOLDER], { signal }).then(abandonedFiles),
      keyboards.restore(),
      changes.isRunning || clipboard.restore(),
    ]);
    if (files.some((file) => file.endsWith(`.${SESSION_EXTENSION}`))) {
      await forceStopHelper(shell, signal);
      this.hasStoppedHelper = true;
    }
    for (const file of files) {
      const isDone = !file.endsWith(`.${CHANGES_EXTENSION}`) || (await changes.restoreFrom(file));
      if (isDone) await shell.discard(file, signal);
    }
  }
}
