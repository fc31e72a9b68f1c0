import { newError } from '#shared/errors';
import { quoted } from '#shared/text';
import type { Permissions } from '../../device';
import { refusalIn } from '../adb/command-failure';
import type { Shell } from '../adb/shell';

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

/** `wanted` is `all`, a group or a whole name. */
export const isPermissionIn = (wanted: string, name: string): boolean =>
  wanted === 'all' || name === wanted || groups.get(wanted)?.test(name) === true;

/** It is an app operation, and no runtime permission. */
const ALL_FILES = 'android.permission.MANAGE_EXTERNAL_STORAGE';
/** Android itself keeps some permissions from being changed. */
const FIXED = /not a changeable permission|fixed|is managed by role|has not requested/i;

export class AndroidPermissions implements Permissions {
  constructor(private readonly shell: Shell) {}

  async of(app: string, signal: AbortSignal): Promise<Map<string, boolean>> {
    const [report, [, user]] = await Promise.all([
      this.shell.dumpsys(['package', app], signal),
      this.shell.user(signal),
    ]);
    // Each user has a list. An app with a shared user id has them further down, under a second heading.
    const own = report.split(/^ +(?=User \d+:)/m).filter((part) => part.startsWith(`User ${user}:`));
    const [, list = ''] = /runtime permissions:\s*\n((?:\s*\S+: granted=.*\n?)*)/.exec(own.join('')) ?? [];
    return new Map(
      [...list.matchAll(/(\S+): granted=(\w+)/g)].map(([, name = '', is]) => [name, is === 'true']),
    );
  }

  async set(app: string, wanted: string, granted: boolean, signal: AbortSignal): Promise<number> {
    const [verb, user] = [granted ? 'grant' : 'revoke', await this.shell.user(signal)];
    if (wanted === ALL_FILES) {
      const operation = [app, 'MANAGE_EXTERNAL_STORAGE', granted ? 'allow' : 'deny'];
      await this.shell.output(['appops', 'set', ...user, '--uid', ...operation], { signal });
      return 1;
    }
    let changed = 0;
    for (const [name, is] of await this.of(app, signal)) {
      if (is === granted || !isPermissionIn(wanted, name)) continue;
      const { output, exitCode } = await this.shell.run(['pm', verb, ...user, app, name], { signal });
      if (output.trim() === '' && !exitCode) changed++;
      else if (wanted !== 'all' || !FIXED.test(output)) {
        const message = `${name} was not changed: ${quoted(output)}.`;
        const next = "Change it manually, on the app's page in the phone's settings.";
        throw refusalIn(output, `pm ${verb}`) ?? newError.SETTING_FAILED(message, next);
      }
    }
    return changed;
  }
}
