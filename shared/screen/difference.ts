import { align } from '../align';
import { quoted } from '../text';
import { showsStatus, statusBarOf } from './android';
import { type Element, type Screen, shortId } from './model';

export type ElementChange =
  | { kind: 'added'; after: Element }
  | { kind: 'removed'; before: Element }
  | { kind: 'changed'; before: Element; after: Element };

/** A field's value is not part of its identity. */
const identityOf = ({ role, id, label, caption }: Element): string =>
  JSON.stringify([role, id, role === 'field' ? caption : label || caption]);

/** What stays when an element is given another label. */
const slotOf = ({ role, id, bounds: [left, top] }: Element): string => `${role} ${id || [left, top].join()}`;

const lastingState = ({ state }: Element): string[] => state.filter((flag) => flag !== 'focused');

const contentOf = (element: Element): string => JSON.stringify([element.label, lastingState(element)]);

function ownElements(screen: Screen): Element[] {
  const bar = statusBarOf(screen);
  return screen.elements.filter((element) => {
    const node = screen.nodes[element.node];
    return !node || !showsStatus(node, bar);
  });
}

/** What differs between the elements of two screens, in their order. Place, focus and the status bar do not count. */
export function elementChanges(earlier: Screen, later: Screen): ElementChange[] {
  const keys = earlier.app === later.app ? [identityOf, slotOf] : [identityOf];
  return align(ownElements(earlier), ownElements(later), keys).flatMap(([before, after]): ElementChange[] => {
    if (!before) return [{ kind: 'added', after }];
    if (!after) return [{ kind: 'removed', before }];
    return contentOf(before) === contentOf(after) ? [] : [{ kind: 'changed', before, after }];
  });
}

/** An element as a list of changes names it: what it says, and its state. */
export function formatElement(element: Element): string {
  const { role, label, caption, id } = element;
  const name = label ? quoted(label) : caption ? `near ${quoted(caption)}` : id && `#${shortId(id)}`;
  return [role, name, ...lastingState(element)].filter(Boolean).join(' ');
}

export function formatElementChange(change: ElementChange): string {
  if (change.kind === 'added') return `+ ${formatElement(change.after)}`;
  if (change.kind === 'removed') return `- ${formatElement(change.before)}`;
  return `~ ${formatElement(change.before)} → ${formatElement(change.after)}`;
}
