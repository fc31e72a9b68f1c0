import { areaOf, type Bounds, intersect } from '#shared/geometry';
import type { View } from './view';

const ENTITIES: Record<string, string> = {
  '&': '&amp;',
  '<': '&lt;',
  '>': '&gt;',
  '"': '&quot;',
  '\n': '&#10;',
};

export const XML_DECLARATION = "<?xml version='1.0' encoding='UTF-8' standalone='yes' ?>";

export function boundsXml(bounds: Bounds): string {
  const [left, top, right, bottom] = bounds.map(Math.round) as Bounds;
  return `[${left},${top}][${right},${bottom}]`;
}

export const attributesXml = (values: Record<string, string | number | boolean | undefined>): string =>
  Object.entries(values)
    .filter(([, value]) => value !== undefined)
    .map(
      ([name, value]) => `${name}="${String(value).replace(/[&<>"\n]/g, (found) => ENTITIES[found] ?? '')}"`,
    )
    .join(' ');

/** A window as `uiautomator dump` writes it: one line, visible views only, bounds clipped. */
export function dumpXml(root: View, app: string, rotation: number): string {
  return `${XML_DECLARATION}<hierarchy rotation="${rotation}">${nodeXml(root, 0, root.bounds, app)}</hierarchy>`;
}

function nodeXml(view: View, index: number, clip: Bounds, app: string): string {
  const bounds = intersect(view.bounds, clip);
  if (areaOf(bounds) === 0) return '';
  const attributes = attributesXml({
    index,
    text: view.text ?? '',
    'resource-id': view.id ?? '',
    class: view.className,
    package: app,
    'content-desc': view.description ?? '',
    checkable: view.checked !== undefined,
    checked: view.checked === true,
    clickable: view.onTap !== undefined,
    enabled: view.disabled !== true,
    focusable: view.onTap !== undefined,
    focused: view.focused === true,
    scrollable: Boolean(view.scrollRange),
    'long-clickable': view.onHold !== undefined,
    password: view.password === true,
    selected: false,
    bounds: boundsXml(bounds),
    'drawing-order': index + 1,
    hint: view.hint ?? '',
  });
  const children = (view.children ?? [])
    .map((child, position) => nodeXml(child, position, bounds, app))
    .join('');
  return children ? `<node ${attributes}>${children}</node>` : `<node ${attributes} />`;
}
