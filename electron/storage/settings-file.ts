import { mkdir } from 'node:fs/promises';
import path from 'node:path';
import { z } from 'zod';
import { issuesOf, messageOf, newError, TapwardenError } from '#shared/errors';
import { type Settings, SETTINGS_VERSION, settingsSchema } from '#shared/settings';
import { rename, writeFileAtomic } from '../system/atomic-write';
import { readText, unlessMissing } from '../system/files';

class NewerSettings extends TapwardenError {}

const newerSchema = z.object({ version: z.number().gt(SETTINGS_VERSION) });

export class SettingsFile {
  private readonly file: string;

  constructor(private readonly home: string) {
    this.file = path.join(home, 'settings.json');
  }

  async read(): Promise<Settings> {
    const text = await unlessMissing(readText(this.file));
    // A failed save may leave the file empty, which must not be read as having no rules.
    if (text?.trim() === '') throw this.invalid('it is empty');
    let stored: unknown;
    try {
      stored = JSON.parse(text?.trim() ?? '{}');
    } catch (error) {
      throw this.invalid(messageOf(error));
    }
    if (newerSchema.safeParse(stored).success) {
      const message = `${this.file} was written by a newer Tapwarden.`;
      throw new NewerSettings('INVALID_SETTINGS', message, 'Update Tapwarden. The file is left as it is.');
    }
    const parsed = settingsSchema.safeParse(stored);
    if (!parsed.success) throw this.invalid(issuesOf(parsed.error));
    return parsed.data;
  }

  /** Saving over a file that cannot be read sets that file aside first. */
  async write(settings: Settings): Promise<void> {
    await mkdir(this.home, { recursive: true, mode: 0o700 });
    await this.read().catch(async (error: unknown) => {
      if (error instanceof NewerSettings || !(error instanceof TapwardenError)) throw error;
      await rename(this.file, path.join(this.home, `settings.unreadable-${Date.now()}.json`));
    });
    await writeFileAtomic(this.file, `${JSON.stringify(settings, null, 2)}\n`);
  }

  private invalid(cause: string): TapwardenError {
    const next = 'Correct the file, or save the Settings in the window, which keeps a copy of it.';
    return newError.INVALID_SETTINGS(`${this.file} cannot be read (${cause}).`, next);
  }
}
