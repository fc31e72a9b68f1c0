import { z } from 'zod';
import { errorInfoSchema, newError, TapwardenError } from '../errors';
import { type Bounds, boundsSchema, holds, type Point } from '../geometry';
import { bytesSchema } from '../streams';

export const nodeFlags = [
  'clickable',
  'long-clickable',
  'checkable',
  'checked',
  'scrollable',
  'editable',
  'disabled',
  'focusable',
  'focused',
  'selected',
  'password',
] as const;
export type NodeFlag = (typeof nodeFlags)[number];

/** What only some kinds of device report. */
const nodeStateSchema = z.enum(['expanded', 'collapsed', 'has-popup', 'read-only', 'current']);
export type NodeState = z.infer<typeof nodeStateSchema>;

/** The limits of a slider or of a field for numbers, and a slider's value. */
const rangeSchema = z.object({
  min: z.number().optional(),
  max: z.number().optional(),
  now: z.number().optional(),
});
export type Range = z.infer<typeof rangeSchema>;

const roleSchema = z.enum([
  'button',
  'field',
  'switch',
  'checkbox',
  'radio',
  'slider',
  'dropdown',
  'list',
  'web',
  'image',
  'text',
]);
export type Role = z.infer<typeof roleSchema>;

/** One node of the device's tree. Nodes are kept as a flat list in document order. */
const nodeSchema = z.object({
  /** Position of the parent in the list. */
  parent: z.number().nullable(),
  className: z.string(),
  /** The kind of widget. Android's trees have none, and give it by the class name. */
  role: roleSchema.optional(),
  id: z.string(),
  app: z.string(),
  text: z.string(),
  description: z.string(),
  hint: z.string(),
  bounds: boundsSchema,
  flags: z.array(z.enum(nodeFlags)),
  states: z.array(nodeStateSchema).optional(),
  range: rangeSchema.optional(),
  /** What a page's code calls a control that has no text. It is not drawn, so no selector matches it. */
  icon: z.string().optional(),
  /** Its place in a table. `row` only tells the rows apart. */
  cell: z.object({ row: z.number(), column: z.number() }).optional(),
  /** In a browser, the position of the node whose text names this control's row. */
  rowLabel: z.number().optional(),
  /** Among siblings, the higher is drawn on top. Older devices do not report it. */
  layer: z.number().optional(),
  /** A browser's own id for it, valid while the page lasts. */
  ref: z.number().optional(),
  /** Those of a flow's CSS selectors that match it. */
  css: z.array(z.string()).optional(),
});
export type UiNode = z.infer<typeof nodeSchema>;

/** A node that the device's own tree lacks. What is not given is empty. */
export const plainNode = (given: Pick<UiNode, 'className' | 'app' | 'bounds'> & Partial<UiNode>): UiNode => ({
  parent: null,
  id: '',
  text: '',
  description: '',
  hint: '',
  flags: [],
  ...given,
});

const stateSchema = z.enum([
  'on',
  'off',
  'disabled',
  'focused',
  'selected',
  'password',
  ...nodeStateSchema.options,
]);
export type ElementState = z.infer<typeof stateSchema>;

const elementSchema = z.object({
  /** Counts from 1, and is valid for this screen alone. */
  index: z.number(),
  role: roleSchema,
  /** All of `texts`, whole, in one string. */
  label: z.string(),
  /** Its own text and description, then the texts folded into it. */
  texts: z.array(z.string()),
  /** A field's value, or that of a slider with a range. */
  value: z.string().optional(),
  /** A text beside a control that says what it is for: a switch's row, a field's heading. */
  caption: z.string().optional(),
  icon: z.string().optional(),
  range: rangeSchema.optional(),
  id: z.string(),
  state: z.array(stateSchema),
  bounds: boundsSchema,
  /** Whether it takes touches itself. */
  touchable: z.boolean(),
  scrollable: z.boolean(),
  /** Index of the element that contains it. */
  parent: z.number().nullable(),
  /** Position of its node in `nodes`. */
  node: z.number(),
});
export type Element = z.infer<typeof elementSchema>;

export const screenSchema = z.object({
  app: z.string(),
  url: z.string().optional(),
  /** Distinguishes windows, such as a dialog from the page behind it. */
  window: z.string(),
  width: z.number(),
  height: z.number(),
  /** Pixels in a point of iOS or macOS, or in a CSS pixel. A flow's positions and sizes are in those units. */
  scale: z.number().optional(),
  /** Quarter turns. */
  rotation: z.number(),
  /** What the soft keyboard covers; empty while it is hidden. */
  keyboard: z.array(boundsSchema),
  /** Of no size while it is hidden. Missing if the device did not report it. */
  statusBar: boundsSchema.optional(),
  elements: z.array(elementSchema),
  nodes: z.array(nodeSchema),
  /** Why there is no tree. Keys and points still work on such a screen. */
  unreadable: errorInfoSchema.optional(),
  /** Set if the tree lacks a part of the screen, so that it cannot prove that something is absent. */
  truncated: z.boolean().optional(),
  /** Set if a toast is showing whose text the device does not give. */
  unreadToast: z.boolean().optional(),
  /** Set if it is the lock screen. */
  locked: z.boolean().optional(),
  /** Whether the window blocks screenshots. */
  secure: z.boolean().optional(),
  /** Set when the screenshot has changed and the tree has not, so that the tree may be an old one. */
  doubtful: z.boolean().optional(),
});
export type Screen = z.infer<typeof screenSchema>;

