import { ListTree } from 'lucide-react';
import type { JSX, ReactNode } from 'react';
import { ancestorsOf, type Element, isControl, type Screen, shortId } from '../../shared/screen/model';
import { useListSelection } from '../ui/keys';
import { Empty, Failure } from '../ui/messages';
import type { Pointing } from './pointing';

interface ElementPaneProps {
  screen?: Screen;
  pointing: Pointing;
  /** Called on Enter and on a double click. */
  onActivate?: (element: Element) => void;
  /** What can be done with the selected element. */
  children?: ReactNode;
}

export function ElementPane({ screen, pointing, onActivate, children }: ElementPaneProps): JSX.Element {
  return (
    <section className="pane" aria-label="Elements">
      <header>
        <h2>Elements</h2>
        {screen && <span className="badge neutral">{screen.elements.length}</span>}
        <span className="spacer" />
        <code className="muted ellipsis">{screen?.app}</code>
      </header>
      {screen?.unreadable ? (
        <Failure problem={screen.unreadable} />
      ) : screen?.elements.length ? (
        <Tree screen={screen} pointing={pointing} onActivate={onActivate} />
      ) : (
        <Empty icon={ListTree} title={screen ? 'This screen exposes no elements' : 'No screen yet'} />
      )}
      {screen && pointing.selected && (
        <div className="details">
          <Facts element={pointing.selected} screen={screen} />
          {children}
        </div>
      )}
    </section>
  );
}

function Tree({ screen, pointing, onActivate }: ElementPaneProps & { screen: Screen }): JSX.Element {
  const { elements } = screen;
  const { hovered, selected, hover, select } = pointing;
  const { listProps, itemProps } = useListSelection(
    elements.length,
    selected && selected.index - 1,
    (position) => select(elements[position]),
  );
  return (
    <ul
      className="tree scrolls"
      role="tree"
      aria-label="Elements on the screen"
      {...listProps}
      onKeyDown={(event) => {
        if (event.key === 'Enter' && selected && !event.repeat) onActivate?.(selected);
        else listProps.onKeyDown(event);
      }}
    >
      {elements.map((element, position) => {
        const depth = ancestorsOf(element, screen).length;
        return (
          <li
            key={element.index}
            role="treeitem"
            aria-level={depth + 1}
            data-hovered={element === hovered}
            style={{ paddingLeft: 8 + Math.min(depth, 6) * 14 }}
            onMouseEnter={() => hover(element)}
            onMouseLeave={() => hover()}
            onDoubleClick={() => onActivate?.(element)}
            {...itemProps(position)}
          >
            <span className={`index ${isControl(element) ? 'active' : 'neutral'}`}>{element.index}</span>
            <span className="role">{element.role}</span>
            <span className={`ellipsis ${element.label ? '' : 'muted'}`}>
              {element.label || (element.caption ?? shortId(element.id))}
            </span>
            {element.state.map((state) => (
              <span key={state} className={`badge ${state === 'on' ? 'good' : 'neutral'}`}>
                {state}
              </span>
            ))}
          </li>
        );
      })}
    </ul>
  );
}

function Facts({ element, screen }: { element: Element; screen: Screen }): JSX.Element {
  const facts = {
    Label: element.label,
    Near: element.caption,
    Id: element.id,
    Class: screen.nodes[element.node]?.className,
    Bounds: element.bounds.join(', '),
  };
  return (
    <dl aria-label={`Element ${element.index}`}>
      {Object.entries(facts).map(
        ([name, value]) =>
          value && (
            <div key={name}>
              <dt>{name}</dt>
              <dd>{value}</dd>
            </div>
          ),
      )}
    </dl>
  );
}
