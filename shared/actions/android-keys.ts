/** The names that the device interface has for keys, by Android's spelling after `KEYCODE_`. */
export const commonNames: Record<string, string> = {
  DEL: 'BACKSPACE',
  FORWARD_DEL: 'FORWARD_DELETE',
  APP_SWITCH: 'RECENTS',
  DPAD_UP: 'UP',
  DPAD_DOWN: 'DOWN',
  DPAD_LEFT: 'LEFT',
  DPAD_RIGHT: 'RIGHT',
  DPAD_CENTER: 'CENTER',
  MOVE_HOME: 'LINE_START',
  MOVE_END: 'END',
};

/** Everyday names of keys, as Android spells them. */
const everydayNames: Record<string, string> = {
  ...Object.fromEntries(Object.entries(commonNames).map(([android, common]) => [common, android])),
  ...Object.fromEntries(Array.from({ length: 10 }, (_, digit) => [`DIGIT_${digit}`, String(digit)])),
  DELETE: 'DEL',
  RETURN: 'ENTER',
  ESC: 'ESCAPE',
  RECENT: 'APP_SWITCH',
  PAGEUP: 'PAGE_UP',
  PAGEDOWN: 'PAGE_DOWN',
};

const series = (names: string, firstCode: number): [string, number][] =>
  names.split(' ').map((name, offset) => [name, firstCode + offset]);

/** Android ignores an unknown name without a word, so names are turned into numbers here. */
export const keyCodes: ReadonlyMap<string, number> = new Map([
  ...series('SOFT_LEFT SOFT_RIGHT HOME BACK CALL ENDCALL 0 1 2 3 4 5 6 7 8 9 STAR POUND', 1),
  ...series(
    'DPAD_UP DPAD_DOWN DPAD_LEFT DPAD_RIGHT DPAD_CENTER VOLUME_UP VOLUME_DOWN POWER CAMERA CLEAR',
    19,
  ),
  ...series('A B C D E F G H I J K L M N O P Q R S T U V W X Y Z COMMA PERIOD', 29),
  ...series('ALT_LEFT ALT_RIGHT SHIFT_LEFT SHIFT_RIGHT TAB SPACE SYM EXPLORER ENVELOPE ENTER DEL GRAVE', 57),
  ...series('MINUS EQUALS LEFT_BRACKET RIGHT_BRACKET BACKSLASH SEMICOLON APOSTROPHE SLASH AT NUM', 69),
  ...series('HEADSETHOOK FOCUS PLUS MENU NOTIFICATION SEARCH MEDIA_PLAY_PAUSE MEDIA_STOP MEDIA_NEXT', 79),
  ...series('MEDIA_PREVIOUS MEDIA_REWIND MEDIA_FAST_FORWARD MUTE PAGE_UP PAGE_DOWN', 88),
  ...series('ESCAPE FORWARD_DEL CTRL_LEFT CTRL_RIGHT CAPS_LOCK', 111),
  ...series('MOVE_HOME MOVE_END INSERT FORWARD MEDIA_PLAY MEDIA_PAUSE', 122),
  ...series('F1 F2 F3 F4 F5 F6 F7 F8 F9 F10 F11 F12', 131),
  ...series('NUMPAD_ENTER', 160),
  ...series('VOLUME_MUTE', 164),
  ...series('APP_SWITCH', 187),
  ...series('SLEEP WAKEUP', 223),
  ...series('CUT COPY PASTE', 277),
]);

const MAX_KEY_CODE = 400;

/** The number of a key given as `back`, `volume up`, `KEYCODE_BACK` or `4`. */
export function keyCodeOf(key: string | number): number | undefined {
  const spelled = String(key).trim().toUpperCase().replace(/[ -]/g, '_');
  // No key has the code 0, so that can only be the digit.
  if (/^\d+$/.test(spelled) && spelled !== '0')
    return +spelled > 0 && +spelled <= MAX_KEY_CODE ? +spelled : undefined;
  const name = spelled.replace(/^KEYCODE_/, '');
  return keyCodes.get(everydayNames[name] ?? name);
}

const keyNames = new Map([...keyCodes].map(([name, code]) => [code, name]));

/** A key's name without `KEYCODE_`; empty for one that has none here. */
export const keyNameOf = (code: number): string => keyNames.get(code) ?? '';

/** The code that Android has for a key of the device interface. */
export const androidCodeOf = (key: string | number): number =>
  typeof key === 'number' ? key : (keyCodeOf(`KEYCODE_${key}`) ?? 0);
