import { commonNames, keyCodeOf, keyNameOf } from './android-keys';

/** A name in capitals, such as `ENTER`, `BACKSPACE` or `A`. A number is a code that has no name. */
export type Key = string | number;

/** Reads a key as users write it, which may be in Android's spelling: `volume up`, `KEYCODE_BACK` or `4`. */
export function keyOf(written: string | number): Key | undefined {
  const code = keyCodeOf(written);
  const name = keyNameOf(code ?? 0);
  return commonNames[name] ?? (name || code);
}

const modifierNames = {
  ctrl: 'ctrl',
  control: 'ctrl',
  shift: 'shift',
  alt: 'alt',
  option: 'alt',
  meta: 'meta',
  super: 'meta',
  cmd: 'meta',
} as const;
const modifiersByName = new Map<string, Modifier>(Object.entries(modifierNames));
export type Modifier = (typeof modifierNames)[keyof typeof modifierNames];

export interface Chord {
  held: Modifier[];
  key: Key;
}

/** Reads `ctrl+shift`. */
export function modifiersOf(written: string): Modifier[] | undefined {
  const held = written.split('+').map((name) => modifiersByName.get(name.trim().toLowerCase()));
  return held.every((name) => name !== undefined) ? [...new Set(held)] : undefined;
}

/** Only Android has key codes. On any other platform a digit alone is that digit's key. */
export const keyOn = <Written extends string | number>(
  platform: string,
  written: Written,
): Written | string =>
  platform !== 'android' && /^\d$/.test(String(written)) ? `digit_${written}` : written;

/** For a sentence. A key code of one digit looks like that digit's key, so the key's own name is given too. */
export function nameOfKey(written: string | number): string {
  const given = String(written);
  if (/^[1-9]$/.test(given)) return `${String(keyOf(given)).toLowerCase()} (Android's code ${given})`;
  return given.replace(/^digit_(?=\d$)/i, '');
}

/** Reads `ctrl+shift+t`, or one key alone. In a chord a digit is that key, and not a key's number. */
export function chordOf(keys: string | number): Chord | undefined {
  const names = String(keys).split('+');
  const last = names.pop()?.trim() ?? '';
  const held = names.length > 0 ? modifiersOf(names.join('+')) : [];
  const key = keyOf(names.length > 0 && /^\d$/.test(last) ? `KEYCODE_${last}` : last);
  return key === undefined || !held ? undefined : { held, key };
}
