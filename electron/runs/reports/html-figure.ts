import type { Element } from 'hast';
import { h, s } from 'hastscript';
import { type Bounds, heightOf, type Point, widthOf } from '#shared/geometry';
import type { GalleryImage } from './gallery';

interface Marks {
  outlines?: Bounds[];
  /** One point for a tap, two for a swipe. */
  path?: Point[];
}

function gesture([from, to]: Point[], radius: number): Element[] {
  if (!from) return [];
  const finger = s('circle.finger', { cx: from.x, cy: from.y, r: radius });
  if (!to) return [finger];
  const angle = Math.atan2(to.y - from.y, to.x - from.x);
  const barb = (turn: number): string =>
    [to.x - 1.4 * radius * Math.cos(angle + turn), to.y - 1.4 * radius * Math.sin(angle + turn)]
      .map(Math.round)
      .join();
  const d = `M${from.x},${from.y} L${to.x},${to.y} M${barb(0.5)} L${to.x},${to.y} L${barb(-0.5)}`;
  return [s('path.halo', { d }), s('path.swipe', { d }), finger];
}

/** A screenshot on which the touch or the accessibility problem is drawn. */
export function figure(
  picture: GalleryImage | undefined,
  caption: string,
  { outlines = [], path = [] }: Marks = {},
): Element[] {
  if (!picture) return [];
  const { className, width, height } = picture;
  const drawing = s(
    'svg',
    { className, viewBox: `0 0 ${width} ${height}`, role: 'img', ariaLabel: `Screenshot: ${caption}` },
    outlines.map((box) =>
      s('rect', { x: box[0], y: box[1], width: widthOf(box), height: heightOf(box), rx: 8 }),
    ),
    gesture(path, Math.round(Math.min(width, height) / 24)),
  );
  return [h('figure', { className: width > height ? 'wide' : undefined }, drawing, h('figcaption', caption))];
}
