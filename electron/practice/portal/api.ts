import { areaOf, type Bounds, intersect, overlaps } from '#shared/geometry';
import { launchableApps } from '../apps/installed';
import type { Phone } from '../phone';
import type { View } from '../ui/view';
import { isRunning, PORTAL } from './presence';

export const PORTAL_KEYBOARD = `${PORTAL}/.input.MobilerunKeyboardIME`;
export const PORTAL_TOKEN = '5f0c7a52-6f7e-4c1d-9a43-0d1e2f3a4b5c';

export type Envelope = { status: 'success'; result: unknown } | { status: 'error'; error: string };

export const success = (result: unknown): Envelope => ({ status: 'success', result });
export const failure = (error: string): Envelope => ({ status: 'error', error });

/** The older shape, which has no flags and makes up a text for every node. */
function compactNode(view: View, counter: { last: number }): unknown {
  const className = view.className.replace(/.*\./, '');
  return {
    index: ++counter.last,
    resourceId: view.id ?? '',
    className,
    text: view.text || view.description || view.id?.replace(/.*\//, '') || className,
    bounds: view.bounds.join(', '),
    children: (view.children ?? [])
      .filter(({ bounds }) => overlaps(bounds, view.bounds))
      .map((child) => compactNode(child, counter)),
  };
}

const importantIn = ({ children = [] }: View): View[] =>
  children.flatMap((child) => (child.unimportant ? importantIn(child) : child));

function fullNode(view: View, clip: Bounds, app: string): unknown {
  const visible = intersect(view.bounds, clip);
  const [left, top, right, bottom] = areaOf(visible) > 0 ? visible : view.bounds;
  return {
    resourceId: view.id ?? '',
    className: view.className,
    packageName: app,
    text: view.text ?? '',
    contentDescription: view.description ?? '',
    hint: view.hint ?? '',
    boundsInScreen: { left, top, right, bottom },
    isClickable: view.onTap !== undefined,
    isLongClickable: view.onHold !== undefined,
    isFocusable: view.onTap !== undefined,
    isFocused: view.focused === true,
    isSelected: false,
    isCheckable: view.checked !== undefined,
    isChecked: view.checked === true,
    isEnabled: view.disabled !== true,
    isVisibleToUser: areaOf(visible) > 0,
    isEditable: view.hint !== undefined,
    isPassword: view.password === true,
    isShowingHintText: view.hint !== undefined && view.text === view.hint,
    isScrollable: Boolean(view.scrollRange),
    childCount: view.children?.length ?? 0,
    children: importantIn(view).map((child) => fullNode(child, visible, app)),
  };
}

/** What release 0.7.2 answers to a read, by either way in. */
export function query(phone: Phone, path: string): Envelope {
  if (path === 'version') return success('0.7.2');
  // Android unbinds every accessibility service while a UiAutomation client is connected.
  if (!isRunning(phone.state) || phone.helper.isRunning)
    return failure('Accessibility service not available');
  if (path === 'ping') return success('pong');
  if (path === 'packages') {
    return success(
      launchableApps.map(({ id, label, system }) => ({
        packageName: id,
        label,
        versionName: '1.0',
        versionCode: 1,
        isSystemApp: system,
      })),
    );
  }
  const { frontApp, state } = phone;
  const phoneState = {
    currentApp: frontApp.label,
    packageName: frontApp.id,
    activityName: frontApp.id + frontApp.activity,
    keyboardVisible: state.keyboardShown,
    isEditable: state.keyboardShown,
  };
  if (path === 'phone_state') return success(JSON.stringify(phoneState));
  const { view, app } = phone.reportedWindow();
  const compact = (): unknown[] => (state.awake ? [compactNode(view, { last: 0 })] : []);
  if (path === 'a11y_tree') return success(JSON.stringify(compact()));
  if (path === 'state') return success(JSON.stringify({ a11y_tree: compact(), phone_state: phoneState }));
  if (path !== 'state_full') return failure(`Unknown endpoint: /${path}`);
  if (!state.awake) return failure('No active window or root filtered out');
  const { width, height } = phone.display;
  return success({
    a11y_tree: fullNode(view, view.bounds, app),
    phone_state: phoneState,
    device_context: {
      screen_bounds: { width, height },
      filtering_params: { min_element_size: 5, overlay_offset: 0 },
      display_metrics: {
        density: 2.625,
        densityDpi: 420,
        scaledDensity: 2.625,
        widthPixels: width,
        heightPixels: height,
      },
    },
  });
}

/** What it does for a write. Values arrive as text from the provider, and typed over HTTP. */
export function change(phone: Phone, path: string, values: Record<string, unknown>): Envelope {
  const { settings } = phone.state;
  const flag = (name: string): string => (String(values[name]) === 'false' ? '0' : '1');
  if (path === 'toggle_socket_server') settings['portal/server'] = flag('enabled');
  else if (path === 'overlay_visible' || path === 'overlay/set-visible')
    settings['portal/overlay'] = flag('visible');
  else if (path !== 'keyboard/input' && path !== 'keyboard/clear')
    return failure(`Unknown endpoint: /${path}`);
  else if (!isRunning(phone.state) || phone.helper.isRunning)
    return failure('input failed (IME not active and Accessibility fallback failed)');
  else
    phone.type(
      Buffer.from(typeof values.base64_text === 'string' ? values.base64_text : '', 'base64').toString(),
      flag('clear') === '1',
    );
  return success('ok');
}
