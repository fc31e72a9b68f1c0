import type { Bounds } from '../../../shared/geometry';
import type { Dialog, Page } from '../apps/app';
import { buttonView, heightOfRow, type RowContext, rowView } from './rows';
import { HEIGHT, NAVIGATION_BAR, STATUS_BAR, type View, widget, WIDTH } from './view';

const SCREEN: Bounds = [0, 0, WIDTH, HEIGHT];
const TOOLBAR_BOTTOM = 300;

export function pageView(page: Page, context: RowContext, goUp: (() => void) | undefined): View {
  if (page.icons) return homeScreen(page);
  const { app } = context;
  const children = [toolbar(page, app, goUp), list(page, context)];
  if (page.floatingButton) {
    const { label, id, onTap } = page.floatingButton;
    children.push(
      widget('ImageButton', [856, 2110, 1024, 2278], {
        id: `${app}:id/${id}`,
        description: label,
        onTap,
        look: { fill: 'accent', radius: 48, icon: 'plus', colour: 'onAccent' },
      }),
    );
  }
  return widget('FrameLayout', SCREEN, { look: { fill: 'page' }, children });
}

function toolbar({ title, toolbarButton }: Page, app: string, goUp: (() => void) | undefined): View {
  const children = [
    widget('TextView', [goUp ? 170 : 56, 150, toolbarButton ? 760 : 1024, 260], {
      text: title,
      look: { size: 66, bold: true },
    }),
  ];
  if (goUp) {
    const up = { description: 'Navigate up', onTap: goUp, look: { icon: 'back' } } as const;
    children.unshift(widget('ImageButton', [16, 135, 156, 275], up));
  }
  if (toolbarButton) children.push(buttonView(app, toolbarButton, [770, 150, 1024, 260], { fill: 'tint' }));
  return { className: 'android.view.ViewGroup', bounds: [0, STATUS_BAR, WIDTH, TOOLBAR_BOTTOM], children };
}

function list({ rows }: Page, context: RowContext): View {
  const contentHeight = rows.reduce((sum, row) => sum + heightOfRow(row), 0);
  const scrollRange = Math.max(0, contentHeight - (NAVIGATION_BAR - TOOLBAR_BOTTOM));
  let top = TOOLBAR_BOTTOM - Math.min(context.visit.scroll, scrollRange);
  const children = rows.map((row) => {
    const view = rowView(row, top, context);
    top += heightOfRow(row);
    return view;
  });
  return {
    className: 'androidx.recyclerview.widget.RecyclerView',
    id: `${context.app}:id/list`,
    bounds: [0, TOOLBAR_BOTTOM, WIDTH, NAVIGATION_BAR],
    scrollRange,
    children,
  };
}

function homeScreen({ title, icons = [] }: Page): View {
  const white = { colour: 'white', centred: true } as const;
  const apps = icons.map(({ label, badge, onTap }, column) => {
    const left = (WIDTH - icons.length * 280) / 2 + column * 280;
    const look = { ...white, size: 38, badge, stacked: true };
    return widget('TextView', [left, 1880, left + 280, 2170], {
      text: label,
      description: label,
      onTap,
      look,
    });
  });
  return widget('FrameLayout', SCREEN, {
    look: { fill: 'wallpaper' },
    children: [
      widget('TextView', [56, 460, 1024, 590], { text: title, look: { ...white, size: 100, bold: true } }),
      widget('TextView', [56, 610, 1024, 680], {
        text: 'A simulated Android device',
        look: { ...white, size: 46 },
      }),
      { className: 'android.view.ViewGroup', bounds: [0, 1860, WIDTH, 2190], children: apps },
    ],
  });
}

export function dialogView({ title, message, buttons }: Dialog, dismiss: () => void): View {
  const actions = [...buttons].reverse().map(({ label, onTap }, position) => {
    const right = 960 - position * 290;
    const button = {
      label,
      id: `button${position + 1}`,
      onTap: () => {
        dismiss();
        onTap();
      },
    };
    return buttonView('android', button, [right - 280, 1290, right, 1410], {});
  });
  return widget('FrameLayout', [80, 960, 1000, 1450], {
    look: { fill: 'card', radius: 72 },
    children: [
      widget('TextView', [144, 1020, 936, 1110], {
        id: 'android:id/alertTitle',
        text: title,
        look: { size: 60 },
      }),
      widget('TextView', [144, 1140, 936, 1220], {
        id: 'android:id/message',
        text: message,
        look: { size: 38, colour: 'muted' },
      }),
      ...actions.reverse(),
    ],
  });
}
