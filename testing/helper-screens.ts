/** A dump's nodes as the snapshot helper writes them, with the attributes of a window on the first. */
export function helperWindow(dump: string, { type = 1, layer = 0, focused = true } = {}) {
  const nodes = dump.slice(
    dump.indexOf('<node'),
    dump.includes('</hierarchy>') ? dump.lastIndexOf('</hierarchy>') : undefined,
  );
  return nodes
    .replace(/<node((?:\s+[\w-]+="[^"]*")*)/g, (_, attributes: string) => {
      const kept = attributes
        .replace(attributes.includes(' checkable="true"') ? /^$/ : / checked="\w+"/, '')
        .replace(
          / (checkable|long-clickable)="\w+"| (clickable|focusable|focused|scrollable)="false"| [\w-]+=""/g,
          '',
        );
      return `<node visible-to-user="true"${kept}`;
    })
    .replace(
      '<node',
      `<node window-type="${type}" window-layer="${layer}" window-focused="${focused}" window-active="${focused}"`,
    );
}

export const helperXml = (...windows: string[]) => `<hierarchy rotation="0">${windows.join('')}</hierarchy>`;

/** Changes what the phone's helper answers. `change` gets its XML and headers, and gives those to replace. */
export function editSnapshots({ phone }, change) {
  const capture = phone.helper.capture.bind(phone.helper);
  phone.helper.capture = async (options) => {
    const real = await capture(options);
    const { xml = real.xml, headers = {} } = (await change(real)) ?? {};
    return { xml, headers: { ...real.headers, ...headers } };
  };
}
