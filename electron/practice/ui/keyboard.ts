import type { Bounds } from '../../../shared/geometry';
import { HEIGHT, type View, widget, WIDTH } from './view';

export const KEYBOARD: Bounds = [0, 1560, WIDTH, HEIGHT];

const letters = (row: string): string[] => row.split('');
const ROWS = [
  letters('qwertyuiop'),
  letters('asdfghjkl'),
  [...letters('zxcvbnm'), 'del'],
  ['@', 'space', '.', 'enter'],
];
const WIDTHS: Record<string, number> = { del: 160, space: 560, enter: 210 };

/** The soft keyboard. It is drawn and takes touches, but no dump shows it. */
export function keyboardView(onKey: (key: string) => void): View {
  const widthOfKey = (key: string): number => WIDTHS[key] ?? 106;
  const children = ROWS.flatMap((keys, row) => {
    let left = (WIDTH - keys.reduce((sum, key) => sum + widthOfKey(key), 0)) / 2;
    const top = KEYBOARD[1] + 50 + row * 176;
    return keys.map((key) => {
      const bounds: Bounds = [left + 6, top, (left += widthOfKey(key)) - 6, top + 152];
      const look = { fill: 'card', radius: 18, centred: true, size: key.length > 1 ? 36 : 54 } as const;
      return widget('Button', bounds, { text: key, onTap: () => onKey(key), look });
    });
  });
  return widget('FrameLayout', KEYBOARD, { look: { fill: 'tint' }, children });
}
