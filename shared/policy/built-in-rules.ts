/** Each asks, unless the settings say otherwise. */
export const builtInRules = {
  paying: 'Paying',
  sending: 'Sending',
  deleting: 'Deleting',
  permissions: 'Granting permissions',
  installing: 'Installing',
  shell: 'Shell commands',
  scripts: 'JavaScript in a page',
  files: 'File transfer',
  tunnels: 'Tunnels',
  composites: 'Several steps in one',
  unlocking: 'Unlocking',
  leaving: 'Leaving the allowed apps',
  secrets: 'Secrets that you did not name',
  unread: 'Acting on a screen that could not be read',
} as const;
export type BuiltInRule = keyof typeof builtInRules;
export const builtInRuleNames = Object.keys(builtInRules) as [BuiltInRule, ...BuiltInRule[]];
