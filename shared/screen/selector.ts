import { findById, findByText } from './find';
import { type Element, type Screen, shortId } from './model';
import { touchPoint } from './touch-point';

type ElementLocator = { id?: string; text?: string } | { x: number; y: number };

/** The elements that an id, a text, or both together name. */
export function select(screen: Screen, { id, text }: { id?: string; text?: string }): Element[] {
  const withId = id === undefined ? undefined : findById(screen, id);
  const pool = new Set(withId);
  const among = withId && ((element: Element) => pool.has(element));
  return text === undefined ? (withId ?? []) : findByText(screen, text, { among });
}

/** The steadiest way to name this element alone: its id, else a text, else both, else a point. */
export function bestSelector(element: Element, screen: Screen): ElementLocator {
  const ids = element.id ? [shortId(element.id), element.id] : [];
  // A field's value changes, so it is not a name.
  const texts = [
    ...element.texts.filter((text) => text !== element.value),
    ...(element.caption ? [element.caption] : []),
  ];
  const candidates = [
    ...ids.map((id) => ({ id })),
    ...texts.map((text) => ({ text })),
    ...ids.flatMap((id) => texts.map((text) => ({ id, text }))),
  ];
  const unique = candidates.find((candidate) => {
    const [match, ...others] = select(screen, candidate);
    return match?.index === element.index && others.length === 0;
  });
  return unique ?? touchPoint(element, screen);
}
