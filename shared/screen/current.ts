import { ancestorsOf, type Element, type Screen } from './model';

const TIME = /\d+(:\d\d)+(\.\d+)?/g;

/** Focus is left out: it moves by itself, and does not change what a touch does. */
function signatureOf({ role, id, label, icon, state }: Element): string {
  return JSON.stringify([role, id, label, icon, state.filter((flag) => flag !== 'focused')]);
}

/**
 * The element of `now` that is the one seen earlier, or undefined if that one is no longer current.
 * It may have moved, and anything else on the screen may have changed.
 */
export function findCurrent(element: Element, seen: Screen, now: Screen): Element | undefined {
  if (seen.window !== now.window || seen.app !== now.app) return undefined;
  const signature = signatureOf(element);
  let [before, after] = [seen, now].map(({ elements }) =>
    elements.filter((other) => signatureOf(other) === signature),
  ) as [Element[], Element[]];

  // Lists repeat their controls, so there the row is part of the identity.
  const repeats = before.length > 1 || after.length > 1;
  if (repeats || ancestorsOf(element, seen).some(({ scrollable }) => scrollable)) {
    // Beside a single control, a time is a running clock. Among equal controls it names the row, as in a list of alarms.
    const rowOf = ({ caption }: Element): string | undefined =>
      repeats ? caption : caption?.replace(TIME, '');
    before = before.filter((other) => rowOf(other) === rowOf(element));
    after = after.filter((other) => rowOf(other) === rowOf(element));
  }
  if (before.length === 1 && after.length === 1) return after[0];
  // Only their positions distinguish these, so none of them may have moved.
  const places = (twins: Element[]): string => twins.map(({ bounds }) => bounds.join()).join(' ');
  if (places(before) !== places(after)) return undefined;
  return after[before.findIndex(({ index }) => index === element.index)];
}

/** Equal for the same page in the same state, ignoring clocks and the values of fields. */
export function pageKey({ app, elements }: Screen): string {
  return JSON.stringify([
    app,
    elements.map(({ role, id, label, state }) =>
      role === 'field' ? id : [label.replace(TIME, ''), state.filter((flag) => flag !== 'focused')],
    ),
  ]);
}

/** Equal for two screens that a person would call the same. */
export function fingerprint({ window, keyboard, elements }: Screen): string {
  return JSON.stringify([
    window,
    keyboard,
    elements.map(({ label, state, bounds }) => [label, state, bounds]),
  ]);
}
