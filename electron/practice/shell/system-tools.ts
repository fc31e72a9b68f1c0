import type { Phone } from '../phone';
import { KEYBOARD } from '../ui/keyboard';
import { HEIGHT, WIDTH } from '../ui/view';
import { type Call, fail, type Output, print, type Tool } from './tool';

export const properties: ReadonlyMap<string, string> = new Map([
  ['ro.build.version.release', '14'],
  ['ro.build.version.sdk', '34'],
  ['ro.product.cpu.abi', 'arm64-v8a'],
  ['ro.product.device', 'practice'],
  ['ro.product.manufacturer', 'Tapwarden'],
  ['ro.product.model', 'Practice phone'],
  ['ro.product.name', 'practice'],
  ['ro.tapwarden.simulated', '1'],
  ['sys.boot_completed', '1'],
]);

const activityRecord = ({ frontApp }: Phone): string =>
  `ActivityRecord{5e1f00 u0 ${frontApp.id}/${frontApp.activity} t9}`;

function focusedWindow(phone: Phone): string {
  const { token, title } = phone.activeWindow();
  return `Window{${token} u0 ${title}}`;
}

function displays(phone: Phone): string[] {
  const { awake, keyboardShown } = phone.state;
  const [left, top, right, bottom] = keyboardShown ? KEYBOARD : [0, 0, 0, 0];
  return [
    'WINDOW MANAGER DISPLAY CONTENTS (dumpsys window displays)',
    '  Display: mDisplayId=0 (organized)',
    `    init=${WIDTH}x${HEIGHT} 420dpi cur=${WIDTH}x${HEIGHT} app=${WIDTH}x${HEIGHT}`,
    `  mCurrentFocus=${awake ? focusedWindow(phone) : 'null'}`,
    `  mFocusedApp=${activityRecord(phone)}`,
    '    mCurrentRotation=ROTATION_0',
    `      InsetsSource id=3 type=ime frame=[${left},${top}][${right},${bottom}] visible=${String(keyboardShown)} flags=`,
  ];
}

function windows(phone: Phone): string[] {
  const { awake, keyboardShown } = phone.state;
  return [
    'WINDOW MANAGER WINDOWS (dumpsys window windows)',
    '  Window #0 Window{1e0001 u0 InputMethod}:',
    `    touchable region=SkRegion(${keyboardShown ? `(${KEYBOARD.join()})` : ''})`,
    `    isVisible=${String(keyboardShown)}`,
    `  Window #1 ${focusedWindow(phone)}:`,
    `    isVisible=${String(awake)}`,
  ];
}

function dumpsys({ args: [service = '', section], phone }: Call): Output {
  switch (service) {
    case 'window':
      return print(
        ...(section === 'windows' ? [] : displays(phone)),
        ...(section === 'displays' ? [] : windows(phone)),
      );
    case 'input_method':
      return print(
        'Current Input Method Manager state:',
        `  mInputShown=${String(phone.state.keyboardShown)}`,
      );
    case 'activity':
      return print(
        'ACTIVITY MANAGER ACTIVITIES (dumpsys activity activities)',
        `  topResumedActivity=${activityRecord(phone)}`,
      );
    case 'power':
      return print(
        'POWER MANAGER (dumpsys power)',
        `  mWakefulness=${phone.state.awake ? 'Awake' : 'Asleep'}`,
      );
    case 'SurfaceFlinger':
      return print('Display 4619827259835644672 (HWC display 0): port=0 pnpId=GGL displayName="Practice"');
    default:
      return fail(`Can't find service: ${service}`, 0);
  }
}

function settings({ args: [command, namespace = '', name = '', value], phone: { state } }: Call): Output {
  const key = `${namespace}/${name}`;
  if (command === 'get') return print(state.settings[key] ?? 'null');
  if (command === 'delete')
    return print(`Deleted ${Number(Reflect.deleteProperty(state.settings, key))} rows`);
  if (command !== 'put' || value === undefined) return fail('Bad arguments', 255);
  state.settings[key] = value;
  return {};
}

export const systemTools: Record<string, Tool> = {
  dumpsys,
  settings,
  getprop: ({ args: [name] }) =>
    name === undefined
      ? print(...[...properties].map(([key, value]) => `[${key}]: [${value}]`))
      : print(properties.get(name) ?? ''),
  wm: ({ args }) =>
    print(args[0] === 'density' ? 'Physical density: 420' : `Physical size: ${WIDTH}x${HEIGHT}`),
  // It prints the log so far and ends, as `logcat -d` does.
  logcat: ({ args, phone: { state } }) => {
    if (args.includes('-c')) state.log = [];
    return print(...state.log);
  },
};
