import { type MenuCommand, menuCommands } from '#shared/menu-commands';

const isMac = /Mac/.test(navigator.userAgent);

const names: Partial<Record<string, string>> = {
  mod: isMac ? '⌘' : 'Ctrl',
  alt: isMac ? '⌥' : 'Alt',
  shift: isMac ? '⇧' : 'Shift',
  left: '←',
  right: '→',
  up: '↑',
  down: '↓',
  escape: 'Esc',
  pageup: 'PgUp',
  pagedown: 'PgDn',
  comma: ',',
  period: '.',
  slash: '/',
};

/** What is printed on each key of a shortcut such as `mod+z`. */
export const capsOf = (shortcut: string): string[] =>
  shortcut.split('+').map((key) => names[key] ?? key.replace(/^./, (first) => first.toUpperCase()));

/** A menu command's shortcut, as `useKey` writes them. A browser keeps Ctrl+N to itself. */
export function shortcutOf(command: MenuCommand): string | undefined {
  const entry = menuCommands[command];
  const keys = 'keys' in entry ? entry.keys : undefined;
  if (!window.tapwarden && keys === 'CmdOrCtrl+N') return undefined;
  return keys
    ?.replace('CmdOrCtrl', 'mod')
    .replace(',', 'comma')
    .replace('.', 'period')
    .replace('/', 'slash')
    .toLowerCase();
}

export const commandNames = Object.keys(menuCommands) as MenuCommand[];

export const PALETTE_KEYS = capsOf(shortcutOf('palette') ?? '').join(isMac ? '' : '+');
