import type { Display, Input } from '../device';
import type { Shell } from './shell';
import { parseFocus, parseLock } from './window-parser';

const [NOTIFICATION, WAKEUP] = [83, 224];

export const focusedWindow = async (shell: Shell, signal: AbortSignal): Promise<string | undefined> =>
  parseFocus((await shell.run(['dumpsys', 'window'], { signal })).output)?.window;

/** Power, the lock screen and rotation. */
export class AndroidDisplay implements Display {
  constructor(
    private readonly shell: Shell,
    private readonly input: Input,
  ) {}

  async isAwake(signal: AbortSignal): Promise<boolean> {
    const { output } = await this.shell.run(['dumpsys', 'power'], { signal });
    return !/(mWakefulness|getWakefulnessLocked\(\))=(Asleep|Dozing)/.test(output);
  }

  async wake(signal: AbortSignal): Promise<boolean> {
    if (await this.isAwake(signal)) return false;
    await this.input.pressKeys([WAKEUP], signal);
    const { showing, secure } = await this.lock(signal);
    if (showing && !secure) await this.dismissLock(signal);
    return true;
  }

  focusedWindow(signal: AbortSignal): Promise<string | undefined> {
    return focusedWindow(this.shell, signal);
  }

  async openNotifications(signal: AbortSignal): Promise<void> {
    const { output, exitCode } = await this.shell.run(['cmd', 'statusbar', 'expand-notifications'], {
      signal,
    });
    if (exitCode || output.trim() !== '') await this.input.pressKeys([NOTIFICATION], signal);
  }

  async isLocked(signal: AbortSignal): Promise<boolean> {
    return (await this.lock(signal)).showing;
  }

  async dismissLock(signal: AbortSignal): Promise<void> {
    await this.shell.run(['wm', 'dismiss-keyguard'], { signal });
  }

  async rotate(turns: number | undefined, signal: AbortSignal): Promise<void> {
    const put = (name: string, value: number): Promise<unknown> =>
      this.shell.run(['settings', 'put', 'system', name, value], { signal });
    await put('accelerometer_rotation', turns === undefined ? 1 : 0);
    await put('user_rotation', turns ?? 0);
  }

  private async lock(signal: AbortSignal): Promise<ReturnType<typeof parseLock>> {
    return parseLock((await this.shell.run(['dumpsys', 'window', 'policy'], { signal })).output);
  }
}
