import type { Bounds } from '#shared/geometry';
import type { Button, Row } from '../apps/app';
import type { Visit } from '../state';
import { type Look, type Display, type View, widget } from './view';

export interface RowContext {
  app: string;
  display: Display;
  visit: Visit;
  focus: (field: string) => void;
}

const MARGIN = 56;

export function heightOfRow(row: Row): number {
  if ('summary' in row && row.summary) return 200;
  if (row.kind === 'error' && row.text === '') return 0;
  const heights = { picture: 460, wheel: 200, field: 200, button: 190, heading: 120, note: 120, error: 90 };
  return row.kind in heights ? heights[row.kind as keyof typeof heights] : 170;
}

export function buttonView(app: string, { label, id, onTap }: Button, bounds: Bounds, look: Look): View {
  return widget('Button', bounds, {
    id: `${app}:id/${id}`,
    text: label,
    onTap,
    look: { radius: 70, size: 42, bold: true, centred: true, colour: 'accent', ...look },
  });
}

export function rowView(row: Row, top: number, { app, display: { width }, visit, focus }: RowContext): View {
  const edge = width - MARGIN;
  const bottom = top + heightOfRow(row);
  const inner: Bounds = [MARGIN, top + 24, edge, bottom - 24];
  switch (row.kind) {
    case 'heading':
      return widget('TextView', [MARGIN, top + 50, edge, bottom - 10], {
        text: row.text,
        look: { size: 38, bold: true, colour: 'accent' },
      });
    case 'note':
    case 'error':
      return widget('TextView', [MARGIN, top, edge, bottom], {
        text: row.text,
        look: { size: 40, centred: true, colour: row.kind === 'error' ? 'danger' : 'muted' },
      });
    case 'picture':
      return widget('ImageView', [width / 2 - 160, top + 70, width / 2 + 160, top + 390], {
        look: { badge: row.badge },
      });
    case 'wheel':
      return widget('NumberPicker', inner, {
        id: `${app}:id/${row.id}`,
        text: row.value,
        wheel: row,
        look: { fill: 'tint', radius: 30, size: 60, centred: true },
      });
    case 'button': {
      const fill = row.disabled || row.quiet ? 'tint' : 'accent';
      const colour = row.disabled ? 'muted' : row.quiet ? 'accent' : 'onAccent';
      return { ...buttonView(app, row, inner, { fill, colour }), disabled: row.disabled };
    }
    case 'field': {
      const value = visit.fields[row.id] ?? '';
      const focused = visit.focus === row.id;
      return widget('EditText', inner, {
        id: `${app}:id/${row.id}`,
        text: (row.password ? '•'.repeat(value.length) : value) || row.hint,
        hint: row.hint,
        password: row.password,
        focused,
        onTap: () => focus(row.id),
        look: {
          outline: focused ? 'accent' : 'muted',
          radius: 20,
          size: 46,
          inset: 40,
          colour: value ? 'text' : 'muted',
        },
      });
    }
    default:
      return listItem(row, [0, top, width, bottom], app);
  }
}

/** Shaped as Android's own preference rows are: the row takes the tap, and its toggle only shows the state. */
function listItem(row: Extract<Row, { title: string }>, bounds: Bounds, app: string): View {
  const edge = bounds[2] - MARGIN;
  const middle = (bounds[1] + bounds[3]) / 2;
  const box = (left: number, right: number, half: number): Bounds => [
    left,
    middle - half,
    right,
    middle + half,
  ];
  const { badge, button, onHold } = row.kind === 'link' ? row : {};
  const left = badge ? 210 : MARGIN;
  const right = button || row.kind !== 'link' ? edge - 234 : edge;
  const texts = [
    widget('TextView', row.summary ? [left, middle - 64, right, middle] : box(left, right, 32), {
      id: 'android:id/title',
      text: row.title,
      look: { size: 50 },
    }),
  ];
  if (row.summary) {
    const look: Look = { size: 38, colour: 'muted' };
    texts.push(
      widget('TextView', [left, middle + 4, right, middle + 58], {
        id: 'android:id/summary',
        text: row.summary,
        look,
      }),
    );
  }

  const children = [widget('RelativeLayout', [left, bounds[1], right, bounds[3]], { children: texts })];
  if (badge) {
    const look = { badge: { ...badge, initial: row.title.charAt(0) } };
    children.unshift(widget('ImageView', box(MARGIN, MARGIN + 112, 56), { id: 'android:id/icon', look }));
  }
  if (button) children.push(buttonView(app, button, box(edge - 224, edge, 56), { fill: 'tint', size: 38 }));
  if (row.kind === 'switch') {
    children.push(
      widget('Switch', box(edge - 140, edge, 42), { id: 'android:id/switch_widget', checked: row.on }),
    );
  } else if (row.kind === 'radio') {
    children.push(
      widget('RadioButton', box(edge - 64, edge, 32), { id: 'android:id/checkbox', checked: row.on }),
    );
  }
  return widget('LinearLayout', bounds, { onTap: row.onTap, onHold, children });
}
