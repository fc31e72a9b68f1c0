import { EventEmitter } from 'node:events';
import { DeviceTable, serveClient } from '../../electron/practice/adb/adb-server';
import { listen } from '../../electron/practice/adb/listen';
import { PORTAL } from '../../electron/practice/portal/presence';
import { profiles } from '../../electron/practice/profiles';
import { viewsAt } from '../../electron/practice/ui/view';
import { enablePortal, hidePackages } from '../portals';
import { SERIAL, startTestPhone } from '../test-phone';

const SHELL_INPUT = /^[^:]*:(input |am (start|broadcast) |content insert .*keyboard\/input)/;
const LAST_SCRCPY_INPUT_TYPE = 2;

export const textsIn = (view): string[] =>
  view ? [view.text, view.description, view.hint, ...(view.children ?? []).flatMap(textsIn)] : [];

/**
 * A practice phone with every wire in our hands. It emits `request` before it serves a command or a scrcpy message,
 * and `input` once a touch, key, text or launch has taken effect, by whichever route, and before it is answered.
 */
export async function startWiredPhone({ helper, portal, adbKeyboard, dumpsToFiles }) {
  const device = await startTestPhone();
  await device.close();
  const { phone } = device;
  const events = new EventEmitter();
  /** The open connections to the adb server. One that has reached the phone has a `service`. */
  const wires = new Set<{ service?: string; cut: () => void }>();
  const server = { isUp: true };
  /** Each may put another service in the place of the real one. */
  const filters = [];

  hidePackages(device, ...(portal ? [] : [PORTAL]), ...(adbKeyboard ? [] : ['com.android.adbkeyboard']));
  if (helper) phone.useProfile(profiles[helper]);
  if (portal) enablePortal(device);
  if (portal === 'provider') device.intercept(/^8080$/, () => undefined);
  if (dumpsToFiles) device.answer(/dump \/dev\/tty/, 'UI hierchary dumped to: /dev/tty\n');

  let depth = 0;
  const describe = {
    touch: (from) => ({
      rotation: phone.display.rotation,
      on: textsIn(viewsAt(phone.activeWindow().view, from).find(({ onTap }) => onTap)).filter(Boolean),
    }),
    type: (text) => ({ text }),
    press: (key) => (key === 'PASTE' ? { kind: 'type', text: phone.state.clipboard } : { key }),
    launch: () => ({}),
  };
  for (const [kind, details] of Object.entries(describe)) {
    const real = phone[kind].bind(phone);
    phone[kind] = (...args) => {
      const input = depth++ === 0 && { kind, ...details(...args) };
      real(...args);
      if (--depth === 0) events.emit('input', input);
    };
  }

  const services = (name: string) => {
    const real = device.services(name);
    if (!real) return undefined;
    return async (channel) => {
      const { wire } = channel;
      wire.service = name;
      const announce = (isInput: boolean) => {
        events.emit('request', { name, isInput });
        if (!wires.has(wire)) throw new Error('The wire was cut.');
      };
      announce(SHELL_INPUT.test(name));
      // A scrcpy message begins with its type, which is read as one byte.
      const take = async (length: number) => {
        const bytes = await channel.input.take(length);
        if (length === 1) announce(bytes[0] <= LAST_SCRCPY_INPUT_TYPE);
        if (!wires.has(wire)) throw new Error('The wire was cut.');
        return bytes;
      };
      const service = filters.reduce((inner, filter) => filter(name, inner) ?? inner, real);
      await service(name.startsWith('localabstract:') ? { ...channel, input: { take } } : channel);
    };
  };
  const attached = [{ serial: SERIAL, state: 'device', services }];
  const deviceTable = new DeviceTable(attached);

  // The port stays ours while the server is down, so that no other program can come to be taken for it.
  const listener = await listen(0, async (channel) => {
    if (!server.isUp) throw new Error('The server is down.');
    const wire = {};
    const cut = new Promise<void>((resolve) => (wire.cut = () => resolve(void wires.delete(wire))));
    wires.add(wire);
    channel.hangUp.addEventListener('abort', wire.cut);
    const write = (data: Buffer) => wires.has(wire) && channel.write(data);
    await Promise.race([serveClient(deviceTable, { ...channel, write, wire }), cut]);
  });

  const cut = (pattern?: RegExp) => {
    const matching = [...wires].filter(({ service = '' }) => pattern?.test(service) ?? true);
    for (const wire of matching) wire.cut();
    return matching.length;
  };
  return {
    phone,
    events,
    wires,
    filters,
    cut,
    commands: device.commands,
    env: { ...device.env, ADB_SERVER_SOCKET: `tcp:127.0.0.1:${listener.port}` },
    setPlugged(isPlugged: boolean) {
      deviceTable.replace(isPlugged ? attached : []);
      if (!isPlugged) cut(/./);
    },
    setServerUp(isUp: boolean) {
      server.isUp = isUp;
      if (!isUp) cut();
    },
    close: listener.close,
  };
}
