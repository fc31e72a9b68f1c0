import XMLBuilder from 'fast-xml-builder';
import { type Bounds, centreOf, heightOf, holds, overlaps, widthOf } from '#shared/geometry';
import { IOS_HOME_SCREEN } from '#shared/screen/system-apps';
import { keyboardArea } from '../ui/keyboard';
import { STATUS_BAR, type View } from '../ui/view';
import { type IPhone, SCALE } from './iphone';

/** An element as XCTest reports it. */
export interface XcuiElement {
  type: string;
  /** In pixels. */
  bounds: Bounds;
  attributes: Partial<Record<string, string>>;
  children: XcuiElement[];
  view?: View;
}

const TYPES: Partial<Record<string, string>> = {
  TextView: 'StaticText',
  Button: 'Button',
  ImageButton: 'Button',
  ImageView: 'Image',
  Switch: 'Switch',
  RecyclerView: 'Table',
  LinearLayout: 'Cell',
  NumberPicker: 'PickerWheel',
};

function typeOf({ className, bounds, hint, password, look }: View): string {
  if (hint !== undefined) return password ? 'SecureTextField' : 'TextField';
  if (look?.stacked) return 'Icon';
  if (className.endsWith('ViewGroup') && bounds[1] === STATUS_BAR) return 'NavigationBar';
  return TYPES[className.replace(/.*\./, '')] ?? 'Other';
}

const firstText = ({ text, children = [] }: View): string | undefined =>
  text ?? children.map(firstText).find(Boolean);

function element(
  type: string,
  bounds: Bounds,
  attributes: XcuiElement['attributes'],
  children: XcuiElement[] = [],
): XcuiElement {
  return {
    type: `XCUIElementType${type}`,
    bounds,
    attributes: { enabled: 'true', visible: 'true', accessible: 'false', ...attributes },
    children,
  };
}

/** `row` is the title of the row that the view is in. */
function elementOf(view: View, isSeen: (bounds: Bounds) => boolean, row?: string): XcuiElement {
  const [type, { bounds, text, description, hint, checked, id = '' }] = [typeOf(view), view];
  const title = type === 'Cell' ? firstText(view) : row;
  const isValue = hint !== undefined || type === 'PickerWheel';
  const label = isValue
    ? ''
    : description === 'Navigate up'
      ? 'Back'
      : (text ?? description ?? (/Cell|Switch/.test(type) ? title : undefined));
  // Only the app's own ids are identifiers. Without one, the name is the label.
  const name = (id.startsWith('android:') ? '' : id.replace(/.*\//, '')) || label || undefined;
  const value =
    checked === undefined ? (isValue || type === 'StaticText' ? text : undefined) : String(Number(checked));
  const inside =
    view.scrollRange === undefined
      ? isSeen
      : (inner: Bounds): boolean => overlaps(inner, bounds) && isSeen(inner);
  const children = (view.children ?? []).map((child) => elementOf(child, inside, title));
  const attributes = {
    ...{ name, label, value, placeholderValue: hint },
    enabled: String(!view.disabled),
    visible: String(
      children.length > 0 ? children.some((child) => child.attributes.visible === 'true') : isSeen(bounds),
    ),
    accessible: String(children.length === 0 && type !== 'Other'),
  };
  return { ...element(type, bounds, attributes, children), view };
}

/** The application in front. What an alert or the keyboard covers is not visible, as on a real iPhone. */
export function applicationOf(phone: IPhone): XcuiElement {
  const { display, state, frontApp, showsSystemAlert } = phone;
  const [whole, keys]: [Bounds, Bounds] = [[0, 0, display.width, display.height], keyboardArea(display)];
  const [page, dialog] = [phone.pageView(), phone.hasDialog ? phone.activeWindow().view : undefined];
  const isSeen = (bounds: Bounds): boolean =>
    !dialog && heightOf(bounds) > 0 && !(state.keyboardShown && holds(keys, centreOf(bounds)));
  const windows = showsSystemAlert ? [] : [elementOf(page, isSeen)];
  if (dialog) {
    const label = firstText(dialog);
    windows.push(
      element('Alert', dialog.bounds, { name: label, label }, elementOf(dialog, () => true).children),
    );
  }
  if (state.keyboardShown) {
    const keyOf = ({ text, bounds }: View): XcuiElement =>
      element('Key', bounds, { name: text, label: text, accessible: 'true' });
    windows.push(element('Keyboard', keys, {}, phone.keyboard().children?.map(keyOf)));
  }
  const [bundleId, label] = showsSystemAlert ? [IOS_HOME_SCREEN, ' '] : [frontApp.id, frontApp.label];
  return element(
    'Application',
    whole,
    { name: label, label, bundleId, processId: String(state.pids[bundleId] ?? 1) },
    windows.map((content) => element('Window', whole, { visible: content.attributes.visible }, [content])),
  );
}

export const allOf = (root: XcuiElement): XcuiElement[] => [root, ...root.children.flatMap(allOf)];

export function rectOf(bounds: Bounds): Record<'x' | 'y' | 'width' | 'height', number> {
  const inPoints = (pixels: number): number => Math.round(pixels / SCALE);
  return {
    x: inPoints(bounds[0]),
    y: inPoints(bounds[1]),
    width: inPoints(widthOf(bounds)),
    height: inPoints(heightOf(bounds)),
  };
}

const builder = new XMLBuilder({
  preserveOrder: true,
  ignoreAttributes: false,
  attributeNamePrefix: '',
  format: true,
  suppressBooleanAttributes: false,
});

export function sourceOf(application: XcuiElement): string {
  const nodeOf = ({ type, bounds, attributes, children }: XcuiElement): object => ({
    [type]: children.map(nodeOf),
    ':@': Object.fromEntries(
      Object.entries<unknown>({ type, ...attributes, ...rectOf(bounds) }).filter(
        ([, value]) => value !== undefined,
      ),
    ),
  });
  return `<?xml version="1.0" encoding="UTF-8"?>${builder.build([{ AppiumAUT: [nodeOf(application)] }])}`;
}
