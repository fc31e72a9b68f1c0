import { z } from 'zod';
import type { WebDriverPlatform } from '#shared/webdriver';

/** By name. An object with any other field is refused, because drivers take paths, addresses and variables in many. */
type Allowed = Record<string, z.ZodType>;

const only = z.strictObject;
const nothing = only({});
const [text, number, flag] = [z.string(), z.number(), z.boolean()];
/** No option and no path can be written as one. */
const word = z.string().regex(/^\w[\w.-]*$/);
const schemeOf = (url: string): string => (URL.canParse(url) ? new URL(url).protocol : '');
/** A simulator opens `file:` on its Mac. The quotes would end the argument in the shell command that a driver builds. */
const link = text.refine((url) => /^[a-z][^\s"'`\\]*$/i.test(url) && !['', 'file:'].includes(schemeOf(url)));
const page = text.refine((url) => /^https?:/i.test(url) || url === 'about:blank');
const pointing = z.partialRecord(
  z.enum([
    'x',
    'y',
    'startX',
    'startY',
    'endX',
    'endY',
    'deltaX',
    'deltaY',
    'duration',
    'durationMs',
    'times',
    'button',
    'keyModifierFlags',
    'modifierKeys',
  ]),
  z.union([number, z.literal('right'), z.array(z.enum(['shift', 'ctrl', 'alt', 'win']))]),
);

const each = (names: string, schema: z.ZodType): Allowed =>
  Object.fromEntries(names.split(', ').map((name) => [name, schema]));
const prefixed = (prefix: string, commands: Allowed): Allowed =>
  Object.fromEntries(Object.entries(commands).map(([name, schema]) => [`${prefix}: ${name}`, schema]));

/** `execute/sync` for these commands of a driver, each with one object as its argument. */
const extensions = (commands: Allowed): Allowed => ({
  'POST execute/sync': only({ script: text, args: z.tuple([z.unknown()]) }).refine(
    ({ script, args }) => Object.hasOwn(commands, script) && commands[script]?.safeParse(args[0]).success,
  ),
});

const anyDriver: Allowed = {
  ...each('GET timeouts, GET screenshot, GET window/rect, DELETE actions', nothing),
  'POST actions': only({ actions: z.array(z.unknown()) }),
};

/** A browser has none of these, because text that is sent to a file input is a path to upload. */
const nativeDriver: Allowed = {
  ...anyDriver,
  ...each(
    'GET source, GET element/active, GET element/ID/rect, GET element/ID/name, POST element/ID/clear',
    nothing,
  ),
  ...each('GET element/ID/text', nothing),
  ...each('GET element/ID/attribute/value, GET element/ID/attribute/placeholderValue', nothing),
  'POST element/ID/value': only({ text }),
  'POST elements': only({ using: z.literal('class name'), value: word }),
};

const phone: Allowed = {
  ...nativeDriver,
  ...each('GET rotation, POST appium/stop_recording_screen', nothing),
  'POST rotation': only({ x: number, y: number, z: number }),
  'POST context': only({ name: z.literal('NATIVE_APP') }),
  // Not the server's own log, which has the capabilities and other sessions.
  'POST se/log': only({ type: z.enum(['logcat', 'syslog', 'crashlog']) }),
  'POST appium/start_recording_screen': only({
    options: only({
      forceRestart: flag,
      timeLimit: number,
      videoType: z.literal('libx264'),
      pixelFormat: z.literal('yuv420p'),
      // Only arithmetic, because it becomes part of an ffmpeg filter, and filters can read files.
      videoScale: text.regex(/^(trunc|iw|ih|[\d*/():-])+$/),
    }).partial(),
  }),
};

const phoneCommands = each('isLocked, unlock, getDeviceTime', nothing);
const APP_COMMANDS = 'activateApp, terminateApp, queryAppState, isAppInstalled, removeApp, clearApp';
const place = only({ latitude: number, longitude: number });
const appleCommands: Allowed = {
  ...each(APP_COMMANDS, only({ bundleId: word })),
  launchApp: only({ bundleId: word, arguments: z.array(text).optional() }),
  deepLink: only({ url: link, bundleId: word.optional() }),
};

const iosCommands: Allowed = {
  ...phoneCommands,
  ...appleCommands,
  ...each('activeAppInfo, getAppearance, clearKeychains, resetSimulatedLocation', nothing),
  setSimulatedLocation: place,
  setAppearance: only({ style: word }),
  pressButton: only({ name: word }),
  listApps: only({ applicationType: word, returnAttributes: z.array(word) }),
  setPermission: only({ bundleId: word, access: z.record(word, word) }),
};

const androidCommands: Allowed = {
  ...phoneCommands,
  ...each(APP_COMMANDS, only({ appId: word })),
  ...each('isKeyboardShown, openNotifications, listApps, resetGeolocation', nothing),
  setGeolocation: place,
  pressKey: only({ keycode: number, metastate: number.optional() }),
  type: only({ text }),
  deepLink: only({ url: link, package: word.optional() }),
  getUiMode: only({ mode: word }),
  setUiMode: only({ mode: word, value: word }),
  getConnectivity: only({ services: word }),
  setConnectivity: only({ airplaneMode: flag }),
  getPermissions: only({ type: word, appPackage: word }),
  changePermissions: only({ appPackage: word, permissions: word, action: word }),
  startActivity: only({
    package: word,
    action: word,
    categories: word,
    component: text.regex(/^\w[\w.]*\/[\w.$]+$/),
    extras: z.array(z.tuple([word, text, text])),
    wait: flag,
  }).partial(),
};

/** JavaScript for the page. A driver's or a cloud's own command begins with its name, as `mobile:` does. */
const pageScript = only({
  script: text.regex(/^\s*((return|const) (?!\s*[:=])|window\[)/),
  args: z.array(z.unknown()),
});

const allowed: Record<WebDriverPlatform, Allowed> = {
  ios: { ...phone, ...extensions(prefixed('mobile', iosCommands)) },
  android: { ...phone, ...extensions(prefixed('mobile', androidCommands)) },
  mac: {
    ...nativeDriver,
    ...extensions(
      prefixed('macos', {
        ...appleCommands,
        ...each('click, doubleClick, rightClick, hover, clickAndDrag, scroll', pointing),
        keys: only({ keys: z.array(only({ key: text, modifierFlags: number })) }),
      }),
    ),
  },
  windows: {
    ...nativeDriver,
    ...extensions(
      prefixed('windows', {
        ...each('click, hover, clickAndDrag, scroll', pointing),
        keys: only({ actions: z.array(only({ virtualKeyCode: number, down: flag, text }).partial()) }),
      }),
    ),
  },
  web: {
    ...anyDriver,
    ...each('GET window/handles, GET alert/text, POST alert/accept, POST alert/dismiss, POST back', nothing),
    ...each('POST execute/sync, POST execute/async', pageScript),
    'POST url': only({ url: page }),
    'POST window': only({ handle: text }),
    'POST frame': only({ id: z.record(text, text).nullable() }),
    'POST alert/text': only({ text }),
  },
  other: nativeDriver,
};

/** An id of only dots, or with a slash in any spelling, would lead to another route. */
const ELEMENT = /^element\/(?!\.+\/)[\w.-]+\//;

/** Whether it is a command that Tapwarden's own driver for this platform sends. `path` follows the session's id. */
export function isAllowed(platform: WebDriverPlatform, method: string, path: string, body: unknown): boolean {
  return (
    allowed[platform][`${method} ${path.replace(ELEMENT, 'element/ID/')}`]?.safeParse(body).success === true
  );
}
