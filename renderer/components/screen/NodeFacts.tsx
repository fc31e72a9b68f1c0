import { type JSX, useMemo } from 'react';
import { compact, inlineYaml } from '#shared/flows/yaml-writer';
import type { Element, Screen, UiNode } from '#shared/screen/model';
import { pointOf, selectorsFor } from '#shared/selectors/selector-generator';
import { CopyButton } from '../../ui/CopyButton';
import { Facts } from '../../ui/Facts';

interface NodeFactsProps {
  node: UiNode;
  element?: Element;
  screen: Screen;
}

export function NodeFacts({ node, element, screen }: NodeFactsProps): JSX.Element {
  const facts = {
    Label: element?.label === node.text ? undefined : element?.label,
    Text: node.text,
    Desc: node.description,
    Hint: node.hint,
    Near: element?.caption,
    Icon: node.icon,
    Id: node.id,
    Class: node.className,
    Package: node.app,
    Bounds: node.bounds.join(', '),
    Flags: [...node.flags, ...(node.states ?? [])].join(', '),
  };
  return (
    <>
      {element && <Selectors element={element} screen={screen} />}
      <Facts facts={facts} className={undefined} aria-label="Attributes" />
    </>
  );
}

/** As a flow writes them after `tapOn:`, the most stable first. */
function Selectors({ element, screen }: { element: Element; screen: Screen }): JSX.Element {
  const [best = '', ...others] = useMemo(() => {
    const selectors = selectorsFor(element, screen).map(compact);
    return (selectors.length > 0 ? selectors : [{ point: pointOf(element, screen) }]).map(inlineYaml);
  }, [element, screen]);
  return (
    <>
      <SelectorRow selector={best} />
      {others.length > 0 && (
        <details className="other-selectors">
          <summary className="muted">Other selectors</summary>
          {others.map((selector) => (
            <SelectorRow key={selector} selector={selector} />
          ))}
        </details>
      )}
    </>
  );
}

function SelectorRow({ selector }: { selector: string }): JSX.Element {
  return (
    <div className="selector row">
      <code className="spacer">{selector}</code>
      <CopyButton text={selector} label="Copy the selector" />
    </div>
  );
}
