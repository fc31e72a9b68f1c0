import { findById, findByText } from './find';
import type { Element, Screen } from './model';

/** The elements that an id, a text, or both together name. */
export function select(screen: Screen, { id, text }: { id?: string; text?: string }): Element[] {
  const withId = id === undefined ? undefined : findById(screen, id);
  const pool = new Set(withId);
  const among = withId && ((element: Element) => pool.has(element));
  return text === undefined ? (withId ?? []) : findByText(screen, text, { among });
}
