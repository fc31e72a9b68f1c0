import { X } from 'lucide-react';
import type { JSX } from 'react';
import { menuCommands } from '#shared/menu-commands';
import { showShortcuts } from '../../stores/app-store';
import { IconButton } from '../../ui/Button';
import { commandNames, shortcutOf } from '../../ui/key-names';
import { closeAround, Modal } from '../../ui/Modal';
import { type Shortcut, shortcuts } from '../../ui/shortcuts';
import { Keys } from './Keys';

const ofMenu = commandNames.flatMap((command): Shortcut[] => {
  const shortcut = shortcutOf(command);
  return shortcut ? [[menuCommands[command].title.replace('…', ''), shortcut]] : [];
});
const places: Record<string, readonly Shortcut[]> = { 'Even while typing': ofMenu, ...shortcuts };

export function ShortcutSheet(): JSX.Element {
  return (
    <Modal title="Keyboard shortcuts" onClose={() => showShortcuts(false)}>
      <IconButton icon={X} label="Close" onClick={({ currentTarget }) => closeAround(currentTarget)} />
      <div className="shortcut-sheet">
        {Object.entries(places).map(([place, rows]) => (
          <section key={place}>
            <h3>{place}</h3>
            <dl>
              {rows.map(([does, ...keys]) => (
                <div key={does} className="row">
                  <dt className="spacer">{does}</dt>
                  {keys.map((key) => (
                    <dd key={key}>
                      <Keys shortcut={key} />
                    </dd>
                  ))}
                </div>
              ))}
            </dl>
          </section>
        ))}
      </div>
    </Modal>
  );
}
