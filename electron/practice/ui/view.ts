import { type Bounds, holds, type Point } from '#shared/geometry';
import type { Badge } from '../apps/app';
import type { Icon } from './icons';

export const PHYSICAL_SIZE = '1080x2400';
export const STATUS_BAR = 100;
export const NAVIGATION_BAR = 60;

/** The screen as it is now rotated. */
export interface Display {
  width: number;
  height: number;
  /** Quarter turns. */
  rotation: number;
}

/** Names in the light and dark palettes. */
export type Colour = 'page' | 'card' | 'text' | 'muted' | 'accent' | 'onAccent' | 'tint' | 'danger' | 'white';

export interface Look {
  fill?: Colour | 'wallpaper';
  outline?: Colour;
  radius?: number;
  colour?: Colour;
  size?: number;
  bold?: boolean;
  centred?: boolean;
  /** Room to the left of the text. */
  inset?: number;
  icon?: Icon;
  badge?: Badge & { initial?: string };
  /** Draws the badge above the text, as the launcher does. */
  stacked?: boolean;
}

/** One node. Both the dump and the screenshot are made from these. */
export interface View {
  className: string;
  bounds: Bounds;
  id?: string;
  text?: string;
  description?: string;
  hint?: string;
  /** Set on a view that can be checked. */
  checked?: boolean;
  disabled?: boolean;
  focused?: boolean;
  password?: boolean;
  /** Not important for accessibility, so the Portal leaves it out. */
  unimportant?: boolean;
  /** How far a list can scroll. */
  scrollRange?: number;
  wheel?: { options: string[]; onChange: (value: string) => void };
  onTap?: () => void;
  onHold?: () => void;
  look?: Look;
  children?: View[];
}

export const widget = (name: string, bounds: Bounds, rest: Partial<View> = {}): View => ({
  className: `android.widget.${name}`,
  bounds,
  ...rest,
});

/** The views under a point, from the one on top down to the root. */
export function viewsAt(view: View, point: Point): View[] {
  if (!holds(view.bounds, point)) return [];
  return [...[...(view.children ?? [])].reverse().flatMap((child) => viewsAt(child, point)), view];
}
