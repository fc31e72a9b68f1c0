import { z } from 'zod';
import { type ActionDefinition, define, name, noArgs, withoutNul } from './definition';

const app = z.object({ package: name.describe('package or everyday name') });
/** What the actions on one app have in common. */
const onApp = {
  args: app,
  requires: ['apps'],
  targetKind: 'nothing',
  argAliases: { app: 'package', name: 'package' },
  positional: [['package']],
} satisfies Partial<ActionDefinition>;

const settingsPages = [
  'main',
  'wifi',
  'bluetooth',
  'display',
  'sound',
  'battery',
  'location',
  'apps',
  'date',
  'accessibility',
  'developer',
] as const;
export type SettingsPage = (typeof settingsPages)[number];

const extrasSchema = z.record(z.string(), z.union([withoutNul, z.number(), z.boolean()]));
export type Extras = z.infer<typeof extrasSchema>;

export function extrasOf(json: string): Extras | undefined {
  try {
    return extrasSchema.safeParse(JSON.parse(json)).data;
  } catch {
    return undefined;
  }
}

export const appActions = {
  launch: define({
    description: 'Open an app by its name',
    ...onApp,
    args: z.object({
      package: name.describe('package or everyday name; with a model, also what the app is for'),
      activity: name.optional().describe('activity to start instead of the main one'),
      fresh: z.boolean().optional().describe('start on its first page, not where it was last used'),
      extras: z
        .string()
        .max(4000)
        .refine(
          (json) => extrasOf(json) !== undefined,
          'must be a JSON object of texts, numbers and booleans',
        )
        .optional()
        .describe('intent extras, as a JSON object'),
    }),
    notOffered: ['extras'],
    risk: 'none',
    aliases: ['start_app'],
    positional: [['package'], ['package', 'activity']],
    format: (args) => `Open ${args.package}`,
  }),
  switch_app: define({
    description: 'Bring an app to the front without restarting it',
    ...onApp,
    risk: 'none',
    format: (args) => `Switch to ${args.package}`,
  }),
  stop_app: define({
    description: 'Force an app to stop',
    ...onApp,
    risk: 'none',
    format: (args) => `Stop ${args.package}`,
  }),
  kill_app: define({
    description: 'End the process of an app in the background, as Android does when memory is short',
    ...onApp,
    risk: 'none',
    notOffered: true,
    format: (args) => `End the process of ${args.package}`,
  }),
  set_permission: define({
    description: "Grant or revoke an app's runtime permission",
    args: app.extend({
      permission: name.describe('all, a group such as camera, or a full name'),
      revoke: z.boolean().optional().describe('revoke it'),
    }),
    requires: ['apps'],
    targetKind: 'device',
    risk: { always: "Changes an app's permissions", rule: 'permissions' },
    notOffered: true,
    positional: [['package', 'permission']],
    format: ({ package: holder, permission, revoke }) =>
      `${revoke ? 'Revoke' : 'Grant'} ${permission === 'all' ? 'all permissions' : permission} for ${holder}`,
  }),
  clear_app_data: define({
    description: "Erase an app's data, as if newly installed",
    ...onApp,
    risk: { always: "Erases the app's data", rule: 'deleting' },
    format: (args) => `Erase the data of ${args.package}`,
  }),
  clear_keychain: define({
    description: 'Erase the passwords and keys of every app on an iOS simulator',
    args: noArgs,
    requires: ['keychain'],
    targetKind: 'device',
    risk: { always: "Erases every app's stored passwords", rule: 'deleting' },
    notOffered: true,
    format: () => 'Clear the keychain',
  }),
  open_url: define({
    description: 'Open a web address or a deep link',
    args: z.object({
      url: withoutNul
        .trim()
        .max(4000)
        .refine((url) => /^[a-z][\w+.-]*:./is.test(url), 'must start with a scheme, such as https:')
        .describe('with its scheme'),
      package: name.optional().describe('the package that opens it'),
      fresh: z.boolean().optional().describe('delete all cookies and storage first'),
    }),
    notOffered: ['package', 'fresh'],
    argsRequire: { package: 'apps', fresh: 'sites' },
    requires: ['links'],
    targetKind: 'nothing',
    risk: 'none',
    positional: [['url']],
    format: ({ url }) => `Open ${url}`,
  }),
  open_settings: define({
    description: 'Open a page of the system settings',
    args: z.object({ setting: z.enum(settingsPages).optional().describe('default: main') }),
    requires: ['system'],
    targetKind: 'nothing',
    risk: 'none',
    positional: [['setting']],
    format: ({ setting = 'main' }) => `Open the ${setting} settings`,
  }),
  list_apps: define({
    description: 'List the packages that the user installed; with the Portal, also their labels',
    args: z.object({ system: z.boolean().optional().describe('include system packages') }),
    requires: ['apps'],
    targetKind: 'device',
    onlyReads: true,
    risk: 'none',
    aliases: ['list_packages', 'get_apps'],
    format: () => 'List the apps',
  }),
  install: define({
    description: 'Install a build from this computer',
    args: z.object({
      path: name.describe('an APK, an IPA, or the .app of a simulator'),
      reinstall: z.boolean().optional().describe('replace the app, and keep its data'),
      grant_permissions: z.boolean().optional().describe('grant every permission that it asks for'),
    }),
    requires: ['apps'],
    targetKind: 'device',
    risk: { always: 'Installs an app', rule: 'installing' },
    aliases: ['install_app'],
    argAliases: { apk_path: 'path' },
    positional: [['path']],
    format: ({ path, grant_permissions }) =>
      `Install ${path}${grant_permissions ? ' with all its permissions' : ''}`,
  }),
  uninstall: define({
    description: 'Remove an app',
    ...onApp,
    args: z.object({ package: name.describe('the full package name') }),
    targetKind: 'device',
    risk: { always: 'Removes an app and its data', rule: 'deleting' },
    format: (args) => `Uninstall ${args.package}`,
  }),
};
