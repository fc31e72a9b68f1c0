import { readFileSync } from 'node:fs';
import path from 'node:path';
import { gunzipSync } from 'node:zlib';
import { parseDump, screenOfDump } from '../electron/devices/android/hierarchy/dump-parser';
import { FORCED_SIZE } from '../electron/practice/state';
import { areaOf, centreOf, holds } from '#shared/geometry';
import { touchPoint } from '#shared/screen/touch-point';
import { editSnapshots, helperWindow, helperXml } from './helper-screens';
import { corpus } from './requirements';
import { startTestPhone } from './test-phone';

export const RECORDED_APPS = ['yelp', 'onelist', 'acrylic', 'activity-launcher'];

export const readRecording = (name: string) =>
  JSON.parse(String(gunzipSync(readFileSync(path.join(corpus, 'apps', `${name}.json.gz`)))));

/** The recordings have no pictures, so a screen's texts are drawn where they were. */
const viewOf = (xml: string, [width, height]: number[]) => ({
  className: 'android.widget.FrameLayout',
  bounds: [0, 0, width, height],
  look: { fill: 'page' },
  children: parseDump(Buffer.from(xml))
    .nodes.filter(({ text, description }) => text || description)
    .map(({ className, bounds, text, description }) => ({
      className,
      bounds,
      text: text || description,
      look: { size: 36 },
    })),
});

const moveAt = (app, from, kind, point) =>
  app.moves
    .filter((move) => move.from === from && move.kind === kind && holds(move.bounds, point))
    .sort((a, b) => areaOf(a.bounds) - areaOf(b.bounds))[0];

/** Actions that lead from the app's first screen through that many others, new ones first: taps on elements, else on points, else Back. */
export function walkThrough(app, steps: number, path = [app.start]) {
  if (steps === 0) return [];
  const from = path.at(-1);
  const screen = screenOfDump(parseDump(Buffer.from(app.screens[from].xml)));
  const moves = app.moves.filter((move) => move.from === from);
  const tap = (point, target) => ({
    action: { action: 'tap', ...target },
    to: moveAt(app, from, 'tap', point)?.to,
  });
  const choices = [
    ...screen.elements
      .filter(({ touchable, state }) => touchable && !state.includes('disabled'))
      .map((element) => tap(touchPoint(element, screen), { index: element.index })),
    ...moves
      .filter(({ kind }) => kind === 'tap')
      .map(({ bounds }) => tap(centreOf(bounds), centreOf(bounds))),
    ...moves.filter(({ kind }) => kind === 'back').map(({ to }) => ({ action: { action: 'back' }, to })),
  ];
  const visitsOf = ({ to }) => path.filter((id) => id === to).length;
  const onward = choices.filter(({ to }) => to && to !== 'home' && to !== from);
  for (const choice of onward.sort((a, b) => visitsOf(a) - visitsOf(b))) {
    const rest = walkThrough(app, steps - 1, [...path, choice.to]);
    if (rest) return [choice, ...rest];
  }
}

/** A phone that plays back an app which DroidBot walked on a real phone. It starts on the launcher. */
export async function startRecordedApp(name: string) {
  const app = readRecording(name);
  const device = await startTestPhone();
  const { phone } = device;
  const visited = ['home'];
  const screen = () => app.screens[visited.at(-1)];
  const go = (to) => to in app.screens && to !== visited.at(-1) && visited.push(to);
  const component = ({ package: id, activity }) => (activity.includes('/') ? activity : `${id}/${activity}`);

  phone.state.settings[FORCED_SIZE] = app.size.join('x');
  phone.state.installed[app.package] = 1;
  phone.pageView = () => viewOf(screen().xml, app.size);
  phone.activeWindow = () => ({
    view: phone.pageView(),
    app: screen().package,
    title: component(screen()),
    token: 'a1',
  });
  phone.touch = (from, to, ms) => {
    device.touches.push(from);
    const kind = Math.hypot(to.x - from.x, to.y - from.y) > 20 ? 'scroll' : ms >= 400 ? 'long_press' : 'tap';
    go(moveAt(app, visited.at(-1), kind, from)?.to);
  };
  phone.press = (key) => {
    if (key === 'HOME') go('home');
    if (key === 'BACK')
      go(
        app.moves.find(({ from, kind }) => from === visited.at(-1) && kind === 'back')?.to ?? visited.at(-2),
      );
  };

  const ofApp = (command) => new RegExp(`^${command}.* ${app.package.replaceAll('.', '\\.')}(/\\S+)?$`);
  device.answer(ofApp('cmd package resolve-activity'), `${component(app.screens[app.start])}\n`);
  device.answer(ofApp('am start'), () => (go(app.start), 'Status: ok\n'));
  device.answer(ofApp('am force-stop'), () => (go('home'), ''));
  device.answer(/^uiautomator/, () =>
    phone.helper.isRunning ? 'Killed\n' : `${screen().xml}UI hierchary dumped to: /dev/tty\n`,
  );
  // Scripting the dump has turned the helper away.
  phone.useProfile({});
  editSnapshots(device, () => ({ xml: helperXml(helperWindow(screen().xml)) }));

  return { ...device, app, visited, screenId: () => visited.at(-1), goHome: () => go('home') };
}
