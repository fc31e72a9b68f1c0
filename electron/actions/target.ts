import { definitionOf, type DeviceAction } from '#shared/actions/catalogue';
import { destinationOf } from '#shared/actions/control-actions';
import { newError, TapwardenError } from '#shared/errors';
import { areaOf, holds, type Point } from '#shared/geometry';
import { findCurrent } from '#shared/screen/current';
import { elementAt, findByText, focusedField, takesKeys } from '#shared/screen/find';
import {
  complete,
  type Element,
  isOnlyPixels,
  readable,
  type Screen,
  screenBounds,
  shortId,
} from '#shared/screen/model';
import { select } from '#shared/screen/selector';
import { elementName } from '#shared/screen/text';
import { coverOf } from '#shared/screen/touch-point';
import { containsPhrase, quoted } from '#shared/text';

/** An action's target on one screen. For a point, `element` is the element under it. */
export interface Target {
  element?: Element;
  point?: Point;
  /** Where a dragged element is dropped. */
  destination?: Target;
  /** The package that an action on an app means. */
  app?: string;
}

/** The arguments by which an action may name its target. */
export interface Naming {
  index?: number;
  id?: string;
  text?: string;
  x?: number;
  y?: number;
}

export const namingOf = (action: DeviceAction): Naming => action as Naming;

const LOOK_AGAIN = 'Look at the screen again and choose from what it shows now.';

export function resolveTarget(action: DeviceAction, screen: Screen): Target {
  switch (action.action) {
    case 'tap':
    case 'double_tap':
    case 'right_click':
    case 'select_option':
    case 'long_press':
    case 'hover':
    case 'set_slider':
    case 'upload':
    case 'download':
      return pointedAt(action, action, screen);
    case 'drag_and_drop':
      return {
        ...pointedAt(action, action, screen),
        destination: pointedAt(action, destinationOf(action), screen),
      };
    case 'drag':
    case 'swipe':
      if (action.x1 === undefined) return {};
      return atPoint({ x: action.x1, y: action.y1 ?? 0 }, screen);
    case 'type':
    case 'clear':
    case 'select_all':
    case 'paste':
    case 'edit_text':
      return { element: fieldFor({ ...action, text: undefined }, screen) };
    case 'submit_message':
      return { element: sendButton(screen) };
    case 'composite':
      for (const part of action.steps) if ('x' in part) atPoint(part, screen);
      return {};
    case 'scroll':
      return { element: named(action, screen) ?? mainList(screen) };
    default:
      return definitionOf(action.action).risk === 'submit' ? { element: focusedOn(screen) } : {};
  }
}

function pointedAt(action: DeviceAction, naming: Naming, screen: Screen): Target {
  const element = named(naming, screen);
  return element
    ? { element: reachable(action, element, screen) }
    : atPoint({ x: naming.x ?? 0, y: naming.y ?? 0 }, screen);
}

/** The same target on a newer screen. Refuses if it is no longer current. */
export function refreshTarget(action: DeviceAction, target: Target, seen: Screen, now: Screen): Target {
  if (action.action === 'drag_and_drop') {
    // Each end is checked as a tap on it would be.
    const refreshed = (naming: Naming, end: Target): Target =>
      refreshTarget({ ...naming, action: 'tap' }, end, seen, now);
    return {
      ...refreshed(action, target),
      destination: refreshed(destinationOf(action), target.destination ?? {}),
    };
  }
  const { element, point } = target;
  const sameWindow = seen.window === now.window && seen.rotation === now.rotation;
  if (!element || (action.action === 'scroll' && (action.index ?? action.id) === undefined)) {
    if (!sameWindow) throw stale('The screen has changed since this was proposed');
    const fresh = resolveTarget(action, now);
    if (!element && fresh.element) throw stale(`It would now go to ${elementName(fresh.element)}`);
    return fresh;
  }
  const current = findCurrent(element, seen, readable(now));
  // A point or a key has no target of its own, so it must still reach the same element.
  const followsScreen = point !== undefined || definitionOf(action.action).risk === 'submit';
  if (!current || (followsScreen && resolveTarget(action, now).element !== current)) {
    throw stale(`The screen has changed, and ${elementName(element)} is not the same any more`);
  }
  return {
    element:
      point || definitionOf(action.action).targetKind !== 'pointer'
        ? current
        : reachable(action, current, now),
    point,
  };
}

export function formatTarget({ element, point, destination }: Target, screen: Screen): string {
  if (destination)
    return `${formatTarget({ element, point }, screen)} onto ${formatTarget(destination, screen)}`;
  if (!element) return point ? `${point.x},${point.y}` : 'the focused field';
  const name = elementName(element);
  const hasTwin = screen.elements.some((other) => other !== element && elementName(other) === name);
  const row =
    hasTwin && (element.label || element.icon) && element.caption
      ? ` next to ${quoted(element.caption)}`
      : '';
  return `${point ? `${point.x},${point.y} on ` : ''}${name}${row}`;
}

const stale = (why: string): TapwardenError =>
  newError.TARGET_STALE(`${why}, so the action was not taken.`, LOOK_AGAIN);

