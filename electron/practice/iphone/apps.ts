import { IOS_HOME_SCREEN, IOS_SETTINGS } from '#shared/screen/system-apps';
import { type App, defineApp } from '../apps/app';
import { shop } from '../apps/shop';
import { NIGHT_MODE } from '../state';

/** The dialog that the system draws, and not the app. */
export const PERMISSION_PROMPT = 'permission';

const REGIONS = ['Brazil', 'France', 'Germany', 'Japan', 'Kenya'];

const settings = defineApp({
  id: IOS_SETTINGS,
  label: 'Settings',
  badge: { colour: '#8e8e93', icon: 'sliders' },
  activity: '',
  system: true,
  freshData: () => ({ region: 'France', notifications: 'Not asked' }),
  pages: {
    main: ({ data, settings: system, visit }) => ({
      title: 'Settings',
      rows: [
        {
          kind: 'switch',
          title: 'Dark Appearance',
          on: system[NIGHT_MODE] === '2',
          onTap: () => (system[NIGHT_MODE] = system[NIGHT_MODE] === '2' ? '1' : '2'),
        },
        {
          kind: 'link',
          title: 'Notifications',
          summary: data.notifications,
          onTap: () => (visit.dialog = PERMISSION_PROMPT),
        },
        { kind: 'heading', text: 'Region' },
        {
          kind: 'wheel',
          id: 'region',
          options: REGIONS,
          value: data.region,
          onChange: (region) => (data.region = region),
        },
      ],
      dialogs: {
        [PERMISSION_PROMPT]: {
          title: 'Send You Notifications?',
          message: 'They may include alerts and sounds.',
          buttons: [
            { label: 'Don’t Allow', onTap: () => (data.notifications = 'Off') },
            { label: 'Allow', onTap: () => (data.notifications = 'On') },
          ],
        },
      },
    }),
  },
});

export const iphoneApps: App[] = [shop, settings];

export const homeScreen = defineApp({
  id: IOS_HOME_SCREEN,
  label: 'SpringBoard',
  badge: { colour: '#000' },
  activity: '',
  system: true,
  freshData: () => null,
  pages: {
    main: ({ launch }) => ({
      title: 'Practice iPhone',
      summary: 'A simulated iOS device',
      rows: [],
      icons: iphoneApps.map(({ id, label, badge }) => ({ label, badge, onTap: () => launch(id) })),
    }),
  },
});
