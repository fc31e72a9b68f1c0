import { type Bounds, encloses, heightOf } from '../geometry';
import type { Role, Screen, UiNode } from './model';

/** The package of the system's own dialogs. */
export const SYSTEM_APP = 'android';
const SYSTEM_UI = 'com.android.systemui';
const KEYBOARDS = /inputmethod|\.honeyboard$|\.swiftkey$/;
// Of the screen's longer side. Real bars take 3 to 6.5%, with the clock in their middle.
const USUAL_BAR_SHARE = 0.055;
const MAX_BAR_SHARE = 0.12;

/** Whether the node belongs to the system's bars or to a keyboard, which some trees include. */
export const isSystemUi = ({ app }: UiNode): boolean => app === SYSTEM_UI || KEYBOARDS.test(app);

/** Where the device said it was, else where the tree has it, else where it usually is. */
export function statusBarOf({ statusBar, nodes, width, height }: Screen): Bounds {
  const longer = Math.max(width, height);
  const windows = nodes.filter(({ parent, app }) => parent === null && app === SYSTEM_UI);
  // Before Android 11 the bar's window grows to contain the notifications and the lock screen.
  const known = [statusBar, ...windows.map(({ bounds }) => bounds)].find(
    (bounds) => bounds?.[1] === 0 && heightOf(bounds) <= longer * MAX_BAR_SHARE,
  );
  return known ?? [0, 0, width, Math.round(longer * USUAL_BAR_SHARE)];
}

/** The system's clock and date, which the notifications and the lock screen show outside the bar. */
export const isSystemClock = ({ app, id }: UiNode): boolean =>
  app === SYSTEM_UI && /:id\/(\w*_)?(clock|date)(_view\w*)?$/.test(id);

/** Whether the node changes by itself: the clock, the battery, the signal. */
export const showsStatus = (node: UiNode, bar: Bounds): boolean =>
  isSystemClock(node) || (node.app === SYSTEM_UI && encloses(bar, node.bounds));

export const isButtonClass = (className: string): boolean => className.endsWith('Button');

const WIDGET_CLASSES: [RegExp, Role][] = [
  [/(SeekBar|Slider|RatingBar)$/, 'slider'],
  [/(Spinner|Combobox)$/, 'dropdown'],
  [/WebView$/, 'web'],
  [/(ScrollView|ListView|RecyclerView|GridView|ViewPager2?)$/, 'list'],
  [/Image(View)?$/, 'image'],
  [/Switch|Toggle/, 'switch'],
  [/Radio/, 'radio'],
];

/** A tree has thousands of nodes and few classes. */
const knownClasses = new Map<string, Role>();

export function widgetOfClass(className: string): Role {
  if (knownClasses.size > 1000) knownClasses.clear();
  const role =
    knownClasses.get(className) ?? WIDGET_CLASSES.find(([pattern]) => pattern.test(className))?.[1] ?? 'text';
  knownClasses.set(className, role);
  return role;
}
