import { appElements, shapeOf } from '#shared/explore/structure';
import { linkOf } from '#shared/screen/links';
import { isControl, isToggle, type Element, type Screen } from '#shared/screen/model';
import { isButton } from '#shared/screen/node-traits';
import { elementName } from '#shared/screen/text';
import { coverOf } from '#shared/screen/touch-point';
import { namesOf } from '#shared/selectors/selector-generator';
import { comparable, shorten } from '#shared/text';

/** A huge page must not make choosing slow. */
const MAX_CONTROLS = 150;

export interface Control {
  /** The same on every visit, and unique on its screen. */
  key: string;
  /** The key without the position among equal controls. */
  family: string;
  /** Equal for the rows of one list. */
  group: string;
  name: string;
  element: Element;
  isButton: boolean;
  isDisabled: boolean;
  /** Set for a toggle, and for a row that has one. */
  isOn?: boolean;
  /** Where a link of a page leads. */
  link?: URL;
}

/** A counter that has left zero may lead somewhere else, as a cart does. Other numbers make no difference. */
const normalised = (label: string): string =>
  shorten(
    comparable(label)
      .replace(/\d+(:\d\d)+/g, '#')
      .replace(/\d[\d.,]*/g, (number) => (number === '0' ? '0' : '#')),
    50,
  );

/** A field and a drop-down list show their value, which is not their name. */
function nameOf(element: Element, { nodes }: Screen, isCommon: (text: string) => boolean): string {
  const { role, id, texts, caption = '' } = element;
  if (role === 'dropdown') return id ? '' : (nodes[element.node]?.description ?? '');
  if (role === 'field') return id ? '' : (namesOf(element)[0] ?? caption);
  // Each row of a list may begin with the same words, such as the description of its icon.
  return texts.find((text) => !isCommon(text)) ?? texts[0] ?? caption;
}

export function controlsOf(screen: Screen): Control[] {
  const elements = appElements(screen);
  const toggles = new Map(elements.filter(isToggle).map((toggle) => [toggle.parent, toggle]));
  // The row around such a toggle takes its taps.
  const onlyShowsState = ({ touchable, parent }: Element): boolean =>
    !touchable && screen.elements[(parent ?? 0) - 1]?.touchable === true;
  const marked = elements.filter(
    (element) => isControl(element) && !element.scrollable && !onlyShowsState(element),
  );
  // Some toolkits mark nothing as a control, although their texts take taps.
  const usable =
    marked.length > 0 || screen.url !== undefined ? marked : elements.filter(({ label }) => label !== '');
  const [repeats, uses] = [new Map<string, number>(), new Map<string, number>()];
  for (const text of usable.flatMap(({ texts }) => texts)) uses.set(text, (uses.get(text) ?? 0) + 1);
  const isCommon = (text: string): boolean => (uses.get(text) ?? 0) > 1;
  return usable
    .slice(0, MAX_CONTROLS)
    .filter((element) => !coverOf(element, screen))
    .map((element) => {
      const [shape, node] = [shapeOf(element, screen), screen.nodes[element.node]];
      const family = `${shape} ${normalised(nameOf(element, screen, isCommon))}`;
      const position = repeats.get(family) ?? 0;
      repeats.set(family, position + 1);
      const inner = toggles.get(element.index);
      const toggle = isToggle(element) ? element : inner && !inner.touchable ? inner : undefined;
      return {
        key: `${family} ${position}`,
        family,
        group: `${shape} ${element.bounds[0]}`,
        name: elementName(element),
        element,
        isButton: node !== undefined && isButton(node) && !toggle,
        isDisabled: element.state.includes('disabled'),
        isOn: toggle?.state.includes('on'),
        link: linkOf(node),
      };
    });
}

/** Among equal controls, the label says more than the position, which scrolling changes. */
export function findControl(controls: Control[], { key, family, label }: ControlRef): Control | undefined {
  const equal = controls.filter((control) => control.family === family);
  const named = equal.filter(({ element }) => element.label === label);
  return (
    named.find((control) => control.key === key) ?? named[0] ?? equal.find((control) => control.key === key)
  );
}

/** What is kept of a control, without its screen. */
export type ControlRef = Pick<Control, 'key' | 'family' | 'name'> & { label: string };

export const refOf = ({ key, family, name, element }: Control): ControlRef => ({
  key,
  family,
  name,
  label: element.label,
});
