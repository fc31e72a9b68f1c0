import { LAUNCHER, LOCK_PIN } from '../state';
import { type App, defineApp } from './app';
import { contacts } from './contacts';
import { dice } from './dice';
import { notes } from './notes';
import { settings } from './settings';
import { shop } from './shop';
import { trips } from './trips';

export const launchableApps: App[] = [contacts, settings, shop, notes, dice, trips];

export const launcher = defineApp({
  id: LAUNCHER,
  label: 'Launcher',
  badge: { colour: '#000' },
  activity: '.Launcher',
  system: true,
  freshData: () => null,
  pages: {
    main: ({ launch }) => ({
      title: 'Practice phone',
      summary: 'A simulated Android device',
      rows: [],
      icons: launchableApps.map(({ id, label, badge }) => ({ label, badge, onTap: () => launch(id) })),
    }),
  },
});

export const systemUi = defineApp({
  id: 'com.android.systemui',
  label: 'System UI',
  badge: { colour: '#000' },
  activity: '.SystemUI',
  system: true,
  freshData: () => null,
  pages: {
    main: ({ running, launch }) => ({
      title: 'Recent apps',
      rows: launchableApps
        .filter(({ id }) => running.includes(id))
        .map(({ id, label, badge }) => ({ kind: 'link', title: label, badge, onTap: () => launch(id) })),
    }),
    shade: () => ({ title: 'Notifications', rows: [{ kind: 'note', text: 'No notifications' }] }),
    lock: ({ settings, visit, field, unlock }) => ({
      title: 'Enter your PIN',
      rows: [
        { kind: 'field', id: 'pinEntry', hint: 'PIN', password: true, digitsOnly: true },
        { kind: 'error', text: visit.error ?? '' },
      ],
      onEnter: () => {
        if (field('pinEntry') === settings[LOCK_PIN]) unlock();
        else Object.assign(visit, { error: 'Wrong PIN', fields: {} });
      },
    }),
  },
});

export const installedApps: App[] = [launcher, systemUi, ...launchableApps];

export const appById = (id: string | undefined): App | undefined =>
  installedApps.find((app) => app.id === id);
