import type { ActionOf } from '#shared/actions/catalogue';
import { destinationOf } from '#shared/actions/control-actions';
import type { Pointer } from '#shared/actions/pointer';
import type { Selector } from '#shared/flows/selector';
import type { Line } from '#shared/flows/yaml-writer';
import { type Element, type Screen, shortId } from '#shared/screen/model';
import { select } from '#shared/screen/selector';
import { touchPoint } from '#shared/screen/touch-point';
import { asPattern } from '#shared/selectors/literals';
import { namesOf } from '#shared/selectors/selector-generator';
import { lineOf } from './recorded-actions';

type Name =
  'tap' | 'right_click' | 'hover' | 'select_option' | 'set_slider' | 'drag_and_drop' | 'upload' | 'download';
/** An action on an element, for which Maestro has no command. */
export type TargetedAction = { [Each in Name]: ActionOf<Each> }[Name];

/** An index would mean nothing on another day. The element gets a name that only it has, or else its position. */
function lastingName(given: Pointer, screen: Screen): { naming: Pointer; element?: Element } {
  const { index, x, y } = given;
  const element = index === undefined ? select(screen, given)[0] : screen.elements[index - 1];
  if (!element) return { naming: { x, y } };
  // The text of a list or a slider is its value, which may be another when the test runs.
  const node = screen.nodes[element.node];
  const showsValue = element.role === 'dropdown' || element.role === 'slider';
  const texts = namesOf(element).filter((text) => !showsValue || text !== node?.text);
  const id = element.id === '' ? undefined : shortId(element.id);
  const naming = [{ id }, ...texts.flatMap((text) => [{ text }, { id, text }])].find((each) => {
    const [first, ...others] = select(screen, each);
    return first === element && others.length === 0;
  });
  return { naming: naming ?? touchPoint(element, screen), element };
}

/** The action as a flow's line, and a selector with which the flow can scroll to its element. */
export function targetedLine(
  action: TargetedAction,
  screen: Screen,
): { line: Line; selector?: Selector; element?: Element } {
  const { naming, element } = lastingName(action, screen);
  const to = action.action === 'drag_and_drop' ? lastingName(destinationOf(action), screen).naming : {};
  const others = Object.entries(action).filter(([key]) => !/^(to_)?(index|text|id|x|y)$/.test(key));
  const names = [
    ...Object.entries(naming),
    ...Object.entries(to).map(([key, value]) => [`to_${key}`, value] as const),
  ];
  const given: (readonly [string, unknown])[] = [...names, ...others];
  const named = Object.fromEntries(given.filter(([, value]) => value !== undefined));
  const { id, text, x } = naming;
  return {
    line: {
      ...lineOf(named as TargetedAction, screen),
      comment: (x ?? to.x) === undefined ? undefined : 'FRAGILE: by pixels',
    },
    selector:
      id === undefined ? (text === undefined ? undefined : { text: asPattern(text) }) : { id: asPattern(id) },
    element,
  };
}
