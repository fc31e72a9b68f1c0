import { TapwardenError } from '../../../shared/errors';
import { quoted } from '../../../shared/words';
import type { Permissions } from '../device';
import type { Shell } from './shell';

const groups = new Map([
  ['bluetooth', /\.BLUETOOTH_/],
  ['calendar', /_CALENDAR$/],
  ['camera', /\.CAMERA$/],
  ['contacts', /_CONTACTS$/],
  ['location', /_(FINE|COARSE)_LOCATION$/],
  ['medialibrary', /_EXTERNAL_STORAGE$|\.READ_MEDIA_/],
  ['microphone', /\.RECORD_AUDIO$/],
  ['notifications', /\.POST_NOTIFICATIONS$/],
  ['phone', /\.(CALL_PHONE|ANSWER_PHONE_CALLS)$/],
  ['sms', /_SMS$/],
  ['storage', /_EXTERNAL_STORAGE$/],
]);

export class AndroidPermissions implements Permissions {
  constructor(private readonly shell: Shell) {}

  async of(app: string, signal: AbortSignal): Promise<Map<string, boolean>> {
    const { output } = await this.shell.run(['dumpsys', 'package', app], { signal });
    // The first list is the main user's.
    const [, list = ''] = /runtime permissions:\s*\n((?:\s*\S+: granted=.*\n?)*)/.exec(output) ?? [];
    return new Map(
      [...list.matchAll(/(\S+): granted=(\w+)/g)].map(([, name = '', is]) => [name, is === 'true']),
    );
  }

  async set(app: string, wanted: string, granted: boolean, signal: AbortSignal): Promise<number> {
    const isWanted = (name: string): boolean =>
      wanted === 'all' || name === wanted || groups.get(wanted)?.test(name) === true;
    let changed = 0;
    for (const [name, is] of await this.of(app, signal)) {
      if (is === granted || !isWanted(name)) continue;
      const { output } = await this.shell.run(['pm', granted ? 'grant' : 'revoke', app, name], { signal });
      if (output.trim() === '') changed++;
      // Among all of them, some are usually fixed by the system.
      else if (wanted !== 'all') {
        const next = 'Some phones need "USB debugging (Security settings)" turned on for this.';
        throw new TapwardenError('SETTING_FAILED', `${name} was not changed: ${quoted(output)}.`, next);
      }
    }
    return changed;
  }
}
