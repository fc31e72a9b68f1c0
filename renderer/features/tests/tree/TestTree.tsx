import {
  ChevronDown,
  ChevronRight,
  Copy,
  Ellipsis,
  FilePlus,
  FolderInput,
  FolderPlus,
  Pencil,
  Trash2,
} from 'lucide-react';
import { type ComponentProps, type JSX, type KeyboardEvent, useState } from 'react';
import type { FolderEntry } from '#shared/methods/flows';
import { deleteEntry, moveEntry } from '../../../stores/test-files';
import { openTest, useTests } from '../../../stores/tests-store';
import { report } from '../../../ui/alert';
import { IconButton } from '../../../ui/Button';
import { useListSelection } from '../../../ui/keys';
import { Menu } from '../../../ui/Menu';
import type { TestDialog } from '../dialogs/TestDialogs';
import { EntryBadges } from './EntryBadges';
import { depthOf, parentOf } from './rows';

interface TestTreeProps {
  folder: string;
  rows: FolderEntry[];
  /** By their `shown` paths. */
  collapsed: ReadonlySet<string>;
  onCollapsed: (collapsed: ReadonlySet<string>) => void;
  onDialog: (dialog: TestDialog) => void;
}

export function TestTree({ folder, rows, collapsed, onCollapsed, onDialog }: TestTreeProps): JSX.Element {
  const file = useTests((state) => state.file);
  // A folder stays selected until another test is opened.
  const [chosenFolder, chooseFolder] = useState<{ path: string; file?: string }>();
  const [hasMenu, setHasMenu] = useState(false);
  const [dropTarget, setDropTarget] = useState<string>();
  const [dragged, setDragged] = useState<FolderEntry>();
  const positionOf = (wanted?: string): number => rows.findIndex(({ path }) => path === wanted);
  const ofFolder = chosenFolder?.file === file ? positionOf(chosenFolder?.path) : -1;
  const at = ofFolder < 0 ? positionOf(file) : ofFolder;
  const selected = rows[at];
  const select = (position: number): void => {
    const { kind, path = '' } = rows[position] ?? {};
    chooseFolder(kind === 'folder' ? { path, file } : undefined);
    if (kind !== 'folder') void openTest(path);
  };
  const { listProps, itemProps } = useListSelection(rows.length, at < 0 ? undefined : at, select);
  const collapse = ({ shown }: FolderEntry, isCollapsed: boolean): void =>
    onCollapsed(
      new Set(isCollapsed ? [...collapsed, shown] : [...collapsed].filter((each) => each !== shown)),
    );
  const remove = (entry: FolderEntry): void => void deleteEntry(entry).catch(report);

  const onKeyDown = (event: KeyboardEvent): void => {
    const { key, repeat, altKey } = event;
    if (!selected || altKey || event.target !== event.currentTarget) return;
    if (key === 'F2' && selected.kind !== 'config') onDialog({ kind: 'rename', entry: selected });
    else if (key === 'Delete' && !repeat) remove(selected);
    else if (/^Arrow(Left|Right)$/.test(key) && selected.kind === 'folder')
      collapse(selected, key === 'ArrowLeft');
    else listProps.onKeyDown(event);
  };

  const dropsInto = (into: string): ComponentProps<'li'> & ComponentProps<'ul'> => ({
    onDragOver: (event) => {
      event.stopPropagation();
      const isMove = dragged && parentOf(dragged.path) !== into && dragged.path !== into;
      setDropTarget(isMove ? into : undefined);
      if (isMove) event.preventDefault();
    },
    onDrop: (event) => {
      if (!dragged) return;
      event.stopPropagation();
      moveEntry(dragged.path, into).catch(report);
    },
  });

  const itemsFor = (entry: FolderEntry): ComponentProps<typeof Menu>['items'] => [
    entry.kind === 'folder' && {
      name: 'New test here…',
      icon: FilePlus,
      onSelect: () => onDialog({ kind: 'test', folder: entry.path }),
    },
    entry.kind === 'folder' && {
      name: 'New folder here…',
      icon: FolderPlus,
      onSelect: () => onDialog({ kind: 'folder', folder: entry.path }),
    },
    entry.kind !== 'config' && {
      name: 'Rename…',
      icon: Pencil,
      onSelect: () => onDialog({ kind: 'rename', entry }),
    },
    entry.kind === 'test' && {
      name: 'Duplicate…',
      icon: Copy,
      onSelect: () => onDialog({ kind: 'duplicate', entry }),
    },
    entry.kind !== 'config' && {
      name: 'Move…',
      icon: FolderInput,
      onSelect: () => onDialog({ kind: 'move', entry }),
    },
    { name: 'Delete', icon: Trash2, onSelect: () => remove(entry) },
  ];

  return (
    <ul
      className="test-tree scrolls"
      role="tree"
      aria-label="Tests"
      data-drop={dropTarget === folder}
      {...listProps}
      {...dropsInto(folder)}
      onKeyDown={onKeyDown}
    >
      {rows.map((entry, position) => {
        const isFolder = entry.kind === 'folder';
        const isCollapsed = collapsed.has(entry.shown);
        return (
          <li
            key={entry.path}
            role="treeitem"
            aria-level={depthOf(entry) + 1}
            aria-expanded={isFolder ? !isCollapsed : undefined}
            title={entry.shown}
            data-drop={dropTarget === entry.path}
            style={{ paddingLeft: 8 + depthOf(entry) * 16 }}
            draggable={entry.kind !== 'config'}
            {...itemProps(position)}
            {...dropsInto(isFolder ? entry.path : parentOf(entry.path))}
            onClick={() => {
              select(position);
              if (isFolder) collapse(entry, !isCollapsed);
            }}
            onContextMenu={(event) => {
              event.preventDefault();
              select(position);
              setHasMenu(true);
            }}
            onDragStart={() => setDragged(entry)}
            onDragEnd={() => {
              setDragged(undefined);
              setDropTarget(undefined);
            }}
          >
            {isFolder && (isCollapsed ? <ChevronRight /> : <ChevronDown />)}
            <div className="spacer">
              <p className="ellipsis">{entry.name}</p>
              {!isFolder && <EntryBadges entry={entry} />}
            </div>
            {position === at && (
              <Menu items={itemsFor(entry)} open={hasMenu} onOpenChange={setHasMenu}>
                <IconButton
                  icon={Ellipsis}
                  label="More actions"
                  onClick={(event) => event.stopPropagation()}
                />
              </Menu>
            )}
          </li>
        );
      })}
    </ul>
  );
}
