import { X } from 'lucide-react';
import type { JSX } from 'react';
import { menuCommands } from '../../shared/menu-commands';
import { showShortcuts } from '../app/app-store';
import { IconButton } from '../ui/Button';
import { closeAround, Modal } from '../ui/Modal';
import { commandNames, shortcutOf } from './key-names';
import { Keys } from './Keys';
import { type Shortcut, shortcuts } from './shortcuts';

const ofMenu = commandNames.flatMap((command): Shortcut[] => {
  const shortcut = shortcutOf(command);
  return shortcut ? [[menuCommands[command].title.replace('…', ''), shortcut]] : [];
});
const places: Record<string, Shortcut[]> = { 'Even while typing': ofMenu, ...shortcuts };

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
