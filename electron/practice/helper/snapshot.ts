import { areaOf, type Bounds, intersect } from '#shared/geometry';
import type { PhoneState } from '../state';
import { attributesXml, boundsXml, XML_DECLARATION } from '../ui/dump';
import { STATUS_BAR, type View, widget } from '../ui/view';

export type Headers = Record<string, string | number | boolean>;

/** What the helper sees of the phone that it runs on. */
export interface ObservedPhone {
  readonly state: PhoneState;
  readonly clock: string;
  readonly display: { width: number; height: number; rotation: number };
  reportedWindow(): { view: View; app: string };
  keyboard(): View;
  screenshot(): Promise<Buffer>;
  transact<Result>(work: () => Result): Result;
}

export interface Limits {
  maxNodes: number;
  maxDepth: number;
}

export interface Snapshot {
  xml: string;
  headers: Headers;
}

const [APPLICATION, INPUT_METHOD, SYSTEM] = [1, 2, 3];
const SYSTEM_UI = 'com.android.systemui';

interface Layer {
  view: View;
  app: string;
  type: number;
  focused?: boolean;
}

/** From the top down, as Android lists them. */
function layersOf(phone: ObservedPhone): Layer[] {
  if (!phone.state.awake) return [];
  const { view, app } = phone.reportedWindow();
  const clock = widget('TextView', [40, 0, 200, STATUS_BAR], {
    id: `${SYSTEM_UI}:id/clock`,
    text: phone.clock,
  });
  const bar = widget('FrameLayout', [0, 0, phone.display.width, STATUS_BAR], { children: [clock] });
  const keyboard = { view: phone.keyboard(), app: 'com.android.inputmethod.latin', type: INPUT_METHOD };
  return [
    { view: bar, app: SYSTEM_UI, type: SYSTEM },
    ...(phone.state.keyboardShown ? [keyboard] : []),
    { view, app, type: app === SYSTEM_UI || app === 'android' ? SYSTEM : APPLICATION, focused: true },
  ];
}

/** Every window in the helper's XML: invisible nodes too, and no attribute for what is empty or false. */
export function snapshotOf(phone: ObservedPhone, { maxNodes, maxDepth }: Limits): Snapshot {
  let [nodeCount, truncated] = [0, false];

  function nodeXml(view: View, index: number, clip: Bounds, app: string, depth: number, own = {}): string {
    if (nodeCount >= maxNodes || depth > maxDepth) truncated = true;
    if (nodeCount >= maxNodes || depth > maxDepth) return '';
    nodeCount++;
    const visible = intersect(view.bounds, clip);
    const isField = view.hint !== undefined;
    const attributes = attributesXml({
      index,
      ...own,
      text: view.text || undefined,
      'resource-id': view.id || undefined,
      class: view.className,
      package: app,
      'content-desc': view.description || undefined,
      hint: view.hint || undefined,
      'hint-showing': isField && view.text === view.hint,
      editable: isField,
      'visible-to-user': areaOf(visible) > 0,
      'drawing-order': index + 1,
      checked: view.checked,
      clickable: view.onTap && true,
      enabled: view.disabled !== true,
      focusable: view.onTap && true,
      focused: view.focused || undefined,
      scrollable: view.scrollRange ? true : undefined,
      selected: false,
      password: view.password === true,
      bounds: boundsXml(areaOf(visible) > 0 ? visible : view.bounds),
    });
    const children = (view.children ?? []).map((child, at) => nodeXml(child, at, visible, app, depth + 1));
    return children.length > 0 ? `<node ${attributes}>${children.join('')}</node>` : `<node ${attributes} />`;
  }

  const layers = layersOf(phone);
  const windows = layers.map(({ view, app, type, focused = false }, index) =>
    nodeXml(view, index, view.bounds, app, 0, {
      'window-index': index,
      'window-type': type,
      'window-layer': layers.length - 1 - index,
      'window-active': focused,
      'window-focused': focused,
      'window-bounds': boundsXml(view.bounds),
    }),
  );
  return {
    // The real helper too writes rotation 0, however the screen is turned.
    xml: `${XML_DECLARATION}<hierarchy rotation="0">${windows.join('')}</hierarchy>`,
    headers: {
      rootPresent: layers.length > 0,
      cacheInvalidated: true,
      captureMode: 'interactive-windows',
      windowCount: layers.length,
      missingRootWindowTypes: '',
      nodeCount,
      truncated,
      elapsedMs: 0,
      pixelDensity: 2.625,
      displayWidth: phone.display.width,
      displayHeight: phone.display.height,
    },
  };
}
