import type { Screen } from '#shared/screen/model';
import type { Display, Input } from '../../device';
import type { Shell } from '../adb/shell';
import { focusedWindow, type WindowManager } from '../hierarchy/window-manager';
import { parseLock } from '../hierarchy/window-parser';
import { ROTATION_SETTINGS, type RunChanges } from '../run-changes';

export const isAwake = async (shell: Shell, signal: AbortSignal): Promise<boolean> =>
  !/(mWakefulness|getWakefulnessLocked\(\))=(Asleep|Dozing)/.test(await shell.dumpsys(['power'], signal));

const lockOf = async (shell: Shell, signal: AbortSignal): Promise<ReturnType<typeof parseLock>> =>
  parseLock(await shell.dumpsys(['window', 'policy'], signal));

export const isLocked = async (shell: Shell, signal: AbortSignal): Promise<boolean> =>
  (await lockOf(shell, signal)).showing;

/** Whether a window of this package may be the lock screen, or be shown while the screen is off. */
export const isSystemWindow = (app: string): boolean =>
  /^(android)?$|\.(systemui|keyguard|aod\w*)$/.test(app);

interface Parts {
  input: Input;
  changes: RunChanges;
  windowManager: WindowManager;
  /** Whether the screen's windows are named by the window manager, and not by the snapshot helper. */
  namesWindows: () => boolean;
}

export class AndroidDisplay implements Display {
  constructor(
    private readonly shell: Shell,
    private readonly parts: Parts,
  ) {}

  isAwake(signal: AbortSignal): Promise<boolean> {
    return isAwake(this.shell, signal);
  }

  async wake(signal: AbortSignal): Promise<boolean> {
    if (await this.isAwake(signal)) return false;
    await this.parts.input.pressKeys(['WAKEUP'], signal);
    const { showing, secure } = await lockOf(this.shell, signal);
    if (showing && !secure) await this.dismissLock(signal);
    return true;
  }

  async hasLostFocus({ window }: Screen, signal: AbortSignal): Promise<boolean> {
    return this.parts.namesWindows() && (await focusedWindow(this.shell, signal)) !== window;
  }

  async openNotifications(signal: AbortSignal): Promise<void> {
    const { output, exitCode } = await this.shell.run(['cmd', 'statusbar', 'expand-notifications'], {
      signal,
    });
    if (exitCode || output.trim() !== '') await this.parts.input.pressKeys(['NOTIFICATION'], signal);
  }

  isLocked(signal: AbortSignal): Promise<boolean> {
    return isLocked(this.shell, signal);
  }

  async dismissLock(signal: AbortSignal): Promise<void> {
    await this.shell.output(['wm', 'dismiss-keyguard'], { signal });
  }

  async rotate(turns: number | undefined, signal: AbortSignal): Promise<void> {
    const { shell, parts } = this;
    const values = { accelerometer_rotation: turns === undefined ? 1 : 0, user_rotation: turns ?? 0 };
    for (const name of ROTATION_SETTINGS) {
      if (parts.changes.isRunning)
        await parts.changes.record(
          { kind: 'setting', name, was: await shell.setting(name, signal, 'system') },
          signal,
        );
      await shell.putSetting(name, String(values[name]), signal, 'system');
    }
    parts.windowManager.expectRotation();
  }
}
