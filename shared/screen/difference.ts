import { diffArrays } from 'diff';
import { quoted } from '../words';
import { type Element, type Screen, shortId } from './model';

export type ElementChange =
  | { kind: 'added'; after: Element }
  | { kind: 'removed'; before: Element }
  | { kind: 'changed'; before: Element; after: Element };

// Past this many differences two screens are other pages, and pairing their elements would only take long.
const MOST_EDITS = 600;

/** A field is the same field whatever it holds. */
const identityOf = ({ role, id, label, caption }: Element): string =>
  JSON.stringify([role, id, role === 'field' ? caption : label || caption]);

const contentOf = ({ label, state }: Element): string =>
  JSON.stringify([label, state.filter((flag) => flag !== 'focused')]);

/** What differs between the elements of two screens, in their order. Place and focus do not count. */
export function elementChanges({ elements: earlier }: Screen, { elements: later }: Screen): ElementChange[] {
  const parts = diffArrays(earlier.map(identityOf), later.map(identityOf), { maxEditLength: MOST_EDITS }) ?? [
    { removed: true, added: false, count: earlier.length },
    { removed: false, added: true, count: later.length },
  ];
  const [befores, afters] = [[...earlier], [...later]];
  const changes: ElementChange[] = [];
  let gone: Element[] = [];
  const giveUp = (): void =>
    void changes.push(...gone.splice(0).map((before) => ({ kind: 'removed', before }) as const));

  for (const { added, removed, count } of parts) {
    if (removed) gone = befores.splice(0, count);
    else if (added) {
      for (const after of afters.splice(0, count)) {
        const at = gone.findIndex((before) => isRelabelled(before, after));
        const [before] = at < 0 ? [] : gone.splice(at, 1);
        changes.push(before ? { kind: 'changed', before, after } : { kind: 'added', after });
      }
    } else {
      giveUp();
      const kept = befores.splice(0, count);
      afters.splice(0, count).forEach((after, at) => {
        const before = kept[at];
        if (before && contentOf(before) !== contentOf(after))
          changes.push({ kind: 'changed', before, after });
      });
    }
  }
  giveUp();
  return changes;
}

const isRelabelled = (before: Element, after: Element): boolean =>
  before.role === after.role &&
  before.id === after.id &&
  (before.id !== '' || (before.bounds[0] === after.bounds[0] && before.bounds[1] === after.bounds[1]));

/** An element as a list of changes names it: what it says, and its state. */
export function elementInWords({ role, label, caption, id, state }: Element): string {
  const name = label ? quoted(label) : caption ? `near ${quoted(caption)}` : id && `#${shortId(id)}`;
  return [role, name, ...state.filter((flag) => flag !== 'focused')].filter(Boolean).join(' ');
}
