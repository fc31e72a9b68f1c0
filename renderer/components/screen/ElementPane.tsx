import { ListTree, SearchX } from 'lucide-react';
import { type JSX, type KeyboardEvent, type ReactNode, useMemo, useRef, useState } from 'react';
import { type Element, isControl, type Screen } from '#shared/screen/model';
import { IconButton } from '../../ui/Button';
import { useKey, useListSelection } from '../../ui/keys';
import { Empty, Failure } from '../../ui/messages';
import { NodeFacts } from './NodeFacts';
import type { Pointing } from './pointing';
import { type TreeRow, treeRows } from './tree-rows';

interface ElementPaneProps {
  screen?: Screen;
  pointing: Pointing;
  /** Puts the details beside the list, and not below it. */
  isWide?: boolean;
  /** Called on Enter and on a double click. */
  onActivate?: (element: Element) => void;
  /** What can be done with the selected element. */
  children?: ReactNode;
}

export function ElementPane({
  screen,
  pointing,
  isWide,
  onActivate,
  children,
}: ElementPaneProps): JSX.Element {
  const [full, setFull] = useState(false);
  const [search, setSearch] = useState('');
  const searchBox = useRef<HTMLInputElement>(null);
  const tree = useRef<HTMLUListElement>(null);
  const rows = useMemo(() => (screen ? treeRows(screen, full, search) : []), [screen, full, search]);
  const { hoveredNode, selectedNode, selected, hover, select } = pointing;
  const at = rows.findIndex(({ node }) => node === selectedNode);
  const { listProps, itemProps } = useListSelection(rows.length, at < 0 ? undefined : at, (position) =>
    select(rows[position]?.node),
  );
  useKey('e', () => searchBox.current?.select());

  const onSearchKey = (event: KeyboardEvent): void => {
    if (event.key === 'Escape') setSearch('');
    else if (event.key === 'Enter' || event.key === 'ArrowDown') select(rows[0]?.node);
    else return;
    event.preventDefault();
    tree.current?.focus();
  };

  return (
    <section className={isWide ? 'pane wide-elements' : 'pane'} aria-label="Elements">
      <header>
        <h2>{full ? 'Nodes' : 'Elements'}</h2>
        {screen && <span className="badge neutral">{rows.length}</span>}
        <input
          ref={searchBox}
          className="tree-search"
          aria-label="Search the elements"
          aria-keyshortcuts="E"
          placeholder="Text, id or index (E)"
          value={search}
          onChange={(event) => setSearch(event.target.value)}
          onKeyDown={onSearchKey}
        />
        <IconButton
          icon={ListTree}
          label="Show every node"
          aria-pressed={full}
          onClick={() => setFull(!full)}
        />
      </header>
      {screen?.unreadable ? (
        <Failure problem={screen.unreadable} />
      ) : rows.length > 0 ? (
        <ul
          ref={tree}
          className="tree scrolls"
          role="tree"
          aria-label="Elements on the screen"
          {...listProps}
          onKeyDown={(event) => {
            if (event.key === 'Enter' && selected && at >= 0 && !event.repeat) onActivate?.(selected);
            else listProps.onKeyDown(event);
          }}
        >
          {rows.map((row, position) => (
            <li
              key={position}
              role="treeitem"
              aria-level={row.depth + 1}
              data-hovered={row.node === hoveredNode}
              style={{ paddingLeft: 8 + Math.min(row.depth * (full ? 7 : 14), 112) }}
              onMouseEnter={() => hover(row.node)}
              onMouseLeave={() => hover()}
              onDoubleClick={() => row.element && onActivate?.(row.element)}
              {...itemProps(position)}
            >
              <RowContent row={row} />
            </li>
          ))}
        </ul>
      ) : screen && search ? (
        <Empty icon={SearchX} title="Nothing on this screen matches" />
      ) : (
        <Empty icon={ListTree} title={screen ? 'This screen exposes no elements' : 'No screen yet'} />
      )}
      {screen && selectedNode && (
        <div className="details">
          {children}
          <NodeFacts node={selectedNode} element={selected} screen={screen} />
        </div>
      )}
    </section>
  );
}

function RowContent({ row: { element, kind, text } }: { row: TreeRow }): JSX.Element {
  return (
    <>
      <span className={element ? `index ${isControl(element) ? 'active' : 'neutral'}` : 'index'}>
        {element?.index}
      </span>
      <span className="role">{kind}</span>
      <span className={`ellipsis ${element?.label ? '' : 'muted'}`}>{text}</span>
      {element?.state.map((state) => (
        <span key={state} className={`badge ${state === 'on' ? 'good' : 'neutral'}`}>
          {state}
        </span>
      ))}
    </>
  );
}
