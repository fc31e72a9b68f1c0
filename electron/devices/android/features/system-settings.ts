import { settingCommand, type Shell } from '../adb/shell';

/** By `table/name`. */
export type SystemSettings = Map<string, string>;

/** The command that sets a value. `undefined` is a setting that the phone has never stored. */
type Setter = (value: string | undefined) => string[];

const enabledIf = (value = '0'): string => (['1', '2'].includes(value) ? 'enable' : 'disable');
const oneOf = (names: string[], value: string): string => names[Number(value)] ?? value;

/** A service owns each of these, and ignores a change of the stored value. Airplane mode moves the radios, so it is first. */
const OWNED_BY_SERVICES: Record<string, Setter> = {
  'global/airplane_mode_on': (value) => ['cmd', 'connectivity', 'airplane-mode', enabledIf(value)],
  'global/wifi_on': (value) => ['svc', 'wifi', enabledIf(value)],
  'global/bluetooth_on': (value) => ['svc', 'bluetooth', enabledIf(value)],
  'global/mobile_data': (value) => ['svc', 'data', enabledIf(value)],
  'global/zen_mode': (value = '0') => [
    'cmd',
    'notification',
    'set_dnd',
    oneOf(['off', 'priority', 'none', 'alarms'], value),
  ],
  'secure/ui_night_mode': (value = '1') => [
    'cmd',
    'uimode',
    'night',
    oneOf(['auto', 'no', 'yes', 'custom'], value),
  ],
};

/** Only what a person can set. Most other settings are the system's own counters, which must not be set back. */
const STORED = {
  global:
    'low_power auto_time auto_time_zone animator_duration_scale transition_animation_scale window_animation_scale always_finish_activities',
  secure:
    'location_mode night_display_activated high_text_contrast_enabled accessibility_display_inversion_enabled accessibility_display_daltonizer_enabled font_weight_adjustment notification_history_enabled',
  system:
    'accelerometer_rotation user_rotation font_scale time_12_24 screen_brightness_mode screen_off_timeout show_password sound_effects_enabled haptic_feedback_enabled vibrate_when_ringing master_mono status_bar_show_battery_percent show_touches pointer_location',
};

const KEYS = [
  ...Object.keys(OWNED_BY_SERVICES),
  ...Object.entries(STORED).flatMap(([table, names]) => names.split(' ').map((name) => `${table}/${name}`)),
];

export async function readSystemSettings(shell: Shell, signal: AbortSignal): Promise<SystemSettings> {
  const tables = await Promise.all(
    Object.keys(STORED).map(async (table) => {
      const lines = (await shell.output(['settings', 'list', table], { signal })).matchAll(/^(\w+)=(.*)/gm);
      return [...lines].map(([, name = '', value = '']) => [`${table}/${name}`, value] as const);
    }),
  );
  return new Map(tables.flat().filter(([, value]) => value !== 'null'));
}

/** Sets back what differs from `before`. A setting that the phone refuses does not stop the others. */
export async function restoreSystemSettings(
  shell: Shell,
  before: SystemSettings,
  signal: AbortSignal,
): Promise<void> {
  const now = await readSystemSettings(shell, signal);
  for (const key of KEYS.filter((each) => now.get(each) !== before.get(each))) {
    const [table = '', name = ''] = key.split('/');
    const value = before.get(key);
    await shell.run(OWNED_BY_SERVICES[key]?.(value) ?? settingCommand(table, name, value), { signal });
  }
}
