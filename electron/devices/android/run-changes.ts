import pLimit from 'p-limit';
import { z } from 'zod';
import { TapwardenError } from '#shared/errors';
import type { DeviceSettings } from '../device';
import type { Shell } from './adb/shell';
import { Sync } from './adb/sync';
import { doneWith, tempFile } from './adb/temp-files';
import { setLocales } from './features/app-locales';
import { readSystemSettings, restoreSystemSettings, type SystemSettings } from './features/system-settings';
import { PORTAL_PACKAGES } from './portal/portal';

export const CHANGES_EXTENSION = 'changes';
export const ROTATION_SETTINGS = ['accelerometer_rotation', 'user_rotation'] as const;

/** What was changed, with the value that it had. It is read back from the phone, so nothing in it is a command. */
const changeSchema = z.discriminatedUnion('kind', [
  z.object({
    kind: z.literal('setting'),
    name: z.enum([...ROTATION_SETTINGS, 'font_scale']),
    was: z.string().optional(),
  }),
  z.object({ kind: z.literal('locales'), name: z.literal('locales'), app: z.string(), was: z.string() }),
  // It was on.
  z.object({ kind: z.literal('wifi'), name: z.literal('wifi') }),
  z.object({ kind: z.literal('switch'), name: z.enum(['airplane mode', 'dark mode']), was: z.boolean() }),
  z.object({
    kind: z.literal('portal'),
    name: z.enum(['overlay', 'server']),
    app: z.enum(PORTAL_PACKAGES),
    was: z.boolean(),
  }),
]);
export type Change = z.infer<typeof changeSchema>;

interface PortalSwitches {
  restore(change: Extract<Change, { kind: 'portal' }>, signal: AbortSignal): Promise<void>;
}

/**
 * The settings that a run has changed. The list is saved on the phone before each change, so that the next
 * connection can restore them if this process is killed.
 */
export class RunChanges {
  /** Outside a run, a change is what the user asked for, and stays. */
  isRunning = false;
  /** In a goal, turning a system switch may be the goal itself, so only a test records that. */
  isTest = false;
  private changes: Change[] = [];
  private file?: string;
  /** Not saved on the phone: after a kill, its owner may have changed them since. */
  private settingsBefore?: SystemSettings;
  private readonly mutex = pLimit(1);

  constructor(
    private readonly shell: Shell,
    private readonly parts: () => { portal: PortalSwitches; deviceSettings: DeviceSettings },
  ) {}

  /** A test can also change settings by tapping them, which shows only in a comparison at its end. */
  async rememberSettings(signal: AbortSignal): Promise<void> {
    this.settingsBefore = await readSystemSettings(this.shell, signal);
  }

  /** Only the first value of each setting is kept. */
  record(change: Change, signal: AbortSignal): Promise<void> {
    return this.mutex(async () => {
      if (!this.isRunning || this.changes.some(({ name }) => name === change.name)) return;
      this.changes.push(change);
      const file = (this.file ??= tempFile(CHANGES_EXTENSION));
      const bytes = Buffer.from(JSON.stringify(this.changes));
      await Sync.use(this.shell, signal, (sync) => sync.sendBytes(file, bytes));
    });
  }

  /** Never rejects. Returns false if the list had to stay on the phone, for whoever connects next. */
  restore(): Promise<boolean> {
    return this.mutex(async () => {
      const { changes, file, settingsBefore } = this;
      [this.changes, this.file, this.settingsBefore] = [[], undefined, undefined];
      const isRestored = await this.undo(changes, settingsBefore).then(
        () => true,
        () => false,
      );
      if (!file) return true;
      if (isRestored) await this.shell.discard(file);
      else doneWith(file);
      return isRestored;
    });
  }

  /** Restores the changes that a killed process recorded. Returns false if a retry is needed. */
  async restoreFrom(file: string): Promise<boolean> {
    try {
      const text = await this.shell.output(['cat', file], { signal: new AbortController().signal });
      await this.undo(z.array(changeSchema).parse(JSON.parse(text)));
      return true;
    } catch (error) {
      // A list that is damaged will never be of use.
      return !(error instanceof TapwardenError);
    }
  }

  private async undo(changes: Change[], settings?: SystemSettings): Promise<void> {
    // It must also run after Stop.
    const { signal } = new AbortController();
    for (const change of [...changes].reverse()) {
      if (change.kind === 'portal') await this.parts().portal.restore(change, signal);
      else if (change.kind === 'locales') await setLocales(this.shell, change.app, change.was, signal);
      else if (change.kind === 'wifi') await this.shell.run(['svc', 'wifi', 'enable'], { signal });
      else if (change.kind === 'switch')
        await this.parts().deviceSettings.turn(change.name, change.was, signal);
      // A phone that refused the change would refuse this too.
      else if ((await this.shell.setting(change.name, signal, 'system')) !== change.was)
        await this.shell.putSetting(change.name, change.was, signal, 'system');
    }
    if (settings) await restoreSystemSettings(this.shell, settings, signal);
  }
}
