import type { Settings } from '#shared/settings';

export const sectionNames = ['Model', 'Rules', 'Secrets', 'Runs', 'Agents', 'Sharing', 'General'];

export const themeNames: Record<Settings['theme'], string> = {
  system: 'System default',
  light: 'Light',
  dark: 'Dark',
};
