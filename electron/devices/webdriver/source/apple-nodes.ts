import { areaOf } from '#shared/geometry';
import { type NodeFlag, nodeFlags, type Role, type UiNode } from '#shared/screen/model';
import { boundsOf, type XmlElement } from './xml';

const ofTypes = (names: string): Set<string> => new Set(names.split(' '));

const FIELDS = ofTypes('TextField SecureTextField SearchField TextView ComboBox');
const TOGGLES = ofTypes('Switch Toggle CheckBox RadioButton');
const BUTTONS = ofTypes(
  'Button Link Cell Icon Key Tab MenuItem MenuBarItem MenuButton ToolbarButton DisclosureTriangle DockItem TableRow OutlineRow IncrementArrow DecrementArrow',
);
const LISTS = ofTypes('ScrollView Table CollectionView Outline');
/** Their names are for VoiceOver, and are not drawn. */
const CONTAINERS = ofTypes(
  'Application Window NavigationBar TabBar Toolbar Alert Sheet Dialog Menu MenuBar Group SegmentedControl Picker DatePicker WebView',
);
const WIDGETS: Partial<Record<string, Role>> = {
  Button: 'button',
  Switch: 'switch',
  Toggle: 'switch',
  RadioButton: 'radio',
  Slider: 'slider',
  PickerWheel: 'dropdown',
  PopUpButton: 'dropdown',
  Image: 'image',
  WebView: 'web',
};
const BULLETS = /^[•●\uf79a]+.?$/u;

export const typeOf = ({ tag }: XmlElement): string => tag.replace('XCUIElementType', '');

/** macOS has a title, and iOS a label. */
export const labelOf = ({ attributes: { title, label } }: XmlElement): string => title || label || '';

export const scrolls = (element: XmlElement): boolean => LISTS.has(typeOf(element));

export const hasInside = (element: XmlElement, fits: (inner: XmlElement) => boolean): boolean =>
  element.children.some((child) => fits(child) || hasInside(child, fits));

export const isToggle = (element: XmlElement): boolean => TOGGLES.has(typeOf(element));

/** What is known from the elements around one. */
export interface Surroundings {
  /** The nearest control that contains it, with its text. */
  control?: { element: XmlElement; text: string };
  isInAlert?: boolean;
  isInWebView?: boolean;
}

export type Described = Pick<
  UiNode,
  'className' | 'role' | 'id' | 'text' | 'description' | 'hint' | 'flags' | 'states'
>;

/** WebKit labels a link that has a picture and a caption with both, which are often equal. */
function withoutRepeat(label: string, element: XmlElement): string {
  const half = label.slice(0, (label.length - 1) / 2);
  return label === `${half} ${half}` && hasInside(element, (inner) => labelOf(inner) === half) ? half : label;
}

/** An empty field reports its placeholder as its value. Older drivers do not say what the placeholder is. */
function fieldTexts(element: XmlElement): Pick<Described, 'text' | 'description' | 'hint'> {
  const { value = '', placeholderValue } = element.attributes;
  const isPlaceholder =
    typeOf(element) === 'SecureTextField' ? !BULLETS.test(value) : value === placeholderValue;
  const hint = placeholderValue ?? (isPlaceholder ? value : '');
  return { text: isPlaceholder ? hint : value, description: labelOf(element), hint };
}

function textsOf(element: XmlElement, isControl: boolean): Pick<Described, 'text' | 'description'> {
  const [type, label] = [typeOf(element), labelOf(element)];
  const { name = '', value = '', accessible } = element.attributes;
  const isWrapper =
    type === 'Other' && accessible !== 'true' && hasInside(element, (inner) => labelOf(inner) !== '');
  if (CONTAINERS.has(type) || scrolls(element) || isWrapper) return { text: '', description: '' };
  if (type === 'StaticText' || type === 'TextView')
    return { text: value || label || name, description: value && label !== value ? label : '' };
  if (type === 'Image') return { text: '', description: label };
  // A row with a switch has only what the switch and its title say again.
  if (type === 'Cell' && !isControl) return { text: '', description: '' };
  if (['PickerWheel', 'PopUpButton', 'Slider'].includes(type)) return { text: value, description: label };
  const isState = isToggle(element) || type === 'DisclosureTriangle' || (type === 'Button' && value === '1');
  return { text: withoutRepeat(label, element), description: isState || value === label ? '' : value };
}

function isControlIn(element: XmlElement, { control }: Surroundings): boolean {
  const [type, label] = [typeOf(element), labelOf(element)];
  // A tap on such a row does not change its switch.
  if (type === 'Cell' && hasInside(element, isToggle)) return false;
  const isSameAgain =
    control !== undefined &&
    typeOf(control.element) === type &&
    (type === 'Link' ||
      (['', labelOf(control.element)].includes(label) &&
        areaOf(boundsOf(element)) >= areaOf(boundsOf(control.element)) * 0.9));
  if (isSameAgain) return false;
  if (type !== 'Other') return BUTTONS.has(type) || isToggle(element) || WIDGETS[type] === 'dropdown';
  // React Native and custom views report a touchable view with no role in this way.
  const { accessible, traits = '' } = element.attributes;
  return accessible === 'true' && label !== '' && !/Header|StaticText|Image/.test(traits);
}

/** One element of XCTest, on iOS or macOS, in the words of Tapwarden's tree. */
export function describe(element: XmlElement, around: Surroundings): Described {
  const [type, label] = [typeOf(element), labelOf(element)];
  const {
    name = '',
    identifier,
    value,
    placeholderValue,
    enabled,
    selected,
    traits = '',
  } = element.attributes;
  const isProse =
    type === 'TextView' &&
    (around.control !== undefined || hasInside(element, (inner) => typeOf(inner) === 'Link'));
  const isField = FIELDS.has(type) && !isProse;
  const isControl = isField || isControlIn(element, around);
  const texts = isField ? fieldTexts(element) : { ...textsOf(element, isControl), hint: '' };
  const outerText = around.control?.text ?? '';
  // The icon of a control that has a text adds only the name of a symbol.
  if (!isControl && outerText !== '' && type === 'Image') texts.description = '';
  else if (!isControl && type === 'Link' && around.control) texts.text = '';
  const isWeb = type === 'WebView' && !around.isInWebView;
  const has: Partial<Record<NodeFlag, boolean>> = {
    clickable: isControl,
    checkable: isToggle(element),
    checked: isToggle(element) && (value === '1' || value === 'true'),
    scrollable: isWeb || (scrolls(element) && !around.isInAlert),
    editable: isField,
    disabled: enabled === 'false' && isControl,
    selected: selected === 'true' || /\bSelected\b/.test(traits) || (type === 'Button' && value === '1'),
    password: type === 'SecureTextField',
  };
  return {
    className: type,
    role:
      type === 'WebView' && !isWeb
        ? 'text'
        : ((isControl || type !== 'Button' ? WIDGETS[type] : undefined) ?? 'text'),
    // Without an identifier, the name only repeats the label.
    id: identifier ?? ([label, placeholderValue, texts.text].includes(name) ? '' : name),
    ...texts,
    ...(type === 'DisclosureTriangle' &&
      value !== undefined && { states: [/^(1|true)$/.test(value) ? 'expanded' : 'collapsed'] }),
    ...(type === 'MenuButton' && { states: ['has-popup'] }),
    flags: nodeFlags.filter((flag) => has[flag]),
  };
}
