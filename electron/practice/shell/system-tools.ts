import type { Phone } from '../phone';
import { PORTAL, showsOverlay } from '../portal/presence';
import { FORCED_SIZE, LOCK_PIN } from '../state';
import { keyboardArea } from '../ui/keyboard';
import { PHYSICAL_SIZE } from '../ui/view';
import { packageReport, svc } from './condition-tools';
import { exitReport } from './log-tools';
import { type Call, fail, type Output, print, thrown, type Tool } from './tool';

export const properties: ReadonlyMap<string, string> = new Map([
  ['ro.build.display.id', 'practice-user 14 TW1A.1 release-keys'],
  ['ro.build.version.release', '14'],
  ['ro.build.version.sdk', '34'],
  ['ro.product.cpu.abi', 'arm64-v8a'],
  ['ro.product.device', 'practice'],
  ['ro.product.locale', 'en-US'],
  ['ro.product.manufacturer', 'Tapwarden'],
  ['ro.product.model', 'Practice phone'],
  ['ro.product.name', 'practice'],
  ['ro.serialno', 'PRACTICE'],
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
  const [left, top, right, bottom] = keyboardShown ? keyboardArea(phone.display) : [0, 0, 0, 0];
  const { width, height, rotation } = phone.display;
  return [
    'WINDOW MANAGER DISPLAY CONTENTS (dumpsys window displays)',
    '  Display: mDisplayId=0 (organized)',
    `    init=${PHYSICAL_SIZE} 420dpi cur=${width}x${height} app=${width}x${height}`,
    `  mCurrentFocus=${awake ? focusedWindow(phone) : 'null'}`,
    `  mFocusedApp=${activityRecord(phone)}`,
    `    mCurrentRotation=ROTATION_${rotation * 90}`,
    `      InsetsSource id=3 type=ime frame=[${left},${top}][${right},${bottom}] visible=${String(keyboardShown)} flags=`,
  ];
}

function windows(phone: Phone): string[] {
  const { awake, keyboardShown } = phone.state;
  return [
    'WINDOW MANAGER WINDOWS (dumpsys window windows)',
    '  Window #0 Window{1e0001 u0 InputMethod}:',
    `    touchable region=SkRegion(${keyboardShown ? `(${keyboardArea(phone.display).join()})` : ''})`,
    `    isVisible=${String(keyboardShown)}`,
    `  Window #1 ${focusedWindow(phone)}:`,
    `    isVisible=${String(awake)}`,
    ...(showsOverlay(phone.state)
      ? [`  Window #2 Window{1e0002 u0 ${PORTAL}}:`, '    mAttrs={(0,0)(fillxfill) ty=ACCESSIBILITY_OVERLAY}']
      : []),
  ];
}

const policy = ({ state: { lock, settings } }: Phone): string[] => [
  'WINDOW MANAGER POLICY STATE (dumpsys window policy)',
  '    KeyguardServiceDelegate',
  `      showing=${String(lock !== undefined)}`,
  `      secure=${String(LOCK_PIN in settings)}`,
];

function wm({ args: [command, size], phone: { state } }: Call): Output {
  if (command === 'density') return print('Physical density: 420');
  if (command !== 'size') return {};
  if (size === 'reset') Reflect.deleteProperty(state.settings, FORCED_SIZE);
  else if (size !== undefined && !/^([6-9]|[1-3]\d)\d[02468]x([6-9]|[1-3]\d)\d[02468]$/.test(size))
    return fail(`Error: bad size ${size}`, 255);
  else if (size !== undefined) state.settings[FORCED_SIZE] = size;
  const forced = state.settings[FORCED_SIZE];
  return size
    ? {}
    : print(`Physical size: ${PHYSICAL_SIZE}`, ...(forced ? [`Override size: ${forced}`] : []));
}

function locksettings({ args: [command, pin = ''], phone: { state } }: Call): Output {
  if (command === 'set-pin') state.settings[LOCK_PIN] = pin;
  else Reflect.deleteProperty(state.settings, LOCK_PIN);
  return print(command === 'set-pin' ? `Pin set to '${pin}'` : 'Lock credential cleared');
}

function dumpsys(call: Call): Output {
  const {
    args: [service = '', section],
    phone,
  } = call;
  switch (service) {
    case 'package':
      return packageReport(call);
    case 'window':
      return print(
        ...Object.entries({ policy, displays, windows }).flatMap(([name, write]) =>
          (section ?? name) === name ? write(phone) : [],
        ),
      );
    case 'input_method':
      return print(
        'Current Input Method Manager state:',
        `  mInputShown=${String(phone.state.keyboardShown)}`,
      );
    case 'activity':
      if (section === 'exit-info') return exitReport(call);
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

function settings({ args: [command, namespace = '', name = '', value], phone }: Call): Output {
  const { state, profile } = phone;
  const key = `${namespace}/${name}`;
  if (command === 'get') return print(state.settings[key] ?? 'null');
  if (command === 'list')
    return print(
      ...Object.entries(state.settings).flatMap(([each, held]) =>
        each.startsWith(key) ? `${each.slice(key.length)}=${held}` : [],
      ),
    );
  if (profile.monitorsPermissions) {
    const needed = `android.permission.WRITE_${namespace === 'system' ? '' : 'SECURE_'}SETTINGS`;
    return thrown(command ?? '', `SecurityException: com.android.shell was not granted ${needed}.`);
  }
  if (command === 'delete')
    return print(`Deleted ${Number(Reflect.deleteProperty(state.settings, key))} rows`);
  if (command !== 'put' || value === undefined) return fail('Bad arguments', 255);
  state.settings[key] = value;
  return {};
}

function getprop({ args: [name], phone }: Call): Output {
  const all = new Map([...properties, ...Object.entries(phone.profile.properties ?? {})]);
  return name === undefined
    ? print(...[...all].map(([key, value]) => `[${key}]: [${value}]`))
    : print(all.get(name) ?? '');
}

export const systemTools: Record<string, Tool> = {
  dumpsys,
  settings,
  svc,
  getprop,
  wm,
  locksettings,
};