function named({ index, id, text }: Naming, screen: Screen): Element | undefined {
  if ((index ?? id ?? text) === undefined) return undefined;
  const { elements } = readable(screen);
  if (index !== undefined) {
    const element = elements[index - 1];
    const among = (other: Element): boolean => other === element || other.parent === index;
    const fitsText =
      text === undefined ||
      containsPhrase(element?.caption ?? '', text) ||
      findByText(screen, text, { among }).length > 0;
    // A model that gives an index and a label may be right about only one of them.
    if (element && !fitsText) {
      throw newError.TARGET_NOT_FOUND(
        `Element ${index} is ${elementName(element)}, not ${quoted(text)}.`,
        LOOK_AGAIN,
      );
    }
    if (element) return element;
    const message = `There is no element ${index}: this screen has ${elements.length}.`;
    throw newError.TARGET_NOT_FOUND(message, LOOK_AGAIN);
  }

  const matches = select(screen, { id, text });
  const name = text === undefined ? `the id ${quoted(id ?? '')}` : quoted(text);
  if (matches.length === 0) {
    complete(screen);
    const next = 'Scroll to it first, or use the same spelling as the screen.';
    throw newError.TARGET_NOT_FOUND(`Nothing on the screen matches ${name}.`, next);
  }
  if (matches.length > 1) {
    const indices = matches.slice(0, 10).map((match) => match.index);
    const message = `${matches.length} elements match ${name} (${indices.join(', ')}).`;
    throw newError.TARGET_AMBIGUOUS(message, 'Choose one of them by its index.');
  }
  return matches[0];
}

/** A disabled control may have a tooltip that says why. */
const reachable = ({ action }: DeviceAction, element: Element, screen: Screen): Element =>
  action === 'hover' ? element : usable(element, screen);

function usable(element: Element, screen: Screen): Element {
  const cover = coverOf(element, screen);
  if (cover) {
    const message = `${elementName(element)} cannot be touched, because ${elementName(cover)} covers it.`;
    throw newError.TARGET_COVERED(
      message,
      'Close or scroll away what covers it. If nothing does, tap it by x and y.',
    );
  }
  if (!element.state.includes('disabled') && !isBlocked(element, screen)) return element;
  const message = `The device reports ${elementName(element)} as disabled.`;
  throw newError.TARGET_DISABLED(message, 'First do what enables it, such as filling in the form.');
}

/** Compose and Flutter may wrap a disabled control in a node of the same size that still says it is clickable. */
function isBlocked({ node, bounds }: Element, { nodes }: Screen): boolean {
  const sameSize = new Set([node]);
  return nodes.some(({ parent, bounds: inner, flags }, position) => {
    if (parent === null || !sameSize.has(parent) || inner.join() !== bounds.join()) return false;
    sameSize.add(position);
    return flags.includes('disabled');
  });
}

function sendButton(screen: Screen): Element {
  const [button, ...others] = screen.elements.filter(
    ({ touchable, role, label, id }) =>
      touchable &&
      role !== 'field' &&
      (label ? /^(send|submit)\b/i.test(label) : /send|submit/i.test(shortId(id))),
  );
  if (button && others.length === 0) return usable(button, screen);
  const message = `The screen has ${button ? 'several buttons' : 'no button'} named Send or Submit.`;
  throw new TapwardenError(
    button ? 'TARGET_AMBIGUOUS' : 'TARGET_NOT_FOUND',
    message,
    'Tap the button by its label or index.',
  );
}

function atPoint(point: Point, screen: Screen): Target {
  if (screen.width > 0 && !holds(screenBounds(screen), point)) {
    const message = `${point.x},${point.y} is outside the ${screen.width}x${screen.height} screen.`;
    throw newError.TARGET_OFF_SCREEN(message, 'Give pixels of the screen as it is now rotated.');
  }
  return { point, element: elementAt(screen, point) };
}

function fieldFor(naming: Naming, screen: Screen): Element | undefined {
  const { x, y = 0 } = naming;
  const element =
    named(naming, screen) ?? (x === undefined ? focusedField(screen) : atPoint({ x, y }, screen).element);
  // A web page or a game may take text without showing a field in the tree.
  if (
    !element &&
    x === undefined &&
    (screen.keyboard.length > 0 || isOnlyPixels(screen) || takesKeys(screen))
  )
    return undefined;
  if (!element && x !== undefined)
    throw newError.NO_FIELD(
      `No field is at ${x},${y}.`,
      'Tap there first, then type without naming a field.',
    );
  if (!element) throw newError.NO_FIELD('No field has the focus.', 'Name the field by index or id.');
  const [field, ...others] = [
    element,
    ...screen.elements.filter(({ parent }) => parent === element.index),
  ].filter(({ role }) => role === 'field');
  if (field && (field === element || others.length === 0))
    return field.state.includes('focused') ? field : usable(field, screen);
  const message = `Element ${element.index}, ${elementName(element)}, is not a text field.`;
  throw newError.NO_FIELD(message, 'Name a field, or tap this first if it opens one.');
}

const focusedOn = ({ elements }: Screen): Element | undefined =>
  elements.findLast(({ state }) => state.includes('focused'));

/** The largest list; of two that are as large, such as a page inside a pager, the inner one. */
export function mainList({ elements }: Screen): Element | undefined {
  return elements
    .filter(({ scrollable }) => scrollable)
    .sort((a, b) => areaOf(b.bounds) - areaOf(a.bounds) || b.index - a.index)[0];
}
