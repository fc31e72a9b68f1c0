import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { holds } from '#shared/geometry';
import { editSnapshots, helperWindow, helperXml } from './helper-screens';
import { startTestPhone } from './test-phone';

const APP = 'org.example.parcel';

/** A phone that shows the screens of one folder of `corpus/flow-cases`, and moves between them as its case says. */
export async function startCasePhone(
  folder: string,
  { on = [], field = '', cursor = field.length, longest = Infinity, window = {} } = {},
) {
  const device = await startTestPhone();
  const { phone } = device;
  const seen = { screen: 'screen', field, typed: '', taps: [] };
  let shownAt;
  const go = (move) => move && ([seen.screen, shownAt] = [move.to, performance.now()]);
  const moves = () => on.filter(({ from = 'screen' }) => from === seen.screen);
  function xml(suffix = '') {
    shownAt ??= performance.now();
    go(moves().find(({ seconds }) => performance.now() - shownAt >= seconds * 1000));
    const file = path.join(folder, `${seen.screen}${suffix}.xml`);
    const text = seen.field.replaceAll('>', '&gt;');
    return existsSync(file) ? readFileSync(file, 'utf8').replace('{field}', text) : undefined;
  }

  phone.state.installed[APP] = 1;
  phone.activeWindow = () => ({ view: phone.pageView(), app: APP, title: `${APP}/.Main`, token: 'a1' });
  phone.touch = (from, to) => {
    const kind = Math.hypot(to.x - from.x, to.y - from.y) > 20 ? 'swipe' : 'tap';
    if (kind === 'tap') seen.taps.push(from);
    go(moves().find((move) => move[kind] && holds(move[kind], from)));
  };
  const edit = (from, to, text = '') => {
    seen.field = (seen.field.slice(0, from) + text + seen.field.slice(to)).slice(0, longest);
    cursor = Math.min(from + text.length, seen.field.length);
  };
  phone.type = (text) => ((seen.typed += text), edit(cursor, cursor, text));
  phone.press = (key) => {
    if (key === 'MOVE_END') cursor = seen.field.length;
    if (key === 'DEL') edit(Math.max(0, cursor - 1), cursor);
    if (key === 'FORWARD_DEL') edit(cursor, cursor + 1);
  };

  device.answer(/^cmd package resolve-activity/, `${APP}/.Main\n`);
  device.answer(/^am start/, 'Status: ok\n');
  device.answer(/^pm clear/, 'Success\n');
  device.answer(/^dumpsys window windows/, async (command) => {
    const further = window[seen.screen]
      ? `  Window #9 Window{b2 u0 ${window[seen.screen]}}:\n    isVisible=true\n`
      : '';
    return (await device.shell(command)).stdout + further;
  });
  device.answer(/^uiautomator/, (command) => (command.includes('--windows') && xml('.windows')) || xml());
  phone.useProfile({});
  editSnapshots(device, () => {
    const windows = xml('.windows')?.split('<window ').slice(1) ?? [xml()];
    const layers = windows.map((each, at) =>
      helperWindow(each, { layer: windows.length - at, focused: at === windows.length - 1 }),
    );
    return { xml: helperXml(...layers) };
  });
  return { ...device, seen };
}
