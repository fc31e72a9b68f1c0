import { parseDump, screenOfDump } from '../electron/devices/android/hierarchy/dump-parser';

const escaped = (value) => String(value).replace(/[&<>"\n]/g, (found) => `&#${found.charCodeAt(0)};`);

/** One node of a hand-made dump. */
export function node(
  kind: string,
  [left, top, right, bottom]: number[],
  attributes = {},
  ...children: string[]
) {
  const all = {
    class: `android.widget.${kind}`,
    package: 'com.example',
    bounds: `[${left},${top}][${right},${bottom}]`,
    ...attributes,
  };
  const written = Object.entries(all).map(([name, value]) => `${name}="${escaped(value)}"`);
  return `<node ${written.join(' ')}>${children.join('')}</node>`;
}

export const dumpOf = (...children: string[]) =>
  `<?xml version='1.0' encoding='UTF-8' standalone='yes' ?><hierarchy rotation="0">${node('FrameLayout', [0, 0, 1080, 2400], {}, ...children)}</hierarchy>`;

export const screenOf = (...children: string[]) => screenOfDump(parseDump(Buffer.from(dumpOf(...children))));

export const button = (text: string, top: number, attributes = {}) =>
  node('Button', [40, top, 500, top + 100], { text, clickable: true, ...attributes });

export const label = (text: string, top: number) => node('TextView', [40, top, 500, top + 60], { text });
