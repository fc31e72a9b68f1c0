/** What the application menu asks the page to do. The palette offers these too, and the page owns their keys in a browser. */
export const menuCommands = {
  'new-goal': { title: 'New goal', keys: 'CmdOrCtrl+N' },
  'import-run': { title: 'Import a run…', keys: 'CmdOrCtrl+O' },
  'import-cases': { title: 'Import test cases…' },
  'open-dump': { title: 'Open a saved dump…' },
  settings: { title: 'Settings…', keys: 'CmdOrCtrl+,' },
  'show-device': { title: 'Device', keys: 'CmdOrCtrl+1' },
  'show-runs': { title: 'Runs', keys: 'CmdOrCtrl+2' },
  'show-tests': { title: 'Tests', keys: 'CmdOrCtrl+3' },
  'show-suites': { title: 'Suites', keys: 'CmdOrCtrl+4' },
  'show-explore': { title: 'Explore', keys: 'CmdOrCtrl+5' },
  palette: { title: 'Command palette…', keys: 'CmdOrCtrl+K' },
  stop: { title: 'Stop the run', keys: 'CmdOrCtrl+.' },
  'connect-wifi': { title: 'Connect over Wi-Fi…' },
  'check-device': { title: 'Check this device…' },
  checklist: { title: 'Getting started' },
  shortcuts: { title: 'Keyboard shortcuts', keys: 'CmdOrCtrl+/' },
  'copy-diagnostics': { title: 'Copy diagnostics' },
} satisfies Record<string, { title: string; keys?: string }>;

export type MenuCommand = keyof typeof menuCommands;
