import type { JSX } from 'react';
import type { Element, Screen, UiNode } from '#shared/screen/model';
import { bestSelector } from '#shared/screen/selector';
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
    Id: node.id,
    Class: node.className,
    Package: node.app,
    Bounds: node.bounds.join(', '),
    Flags: node.flags.join(', '),
  };
  return (
    <>
      {element && <SelectorRow selector={JSON.stringify(bestSelector(element, screen))} />}
      <Facts facts={facts} className={undefined} aria-label="Attributes" />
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
