import type { ContextMenuParams, MenuItemConstructorOptions as Item } from 'electron';
import { type MenuCommand, menuCommands } from '#shared/menu-commands';

interface MenuActions {
  send: (command: MenuCommand) => void;
  showLog: () => void;
  showNotices: () => void;
  installCommandLine: () => void;
}

const separator: Item = { type: 'separator' };
const when = (applies: boolean, ...items: Item[]): Item[] => (applies ? items : []);

/** macOS keeps About, Settings and Quit under the app's name; elsewhere they are under File and Help. */
export function applicationMenu(
  { platform, isPackaged }: { platform: NodeJS.Platform; isPackaged: boolean },
  actions: MenuActions,
): Item[] {
  const isMac = platform === 'darwin';
  const own = (...commands: MenuCommand[]): Item[] =>
    commands.map((command) => {
      const { title, keys }: { title: string; keys?: string } = menuCommands[command];
      return { id: command, label: title, accelerator: keys, click: () => actions.send(command) };
    });
  const setUp = [
    ...own('settings'),
    ...when(isPackaged, { label: 'Install the command line…', click: actions.installCommandLine }),
  ];
  const hiding: Item[] = [{ role: 'hide' }, { role: 'hideOthers' }, { role: 'unhide' }];
  const leaving: Item[] = [separator, { role: 'quit' }];
  return [
    ...when(isMac, {
      role: 'appMenu',
      submenu: [
        { role: 'about' },
        separator,
        ...setUp,
        separator,
        { role: 'services' },
        separator,
        ...hiding,
        ...leaving,
      ],
    }),
    {
      label: '&File',
      submenu: [
        ...own('new-goal', 'import-run', 'import-cases', 'open-dump'),
        separator,
        ...(isMac ? [{ role: 'close' } as const] : [...setUp, ...leaving]),
      ],
    },
    { role: 'editMenu', label: '&Edit' },
    {
      label: '&View',
      submenu: [
        ...own('show-device', 'show-runs', 'show-tests', 'show-suites', 'show-explore'),
        separator,
        ...own('palette'),
        separator,
        { role: 'resetZoom' },
        { role: 'zoomIn' },
        // On many keyboards the plus needs Shift, which people leave out.
        { role: 'zoomIn', accelerator: 'CmdOrCtrl+=', visible: false },
        { role: 'zoomOut' },
        separator,
        { role: 'togglefullscreen' },
        ...when(!isPackaged, separator, { role: 'reload' }, { role: 'toggleDevTools' }),
      ],
    },
    { label: '&Device', submenu: [...own('connect-wifi', 'check-device'), separator, ...own('stop')] },
    ...when(isMac, { role: 'windowMenu' }),
    {
      role: 'help',
      label: '&Help',
      submenu: [
        ...own('checklist', 'shortcuts'),
        separator,
        ...own('copy-diagnostics'),
        { id: 'show-log', label: 'Show the log', click: actions.showLog },
        ...when(isPackaged, separator, { label: 'Third-party notices', click: actions.showNotices }),
        ...when(!isMac, separator, { role: 'about', label: 'About Tapwarden' }),
      ],
    },
  ];
}

/** For a text field, or for text that is selected. */
export function contextMenu({ isEditable, selectionText, editFlags }: ContextMenuParams): Item[] {
  const copy: Item = { role: 'copy', enabled: editFlags.canCopy };
  if (!isEditable) return when(selectionText !== '', copy);
  return [
    { role: 'undo', enabled: editFlags.canUndo },
    { role: 'redo', enabled: editFlags.canRedo },
    separator,
    { role: 'cut', enabled: editFlags.canCut },
    copy,
    { role: 'paste', enabled: editFlags.canPaste },
    separator,
    { role: 'selectAll', enabled: editFlags.canSelectAll },
  ];
}
