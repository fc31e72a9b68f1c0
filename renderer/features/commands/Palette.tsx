import { Command } from 'cmdk';
import { SearchX } from 'lucide-react';
import { type JSX, useEffect, useRef, useState } from 'react';
import { closeDialog } from '../../stores/app-store';
import { useDevices } from '../../stores/device-store';
import { loadRuns, useLibrary } from '../../stores/library-store';
import { useLive } from '../../stores/live-store';
import { loadRememberedFolder, useTests } from '../../stores/tests-store';
import { Empty } from '../../ui/messages';
import { closeAround, Modal } from '../../ui/Modal';
import { Keys } from './Keys';
import { offers, type PaletteCommand } from './palette-commands';

const MAX_OF_A_GROUP = 15;

/** Entries that contain every word. A title that begins with the search comes first, and so does its group. */
function matching(groups: Record<string, PaletteCommand[]>, search: string): [string, PaletteCommand[]][] {
  const wanted = search.trim().toLowerCase();
  const words = wanted.split(/\s+/);
  const holds = (text: string): boolean => words.every((word) => text.toLowerCase().includes(word));
  const rank = (offer?: PaletteCommand): number =>
    offer?.title.toLowerCase().startsWith(wanted) ? 0 : holds(offer?.title ?? '') ? 1 : 2;
  return Object.entries(groups)
    .map(([group, all]): [string, PaletteCommand[]] => [
      group,
      all
        .filter(({ title, detail = '' }) => holds(`${title} ${detail} ${group}`))
        .sort((a, b) => rank(a) - rank(b))
        .slice(0, MAX_OF_A_GROUP),
    ])
    .filter(([, found]) => found.length > 0)
    .sort(([, [a]], [, [b]]) => rank(a) - rank(b));
}

export function Palette(): JSX.Element {
  const [search, setSearch] = useState('');
  const root = useRef<HTMLDivElement>(null);
  // These decide which commands are offered.
  useDevices((state) => state.list);
  useLive((state) => state.runs);
  useLibrary((state) => state.runs);
  useTests((state) => state.listing);
  useEffect(() => void Promise.all([loadRuns(), loadRememberedFolder()]), []);
  const groups = matching(offers(), search);

  const take = (offer: PaletteCommand): void => {
    if (root.current) closeAround(root.current);
    closeDialog();
    offer.take();
  };

  return (
    <Modal title="Command palette" onClose={closeDialog}>
      <Command
        ref={root}
        className="palette"
        // Else the dialog gives the focus to this, and not to the search.
        tabIndex={undefined}
        label="Search commands"
        shouldFilter={false}
        vimBindings={false}
        loop
      >
        <Command.Input
          placeholder="Search commands, devices, runs and tests"
          value={search}
          onValueChange={setSearch}
        />
        <Command.List className="scrolls" label="Commands" hidden={groups.length === 0}>
          {groups.map(([group, found]) => (
            <Command.Group key={group} heading={group}>
              {found.map((offer) => {
                const { title, id = title, detail, shortcut } = offer;
                return (
                  <Command.Item
                    key={id}
                    value={`${group} ${id}`}
                    className="row"
                    onSelect={() => take(offer)}
                  >
                    <span className="ellipsis">{title}</span>
                    <span className="spacer muted ellipsis">{detail}</span>
                    {shortcut && <Keys shortcut={shortcut} />}
                  </Command.Item>
                );
              })}
            </Command.Group>
          ))}
        </Command.List>
        {groups.length === 0 && <Empty icon={SearchX} title="Nothing matches" />}
      </Command>
    </Modal>
  );
}
