import { node } from './screens';

export const [WIDTH, HEIGHT] = [1080, 2400];
const APP = 'com.example';

/** `flags` are named as in a dump. */
const view = (kind, bounds, { text = '', description = '', id = '', flags = [] } = {}, children = []) => ({
  kind,
  bounds,
  text,
  description,
  id: id && `${APP}:id/${id}`,
  flags,
  children,
});
const many = (amount, make) => Array.from({ length: amount }, (_, at) => make(at));
const WHOLE = [0, 0, WIDTH, HEIGHT];
const [CLICKABLE, SCROLLABLE] = [['clickable', 'focusable'], ['scrollable']];

/** Squeezed, so that every node is on the screen and none is spared any work. */
function strip(at, amount, left = 0, right = WIDTH) {
  const top = Math.floor((at * HEIGHT) / amount);
  return [left, top, right, Math.max(top + 1, Math.floor(((at + 1) * HEIGHT) / amount))];
}

/** Trees of about `size` nodes. */
export const shapes = {
  'list with twins': (size) =>
    view(
      'ListView',
      WHOLE,
      { flags: SCROLLABLE },
      many(size / 5, (row) => {
        const part = (left, right) => strip(row, size / 5, left, right);
        return view('LinearLayout', part(0, WIDTH), { id: 'row', flags: CLICKABLE }, [
          view('TextView', part(0, 400), { id: 'title', text: `Order ${row}` }),
          view('TextView', part(400, 700), { id: 'summary', text: `Café & tea at 9:${10 + (row % 50)}` }),
          view('Switch', part(700, 900), { id: 'paid', flags: ['checkable', ...CLICKABLE] }),
          view('Button', part(900, WIDTH), { id: 'more', text: 'More', flags: CLICKABLE }),
        ]);
      }),
    ),

  // Five chains of controls, each inside the last: 5,000 nodes reach the limit on depth.
  deep: (size) =>
    view(
      'FrameLayout',
      WHOLE,
      {},
      many(5, (chain) => {
        let inner = view('Button', strip(chain, 5), { id: 'more', text: 'More', flags: CLICKABLE });
        for (let depth = 2; depth < size / 5; depth++) {
          const text = chain % 2 === 0 ? 'More' : '';
          inner = view('FrameLayout', strip(chain, 5), { id: 'more', text, flags: CLICKABLE }, [inner]);
        }
        return inner;
      }),
    ),

  // Markers on a map: each covers a part of hundreds of others.
  overlapping: (size) =>
    view(
      'FrameLayout',
      WHOLE,
      {},
      many(size / 2, (at) => {
        const [left, top] = [(at * 37) % (WIDTH - 400), (at * 101) % (HEIGHT - 600)];
        const bounds = [left, top, left + 400, top + 600];
        return view('FrameLayout', bounds, { id: 'marker', flags: CLICKABLE }, [
          view('TextView', bounds, { text: at % 2 === 0 ? 'More' : `Home ${at}` }),
        ]);
      }),
    ),

  'web page': (size) =>
    view(
      'WebView',
      WHOLE,
      { text: 'Article', flags: SCROLLABLE },
      many(size / 10, (section) => {
        const part = (left, right) => strip(section, size / 10, left, right);
        const words = `Paragraph ${section} says “что-то” about <trees>, at some length. `.repeat(3);
        const link = (left, text) =>
          view('View', part(left, left + 100), { description: text, flags: CLICKABLE }, [
            view('TextView', part(left, left + 100), { text }),
          ]);
        return view('View', part(0, WIDTH), {}, [
          view('View', part(0, WIDTH), {}, [
            view('TextView', part(0, 200), { text: `Heading ${section}` }),
            view('TextView', part(200, 600), { text: words }),
            link(600, `Source ${section}`),
            link(700, 'More'),
            view('Image', part(800, 900), { description: 'Figure' }),
            view('EditText', part(900, WIDTH), { id: 'comment', flags: CLICKABLE }),
          ]),
        ]);
      }),
    ),
};

const DUMP_FLAGS =
  'checkable checked clickable focusable focused scrollable long-clickable password selected';

/** With every attribute that uiautomator writes. */
export function asDump(root) {
  const write = ({ kind, bounds, text, description, id, flags, children }, index) =>
    node(
      kind,
      bounds,
      {
        index,
        text,
        'resource-id': id,
        'content-desc': description,
        enabled: true,
        ...Object.fromEntries(DUMP_FLAGS.split(' ').map((flag) => [flag, flags.includes(flag)])),
        'drawing-order': index + 1,
        hint: '',
      },
      children.map(write).join(''),
    );
  return `<?xml version='1.0' encoding='UTF-8' standalone='yes' ?><hierarchy rotation="0">${write(root, 0)}</hierarchy>`;
}

const UNSET_FLAGS =
  'ContextClickable AccessibilityFocused ShowingHintText Dismissable MultiLine ScreenReaderFocusable Heading TextSelectable';
const ACTIONS = { SELECT: 4, CLEAR_SELECTION: 8, ACCESSIBILITY_FOCUS: 64, SHOW_ON_SCREEN: 16908342 };
const portalKey = (flag) => `is${flag.replace(/(?:^|-)(\w)/g, (_, letter) => letter.toUpperCase())}`;

/** With every key that a Portal always writes. */
export function asPortalState(root) {
  const write = (
    { kind, bounds: [left, top, right, bottom], text, description, id, flags, children },
    index,
  ) => {
    const actions = Object.entries({
      ...ACTIONS,
      ...(flags.includes('clickable') && { FOCUS: 1, CLICK: 16 }),
    });
    return {
      resourceId: id,
      className: `android.widget.${kind}`,
      packageName: APP,
      text,
      contentDescription: description,
      hint: '',
      error: '',
      tooltipText: '',
      paneTitle: '',
      stateDescription: '',
      boundsInScreen: { left, top, right, bottom },
      boundsInParent: { left: 0, top: 0, right: right - left, bottom: bottom - top },
      ...Object.fromEntries(DUMP_FLAGS.split(' ').map((flag) => [portalKey(flag), flags.includes(flag)])),
      ...Object.fromEntries(UNSET_FLAGS.split(' ').map((flag) => [portalKey(flag), false])),
      isEnabled: true,
      isVisibleToUser: true,
      isEditable: kind === 'EditText',
      isImportantForAccessibility: true,
      inputType: 0,
      liveRegion: 0,
      windowId: 412,
      drawingOrder: index + 1,
      maxTextLength: -1,
      movementGranularities: 0,
      childCount: children.length,
      actionCount: actions.length,
      actionList: actions.map(([name, id]) => ({ id, label: '', name })),
      children: children.map(write),
    };
  };
  return {
    a11y_tree: write(root, 0),
    phone_state: { packageName: APP, keyboardVisible: false },
    device_context: { screen_bounds: { width: WIDTH, height: HEIGHT } },
  };
}
