import { useHotkeys } from 'react-hotkeys-hook';
import { commandNames, shortcutOf } from '../../ui/key-names';
import { runMenuCommand } from './menu';

const shortcuts = commandNames.flatMap((command) => shortcutOf(command) ?? []);

/** In Electron the menu handles these keys. In a browser the page does. */
export function useMenuKeys(): void {
  useHotkeys(
    shortcuts,
    (event, { hotkey }) => {
      event.preventDefault();
      const command = commandNames.find((name) => shortcutOf(name) === hotkey);
      if (command && !event.repeat) runMenuCommand(command);
    },
    {
      enabled: !window.tapwarden,
      enableOnFormTags: true,
      enableOnContentEditable: true,
      ignoreEventWhen: ({ defaultPrevented }) => defaultPrevented,
    },
  );
}
