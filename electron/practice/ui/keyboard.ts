import type { Bounds } from '#shared/geometry';
import { type Display, type View, widget } from './view';

const letters = (row: string): string[] => row.split('');
const ROWS = [
  letters('qwertyuiop'),
  letters('asdfghjkl'),
  [...letters('zxcvbnm'), 'del'],
  ['@', 'space', '.', 'enter'],
];
/** In thousandths of the screen's width. */
const WIDTHS: Record<string, number> = { del: 148, space: 518, enter: 194 };

export function keyboardArea({ width, height }: Display): Bounds {
  return [0, height - Math.min(840, Math.round(height * 0.45)), width, height];
}

/** The soft keyboard. It is drawn and takes touches, but only the snapshot helper reports it. */
export function keyboardView(display: Display, onKey: (key: string) => void): View {
  const area = keyboardArea(display);
  const pitch = (area[3] - area[1] - 136) / ROWS.length;
  const widthOfKey = (key: string): number => ((WIDTHS[key] ?? 98) * display.width) / 1000;
  const children = ROWS.flatMap((keys, row) => {
    let left = (display.width - keys.reduce((sum, key) => sum + widthOfKey(key), 0)) / 2;
    const top = area[1] + 50 + row * pitch;
    return keys.map((key) => {
      const bounds: Bounds = [left + 6, top, (left += widthOfKey(key)) - 6, top + pitch * 0.86];
      const look = { fill: 'card', radius: 18, centred: true, size: key.length > 1 ? 36 : 54 } as const;
      return widget('Button', bounds, { text: key, onTap: () => onKey(key), look });
    });
  });
  return widget('FrameLayout', area, { look: { fill: 'tint' }, children });
}
