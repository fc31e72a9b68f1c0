import { change, PORTAL_TOKEN, query } from '../electron/practice/portal/api';
import { PORTAL } from '../electron/practice/portal/presence';
import { serveHttp } from '../electron/practice/portal/http';

const OLD = 'com.droidrun.portal';
export const SERVICES = 'secure/enabled_accessibility_services';

/** The Portal reads the screen only where the snapshot helper cannot. */
export function enablePortal(device) {
  device.withoutHelper();
  device.phone.state.settings[SERVICES] = `${PORTAL}/${PORTAL}.service.MobilerunAccessibilityService`;
}

/** As an owner who has turned its HTTP server on. */
export function withServer(device) {
  enablePortal(device);
  device.phone.state.settings['portal/server'] = '1';
}

export function withoutServer(device) {
  enablePortal(device);
  device.intercept(/^8080$/, () => undefined);
}

/** Hides packages, with their keyboards, until the returned function is called. */
export function hidePackages(device, ...apps: string[]) {
  let hidden = apps;
  device.withoutHelper();
  for (const command of ['pm list packages --user 0', 'ime list -a -s']) {
    device.answer(new RegExp(`^${command}$`), async () => {
      const { stdout } = await device.shell(command);
      return stdout.replace(/^.*\n/gm, (line) => (hidden.some((app) => line.includes(app)) ? '' : line));
    });
  }
  return () => (hidden = []);
}

export const makeBare = (device) => hidePackages(device, PORTAL, 'com.android.adbkeyboard');

/** How releases under the old package name differ from the one that the practice phone has. */
const releases = {
  '0.4.2': { key: 'data', strings: true, token: false, server: true, classes: '', missing: ['auth_token'] },
  '0.4.8': { key: 'result', strings: false, token: true, server: false, classes: '.input', missing: [] },
};

/** Makes the practice phone's Portal answer as an older release does. */
export function oldPortal(device, version: keyof typeof releases) {
  const { key, strings, token, server, classes, missing } = releases[version];
  const { phone } = device;
  const keyboards = [`${PORTAL}/.input.MobilerunKeyboardIME`, `${OLD}/${classes}.DroidrunKeyboardIME`];
  enablePortal(device);

  function read(path) {
    if (missing.includes(path)) return { status: 'error', error: `Unknown endpoint: /${path}` };
    const envelope = path === 'auth_token' ? { status: 'success', result: PORTAL_TOKEN } : query(phone, path);
    if (envelope.status === 'error' || !strings) return envelope;
    if (path === 'packages')
      return { status: 'success', count: envelope.result.length, packages: envelope.result };
    return {
      status: 'success',
      [key]: typeof envelope.result === 'string' ? envelope.result : JSON.stringify(envelope.result),
    };
  }

  device.answer(
    /^content query/,
    (command) =>
      `Row: 0 result=${JSON.stringify(read(/portal\/(\w+)/.exec(command)[1])).replaceAll('/', '\\/')}\n`,
  );
  device.answer(/toggle_socket_server/, '');
  device.answer(
    /^(pm list packages|ime |settings get secure (default_input_method|enabled_acc)|content insert)/,
    async (command) => {
      const { stdout } = await device.shell(command.replace(keyboards[1], keyboards[0]).replace(OLD, PORTAL));
      return stdout.replace(keyboards[0], keyboards[1]).replaceAll(PORTAL, OLD);
    },
  );
  const answer = async ({ method, path, values, token: given }) => {
    if (token && given !== PORTAL_TOKEN) return { status: 'error', error: 'Unauthorized' };
    const isWhole = JSON.stringify(values).length <= 1024;
    return method === 'POST' ? change(phone, path, isWhole ? values : {}) : read(path);
  };
  device.intercept(/^8080$/, () => (server ? (channel) => serveHttp(channel, answer) : undefined));
}