/** A screen with its PNG, which is missing when the device would not give one. */
export const frameSchema = z.object({
  screen: screenSchema,
  image: bytesSchema.optional(),
});
export type Frame = z.infer<typeof frameSchema>;

export const screenBounds = ({ width, height }: Pick<Screen, 'width' | 'height'>): Bounds => [
  0,
  0,
  width,
  height,
];

export const keyboardCovers = ({ keyboard }: Screen, point: Point): boolean =>
  keyboard.some((area) => holds(area, point));

/** For whatever needs a tree: throws the reason if the screen has none. */
export function readable(screen: Screen): Screen {
  if (screen.unreadable) throw TapwardenError.fromProblem(screen.unreadable);
  return screen;
}

export const deviceLocked = (): TapwardenError =>
  newError.DEVICE_LOCKED('The phone is locked.', 'Unlock it manually, or begin with the unlock action.');

/** Whether something that is not in the tree is not in the app either. */
export const provesAbsence = ({ unreadable, truncated, locked }: Screen): boolean =>
  !unreadable && !truncated && !locked;

/** For whatever concludes that something is absent: throws the reason if the screen cannot prove that. */
export function complete(screen: Screen): Screen {
  if (screen.locked) throw deviceLocked();
  if (!readable(screen).truncated) return screen;
  throw newError.UI_TRUNCATED(
    "The phone gave only a part of the screen's tree, which cannot show that something is absent.",
    'Go to a page with fewer elements, or turn the snapshot helper off in Settings.',
  );
}

/** A node for selectors alone, whose text an element already has. */
export const FRAGMENT_CLASS = 'Fragment';
export const TOAST_CLASS = 'android.widget.Toast';

export const showsNoText = ({ elements }: Screen): boolean => elements.every(({ label }) => label === '');

/** Why a negative assertion cannot pass on a screen whose tree is whole. */
export function doubtAboutAbsence(screen: Screen): TapwardenError | undefined {
  if (screen.unreadToast)
    return newError.UI_TOAST_UNREAD(
      'A toast is showing, and the phone does not report its text. It may be the text that must be absent.',
      'If the toast is expected, use extendedWaitUntil with notVisible, which waits for it to go.',
    );
  if (!showsNoText(screen)) return undefined;
  return newError.UI_EMPTY(
    `${screen.app || 'The screen'} exposes no text, so nothing proves that something is absent.`,
    'If the app draws on a canvas, compare a screenshot instead. If the screen is blank, wait for its content first.',
  );
}

/** Whether the device never has a tree, as against one that could not be read this time. */
export const isOnlyPixels = ({ unreadable }: Screen): boolean => unreadable?.code === 'NO_TREE';

export const isToggle = ({ state }: Element): boolean => state.includes('on') || state.includes('off');

export const isControl = (element: Element): boolean =>
  element.touchable || element.role === 'slider' || isToggle(element);

/** `com.example:id/save` as `save`. */
export const shortId = (id: string): string => id.replace(/^.*:id\//, '');

/** The elements that contain this one, nearest first. */
export function ancestorsOf(element: Element, { elements }: Screen): Element[] {
  const ancestors: Element[] = [];
  const parentOf = ({ parent }: Element): Element | undefined => (parent ? elements[parent - 1] : undefined);
  for (let above = parentOf(element); above; above = parentOf(above)) ancestors.push(above);
  return ancestors;
}

/** The elements that one of these contains, at any depth. */
export function descendantsOf(containers: Element[], { elements }: Screen): Set<Element> {
  const holders = new Set(containers.map(({ index }) => index));
  const inside = new Set<Element>();
  for (const element of elements) {
    if (element.parent === null || !holders.has(element.parent)) continue;
    holders.add(element.index);
    inside.add(element);
  }
  return inside;
}

export function depthsOf(nodes: UiNode[]): number[] {
  const depths: number[] = [];
  for (const { parent } of nodes) depths.push(parent === null ? 0 : (depths[parent] ?? 0) + 1);
  return depths;
}

/** The quarter turns that give an orientation. They count from the device's natural position, which for many tablets is landscape. */
export function turnsFor(orientation: string, { width, height, rotation }: Screen): number {
  const isWideByNature = width > height !== (rotation % 2 === 1);
  return (
    (orientation.endsWith('landscape') === isWideByNature ? 0 : 1) +
    (orientation.startsWith('reverse') ? 2 : 0)
  );
}
