import { NIGHT_MODE } from '../state';
import type { Icon } from '../ui/icons';
import { type Context, defineApp, type Page, type Row } from './app';

type Entry = (context: Context<null>) => Row;

const toggle =
  (title: string, key: string, summary?: string, [off, on] = ['0', '1']): Entry =>
  ({ settings }) => ({
    kind: 'switch',
    title,
    summary,
    on: settings[key] === on,
    onTap: () => (settings[key] = settings[key] === on ? off : on),
  });

const fact =
  (title: string, summary: string): Entry =>
  () => ({ kind: 'link', title, summary });

const heading =
  (text: string): Entry =>
  () => ({ kind: 'heading', text });

const TIMEOUT = 'system/screen_off_timeout';
const timeouts = { '15000': '15 seconds', '30000': '30 seconds', '60000': '1 minute', '300000': '5 minutes' };
const timeoutOf = (settings: Record<string, string>): string => settings[TIMEOUT] ?? '30000';

const screenTimeout: Entry = ({ settings, open }) => ({
  kind: 'link',
  title: 'Screen timeout',
  summary: `After ${(timeouts as Record<string, string>)[timeoutOf(settings)] ?? 'a while'} of inactivity`,
  onTap: () => open('timeout'),
});

const sections: [title: string, summary: string, icon: Icon, colour: string, entries: Entry[]][] = [
  [
    'Network & internet',
    'Wi‑Fi, mobile data, airplane mode',
    'wifi',
    '#1a73e8',
    [
      toggle('Wi‑Fi', 'global/wifi_on'),
      toggle('Mobile data', 'global/mobile_data'),
      toggle('Airplane mode', 'global/airplane_mode_on'),
    ],
  ],
  [
    'Connected devices',
    'Bluetooth, pairing',
    'bluetooth',
    '#188038',
    [toggle('Bluetooth', 'global/bluetooth_on')],
  ],
  [
    'Notifications',
    'History, conversations',
    'bell',
    '#d01884',
    [
      toggle('Notification history', 'secure/notification_history_enabled'),
      toggle('Do Not Disturb', 'global/zen_mode'),
    ],
  ],
  [
    'Battery',
    '84%',
    'battery',
    '#00897b',
    [
      toggle('Battery Saver', 'global/low_power'),
      toggle('Battery percentage', 'system/status_bar_show_battery_percent'),
    ],
  ],
  [
    'Sound & vibration',
    'Volume, haptics',
    'speaker',
    '#0097a7',
    [
      toggle('Touch sounds', 'system/sound_effects_enabled'),
      toggle('Vibrate for calls', 'system/vibrate_when_ringing'),
    ],
  ],
  [
    'Display',
    'Dark theme, font size, brightness',
    'sun',
    '#e8710a',
    [
      heading('Brightness'),
      toggle('Adaptive brightness', 'system/screen_brightness_mode'),
      heading('Appearance'),
      toggle('Dark theme', NIGHT_MODE, 'Uses a black background', ['1', '2']),
      toggle('Night Light', 'secure/night_display_activated', 'Tints the screen amber'),
      heading('Other controls'),
      screenTimeout,
      toggle('Auto-rotate screen', 'system/accelerometer_rotation'),
    ],
  ],
  ['Storage', '34% used', 'layers', '#7b1fa2', [fact('Free space', '84 GB of 128 GB')]],
  [
    'Accessibility',
    'Text, colour, audio',
    'person',
    '#5c6bc0',
    [
      toggle('High contrast text', 'secure/high_text_contrast_enabled'),
      toggle('Mono audio', 'system/master_mono'),
    ],
  ],
  [
    'Security & privacy',
    'Screen lock, permissions',
    'lock',
    '#2e7d32',
    [toggle('Show passwords', 'system/show_password')],
  ],
  [
    'Location',
    'App access',
    'pin',
    '#1967d2',
    [toggle('Use location', 'secure/location_mode', undefined, ['0', '3'])],
  ],
  [
    'Date & time',
    'Time zone, format',
    'clock',
    '#6d4c41',
    [toggle('Use 24-hour format', 'system/time_12_24', undefined, ['12', '24'])],
  ],
  [
    'About phone',
    'Simulated',
    'info',
    '#546e7a',
    [fact('Device name', 'Practice phone'), fact('Android version', '14')],
  ],
];

const sectionsByIntent = new Map([
  ['WIFI_SETTINGS', 'Network & internet'],
  ['BLUETOOTH_SETTINGS', 'Connected devices'],
  ['DISPLAY_SETTINGS', 'Display'],
  ['SOUND_SETTINGS', 'Sound & vibration'],
  ['POWER_USAGE_SUMMARY', 'Battery'],
  ['LOCATION_SOURCE_SETTINGS', 'Location'],
  ['DATE_SETTINGS', 'Date & time'],
  ['ACCESSIBILITY_SETTINGS', 'Accessibility'],
]);

export const settings = defineApp({
  id: 'com.android.settings',
  label: 'Settings',
  badge: { colour: '#5f6b7a', icon: 'sliders' },
  activity: '.Settings',
  system: true,
  resolve: (action) => {
    if (action === 'android.settings.APP_SEARCH_SETTINGS') return ['search'];
    const section = sectionsByIntent.get(action.replace(/^android\.(settings|intent\.action)\./, ''));
    return action === 'android.settings.SETTINGS'
      ? ['main']
      : section === undefined
        ? undefined
        : ['section', section];
  },
  freshData: () => null,
  pages: {
    main: ({ open }): Page => ({
      title: 'Settings',
      rows: sections.map(([title, summary, icon, colour]) => ({
        kind: 'link',
        title,
        summary,
        badge: { icon, colour },
        onTap: () => open('section', title),
      })),
    }),
    search: ({ field, open }): Page => ({
      title: 'Search settings',
      rows: [
        { kind: 'field', id: 'search', hint: 'Search' },
        ...sections
          .filter(([title]) => field('search') && title.toLowerCase().includes(field('search').toLowerCase()))
          .map(([title]): Row => ({ kind: 'link', title, onTap: () => open('section', title) })),
      ],
    }),
    section: (context): Page => ({
      title: context.visit.subject,
      rows:
        sections.find(([title]) => title === context.visit.subject)?.[4].map((entry) => entry(context)) ?? [],
    }),
    timeout: (context): Page => ({
      title: 'Screen timeout',
      rows: Object.entries(timeouts).map(([ms, title]) => ({
        kind: 'radio',
        title,
        on: timeoutOf(context.settings) === ms,
        onTap: () => (context.settings[TIMEOUT] = ms),
      })),
    }),
  },
});
