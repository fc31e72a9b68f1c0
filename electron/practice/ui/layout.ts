import type { Dialog, Page } from '../apps/app';
import { buttonView, heightOfRow, type RowContext, rowView } from './rows';
import { type Display, NAVIGATION_BAR, STATUS_BAR, type View, widget } from './view';

const ICONS_PER_ROW = 3;
const TOOLBAR_BOTTOM = 300;

export function pageView(page: Page, context: RowContext, goUp: (() => void) | undefined): View {
  if (page.icons) return homeScreen(page, context.display);
  const { app } = context;
  const { width, height } = context.display;
  const children = [toolbar(page, context, goUp), list(page, context)];
  if (page.floatingButton) {
    const { label, id, onTap } = page.floatingButton;
    children.push(
      widget('ImageButton', [width - 224, height - 290, width - 56, height - 122], {
        id: `${app}:id/${id}`,
        description: label,
        onTap,
        look: { fill: 'accent', radius: 48, icon: 'plus', colour: 'onAccent' },
      }),
    );
  }
  return widget('FrameLayout', [0, 0, width, height], { look: { fill: 'page' }, children });
}

function toolbar(
  { title, toolbarButton }: Page,
  { app, display: { width } }: RowContext,
  goUp: (() => void) | undefined,
): View {
  const children = [
    widget('TextView', [goUp ? 170 : 56, 150, width - (toolbarButton ? 320 : 56), 260], {
      text: title,
      look: { size: 66, bold: true },
    }),
  ];
  if (goUp) {
    const up = { description: 'Navigate up', onTap: goUp, look: { icon: 'back' } } as const;
    children.unshift(widget('ImageButton', [16, 135, 156, 275], up));
  }
  if (toolbarButton)
    children.push(buttonView(app, toolbarButton, [width - 310, 150, width - 56, 260], { fill: 'tint' }));
  return { className: 'android.view.ViewGroup', bounds: [0, STATUS_BAR, width, TOOLBAR_BOTTOM], children };
}

function list({ rows }: Page, context: RowContext): View {
  const bottom = context.display.height - NAVIGATION_BAR;
  const contentHeight = rows.reduce((sum, row) => sum + heightOfRow(row), 0);
  const scrollRange = Math.max(0, contentHeight - (bottom - TOOLBAR_BOTTOM));
  let top = TOOLBAR_BOTTOM - Math.min(context.visit.scroll, scrollRange);
  const children = rows.map((row) => {
    const view = rowView(row, top, context);
    top += heightOfRow(row);
    return view;
  });
  return {
    className: 'androidx.recyclerview.widget.RecyclerView',
    id: `${context.app}:id/list`,
    bounds: [0, TOOLBAR_BOTTOM, context.display.width, bottom],
    scrollRange,
    children,
  };
}

function homeScreen({ title, summary, icons = [] }: Page, { width, height }: Display): View {
  const white = { colour: 'white', centred: true } as const;
  const apps = icons.map(({ label, badge, onTap }, position) => {
    const left = (width - ICONS_PER_ROW * 280) / 2 + (position % ICONS_PER_ROW) * 280;
    const top = height - 520 - Math.floor(position / ICONS_PER_ROW) * 320;
    const look = { ...white, size: 38, badge, stacked: true };
    return widget('TextView', [left, top, left + 280, top + 290], {
      text: label,
      description: label,
      onTap,
      look,
    });
  });
  return widget('FrameLayout', [0, 0, width, height], {
    look: { fill: 'wallpaper' },
    children: [
      widget('TextView', [56, 460, width - 56, 590], {
        text: title,
        look: { ...white, size: 100, bold: true },
      }),
      widget('TextView', [56, 610, width - 56, 680], {
        text: summary,
        look: { ...white, size: 46 },
      }),
      { className: 'android.view.ViewGroup', bounds: [0, height - 860, width, height - 210], children: apps },
    ],
  });
}

export function dialogView(
  { title, message, buttons }: Dialog,
  { width, height }: Display,
  dismiss: () => void,
): View {
  const [x, y] = [width / 2, height / 2];
  const actions = [...buttons].reverse().map(({ label, onTap }, position) => {
    const right = x + 420 - position * 290;
    const button = {
      label,
      id: `button${position + 1}`,
      onTap: () => {
        dismiss();
        onTap();
      },
    };
    return buttonView('android', button, [right - 280, y + 90, right, y + 210], {});
  });
  return widget('FrameLayout', [x - 460, y - 240, x + 460, y + 250], {
    look: { fill: 'card', radius: 72 },
    children: [
      widget('TextView', [x - 396, y - 180, x + 396, y - 90], {
        id: 'android:id/alertTitle',
        text: title,
        look: { size: 60 },
      }),
      widget('TextView', [x - 396, y - 60, x + 396, y + 20], {
        id: 'android:id/message',
        text: message,
        look: { size: 38, colour: 'muted' },
      }),
      ...actions.reverse(),
    ],
  });
}

/** The Portal's numbered boxes, which count every node and so contradict Tapwarden's indices. */
export function overlayView(window: View): View {
  const all = (view: View): View[] => [view, ...(view.children ?? []).flatMap(all)];
  const look = { outline: 'danger', colour: 'danger', size: 30 } as const;
  const children = all(window).map(({ bounds }, position) =>
    widget('TextView', bounds, { text: String(position + 1), look }),
  );
  return widget('FrameLayout', window.bounds, { children });
}
